//! Numbers in a REST body that the server reads as 0 without a word, or throws on.

use super::examples::rest_body;
use crate::check::Checker;
use crate::report::spelling::is_respelling;
use crate::report::wording::Quoted;
use crate::report::{Effect, Problem, Rule, Value};
use crate::tape::{Node, Role, Span};
use crate::yarn::model::Interpreter;
use crate::yarn::model::rest::{is_long, rest_name};
use crate::yarn::rest_text::is_xml;
use crate::yarn::settings::java::{parse_int, trim};

pub const MISREAD: Rule = Rule {
    id: "yarn/rest-misread",
    summary: "The server does not read a number in a REST body as it is meant.",
    explanation: "A number that is left out, misspelt (vcores, memory-mb) or not a plain integer (1024.0) becomes 0, and \
        the reply is still 202. The interpreter is an index, so a name becomes 0 too, which is R_ANY. In XML, text \
        that is not an integer makes Hadoop 3.5 throw instead.",
    upstream: "Hadoop 3.5 RMWebServices, ReservationRequestInfo",
    bad: rest_body!(r#""memory": 1024, "vcores": 1"#),
    good: rest_body!(r#""memory": 1024, "vCores": 1"#),
};

/// Reports the misread fields for which 0 breaks no other rule, and tells whether there are any.
pub fn report_harmless(node: Node, cx: &mut Checker) -> bool {
    let mut has_any = false;
    for field in node.children() {
        if field.site().misread && matches!(field.key(), "arrival" | "interpreter" | "memory" | "vCores") {
            cx.report(field, misreading(field));
            has_any = true;
        }
        // The reader has warned of a resource that the server drops.
        has_any |= report_harmless(field, cx) || (field.key() == "capability" && field.site().misread);
    }
    has_any
}

/// Reports a problem with a field of `map`. Where it comes of a misreading, the two are told as one.
pub fn report_with_cause(map: Node, field: &str, consequence: Problem, cx: &mut Checker) {
    let Some(node) = map.get(field).filter(|node| node.site().misread) else {
        return cx.report_field(map, field, consequence);
    };
    let mut problem = misreading(node);
    if problem.effect != Effect::Crashes {
        problem.message = format!("{} {}", problem.message, consequence.message).into();
        problem = problem.with_effect(consequence.effect);
    }
    if problem.fixes.is_empty() {
        problem.fixes = consequence.fixes;
    }
    cx.report(node, problem);
}

fn misreading(node: Node) -> Problem {
    let (site, name, is_interpreter) = (node.site(), rest_name(node.key()), node.key() == "interpreter");
    let bare = |span: Span| trim(span.of(node.body()).trim_matches('"'));
    let (zero, form) = if is_interpreter {
        ("0, which is R_ANY", "0 for R_ANY, 1 for R_ALL, 2 for R_ORDER or 3 for R_ORDER_NO_GAP")
    } else {
        ("0", "a plain integer")
    };
    let written = if site.role == Some(Role::Absent) { "" } else { bare(site.value) };
    let wrong_key = (site.role == Some(Role::Misspelt)).then(|| bare(site.key));
    let (effect, message) = if let Some(key) = wrong_key {
        (Effect::Changes, format!("The server does not know {}, so it reads {name} as {zero}.", Quoted(key)))
    } else if matches!(written, "" | "/>") {
        (Effect::Changes, format!("{name} is left out, so the server reads it as {zero}."))
    } else if is_xml(node.body()) || (is_interpreter && parse_int(written).is_some()) {
        (Effect::Crashes, format!("The server throws on {} as {name}.", Quoted(written)))
    } else {
        (Effect::Changes, format!("The server cannot read {} as {name}, and takes {zero}.", Quoted(written)))
    };
    // Any other key may be in another unit, as duration_s and memory-gb are.
    let is_safe = wrong_key.is_none_or(|key| is_respelling(key, name));
    let fix =
        meant(written, node.key()).and_then(|value| node.set(value).titled("Write it as the server needs it", is_safe));
    MISREAD.problem(effect, message, format!("Write {name} as {form}.")).fix(fix)
}

/// The record's value that the text plainly stands for.
fn meant(written: &str, field: &str) -> Option<Value> {
    let most = if is_long(field) { 1e15 } else { i32::MAX.into() };
    let number = written.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && (0.0..=most).contains(number));
    if field != "interpreter" {
        return number.map(Value::Number);
    }
    let named = Interpreter::ALL.iter().position(|known| known.name().eq_ignore_ascii_case(written));
    Some(Interpreter::at(number.map(|index| index as usize).or(named)?)?.name().into())
}
