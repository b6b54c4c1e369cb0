//! Numbers in a REST body that the server reads as 0 without a word, or throws on.

use super::schema::{is_long, rest_name};
use crate::check::Checker;
use crate::report::{Effect, Problem, Rule, Value};
use crate::support::{Scan, parse_decimal};
use crate::tape::Role;
use crate::tape::{Node, Span};
use crate::yarn::Interpreter;
use crate::yarn::rest_text::is_xml;
use crate::yarn::settings::java::{parse_int, trim};
use crate::yarn::wording::complaint;

pub const MISREAD: Rule = Rule {
    id: "yarn/rest-misread",
    summary: "The server does not read a number in a REST body as it is meant.",
    explanation: "A number that is left out, misspelt (vcores, memory-mb) or not a plain integer (1024.0) becomes 0, and \
        the reply is still 202. The interpreter is an index, so a name becomes 0 too, which is R_ANY. In XML, text \
        that is not an integer makes Hadoop 3.5 throw instead.",
    upstream: "Hadoop 3.5 RMWebServices, ReservationRequestInfo",
    bad: super::body!(r#""memory": 1024, "vcores": 1"#),
    good: super::body!(r#""memory": 1024, "vCores": 1"#),
};

pub(crate) fn is_misread(node: Node) -> bool {
    node.site().misread
}

/// Reports the misread fields of a REST body for which 0 breaks no other rule.
pub(crate) fn report_misreadings(node: Node, cx: &mut Checker) {
    for field in node.children().filter(|_| node.text().is_some()) {
        if is_misread(field) && ["arrival", "interpreter", "memory", "vCores"].contains(&field.key()) {
            cx.report(field, misreading(field));
        }
        report_misreadings(field, cx);
    }
}

/// Where a rule's problem comes of a misreading, tells the two as one.
pub(crate) fn trace_to_misreading(node: Node, problem: &mut Problem) {
    if !is_misread(node) {
        return;
    }
    let mut consequence = std::mem::replace(problem, misreading(node));
    if problem.effect != Effect::Crashes {
        (problem.effect, problem.severity) = (consequence.effect, consequence.severity);
        problem.message = [&problem.message, " ", &consequence.message].concat().into();
    }
    if problem.fixes.is_empty() {
        std::mem::swap(&mut problem.fixes, &mut consequence.fixes);
    }
}
fn misreading(node: Node) -> Problem {
    const HELP: &str = "Write {text} as {text}.";
    let (site, name, is_interpreter) = (node.site(), rest_name(node.key()), node.key() == "interpreter");
    let is_quote = |byte| byte == b'"';
    let bare = |span: Span| trim(span.of(node.body()).span(is_quote).1.span_back(is_quote).0);
    let (zero, form) = match is_interpreter {
        true => ("0, which is R_ANY", "0 for R_ANY, 1 for R_ALL, 2 for R_ORDER or 3 for R_ORDER_NO_GAP"),
        false => ("0", "a plain integer"),
    };
    let written = if site.role != Some(Role::Absent) { bare(site.value) } else { "" };
    let (complaint, cause) = if site.role == Some(Role::Misspelt) {
        (
            complaint!(MISREAD, Changes, "The server does not know {quoted}, so it reads {text} as {text}.", HELP),
            bare(site.key),
        )
    } else if matches!(written, "" | "/>") {
        (complaint!(MISREAD, Changes, "{text}{text} is left out, so the server reads it as {text}.", HELP), "")
    } else if is_xml(node.body()) || (is_interpreter && parse_int(written).is_some()) {
        (complaint!(MISREAD, Crashes, "The server throws on {quoted} as {text}.", HELP), written)
    } else {
        (complaint!(MISREAD, Changes, "The server cannot read {quoted} as {text}, and takes {text}.", HELP), written)
    };
    let fix = meant(written, node.key()).and_then(|value| node.set(value).safe("Write it as the server needs it"));
    let texts: &[&str] =
        if complaint.effect == Effect::Crashes { &[cause, name, name, form] } else { &[cause, name, zero, name, form] };
    complaint.about(texts).fix(fix)
}

/// The record's value that the text plainly stands for.
fn meant(written: &str, field: &str) -> Option<Value> {
    let most = if is_long(field) { 1e15 } else { i32::MAX.into() };
    let number = parse_decimal(written).filter(|&number| number.fract() == 0.0 && 0.0 <= number && number <= most);
    if field != "interpreter" {
        return number.map(Value::Number);
    }
    let named = Interpreter::NAMES.iter().position(|name| name.eq_ignore_ascii_case(written));
    Interpreter::NAMES.get(number.map(|index| index as usize).or(named)?).map(|&name| name.into())
}
