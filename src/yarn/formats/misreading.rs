//! Numbers in a REST body that the server reads as 0 without a word, or throws on.

use super::schema::{is_long, is_xml, rest_name, style};
use crate::check::Checker;
use crate::report::wording::{numeral, quoted};
use crate::report::{Effect, Problem, Rule, Value};
use crate::support::parse_decimal;
use crate::syntax::Node;
use crate::yarn::Interpreter;
use crate::yarn::settings::java::{parse_int, trim};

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
    node.site().style & style::MISREAD != 0 && node.text().is_some()
}

/// Reports the misread fields of a REST body for which 0 breaks no other rule.
pub(crate) fn report_misreadings(record: Node, cx: &mut Checker) {
    if record.site().style & style::REST == 0 {
        return;
    }
    let mut report = |map: Node, fields: [&str; 2]| {
        for node in fields.into_iter().filter_map(|field| map.get(field)).filter(|&node| is_misread(node)) {
            cx.report(node, misreading(node, ""));
        }
    };
    report(record, ["arrival", "interpreter"]);
    for stage in record.get("requests").into_iter().flat_map(Node::children) {
        report(stage.get("capability").unwrap_or(stage), ["memory", "vCores"]);
    }
}

/// Where a rule's problem comes of a misreading, tells the two as one.
pub(crate) fn with_misreading(node: Node, problem: Problem) -> Problem {
    if !is_misread(node) {
        return problem;
    }
    let cause = misreading(node, &problem.message);
    let effect = if cause.effect == Effect::Crashes { cause.effect } else { problem.effect };
    let fixes = if cause.fixes.is_empty() { problem.fixes } else { cause.fixes };
    Problem { fixes, ..cause }.with_effect(effect)
}

fn misreading(node: Node, consequence: &str) -> Problem {
    let (text, site, name) = (node.body(), node.site(), rest_name(node.key()));
    let (is_absent, is_interpreter) = (site.style & style::ABSENT != 0, node.key() == "interpreter");
    let written = if is_absent { "" } else { trim(site.value.of(text).trim_matches('"')) };
    let zero = if is_interpreter { "0, which is R_ANY" } else { "0" };
    let throws =
        (is_xml(text) && !written.is_empty() && written != "/>") || (is_interpreter && parse_int(written).is_some());
    let mut effect = Effect::Changes;
    let message = if is_absent {
        format!("{name} is left out, so the server reads it as {zero}. {consequence}")
    } else if site.style & style::MISSPELT != 0 {
        format!(
            "The server does not know {}, so it reads {name} as {zero}. {consequence}",
            quoted(site.key.of(text).trim_matches('"'))
        )
    } else if throws {
        effect = Effect::Crashes;
        format!("The server throws on {} as {name}.", quoted(written))
    } else {
        format!("The server cannot read {} as {name}, and takes {zero}. {consequence}", quoted(written))
    };
    let help = match is_interpreter {
        true => format!("Write {name} as 0 for R_ANY, 1 for R_ALL, 2 for R_ORDER or 3 for R_ORDER_NO_GAP."),
        false => format!("Write {name} as a plain integer."),
    };
    let fits = |(number, _): &(f64, Value)| is_long(node.key()) || *number <= i32::MAX.into();
    let fix = meant(written, is_interpreter)
        .filter(fits)
        .and_then(|(number, value)| node.set(value).safe(format!("Write {name} as {}", numeral(number))));
    MISREAD.problem(effect, message.trim_end().to_owned(), help).fix(fix)
}

/// The number that the text plainly stands for, and the record's value for it.
fn meant(written: &str, is_interpreter: bool) -> Option<(f64, Value)> {
    let number = parse_decimal(written).filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number));
    if !is_interpreter {
        return number.map(|number| (number, number.into()));
    }
    let is_written =
        |name: &&str| [name, name.trim_start_matches("R_")].iter().any(|name| name.eq_ignore_ascii_case(written));
    let index = number.map(|number| number as usize).or(Interpreter::NAMES.iter().position(is_written))?;
    Some((index as f64, (*Interpreter::NAMES.get(index)?).into()))
}
