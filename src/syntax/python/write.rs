//! Writes values as Python, and changes to them as splices.

use super::{DISPLAY, KEYWORDS, Tokens, is_among};
use crate::report::Value;
use crate::report::wording::numeral;
use crate::syntax::json::quote;
use crate::syntax::splice::{indentation, line_end, rotate};
use crate::syntax::{Dialect, Span, Splice, Step, separated};

const WIDEST_LINE: usize = 72;
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except finally \
    for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// Python's brackets, with the function that writes a value in them. JSON has the same brackets.
pub struct Python(pub fn(&Value) -> String);

impl Dialect for Python {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (node, literal) = (step.node(), self.0);
        let (text, site) = (node.body(), node.site());
        let in_display = node.parent().is_some_and(|parent| parent.site().style == DISPLAY);
        match step {
            Step::Set(_, value) if !site.entry.is_empty() => Some(vec![Splice::new(site.value, literal(value))]),
            Step::Add(_, key, value) if site.style == DISPLAY => {
                Some(append(text, site.value, &[&quote(key), ": ", &literal(value)].concat()))
            }
            Step::Add(_, key, value) if site.style == KEYWORDS && is_identifier(key) => {
                Some(append(text, site.value, &[key, "=", &literal(value)].concat()))
            }
            Step::Insert(_, index, value) if site.style == DISPLAY => Some(match node.children().nth(index) {
                Some(next) => separated::insert_before(text, next.site().entry, &literal(value)),
                None => append(text, site.value, &literal(value)),
            }),
            // Without a positional argument, the next one would take its place.
            Step::Remove(_) if !site.key.is_empty() || (node.position().is_some() && (in_display || site.shared)) => {
                separated::remove(text, site.entry)
            }
            Step::Rename(_, key) if !site.key.is_empty() => {
                let is_keyword = text.get(site.key.end as usize..)?.trim_start().starts_with('=');
                let written = if is_keyword { is_identifier(key).then(|| key.to_owned())? } else { quote(key) };
                Some(vec![Splice::new(site.key, written)])
            }
            Step::Move(_, to) if in_display => rotate(node, to),
            _ => None,
        }
    }
}

fn is_identifier(key: &str) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    key.bytes().all(is_letter)
        && key.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && !is_among(key, RESERVED)
}

/// The last pair of brackets in `span`, and the keyword and span of each entry in them.
pub fn arguments(text: &str, span: Span) -> (Span, Vec<(&str, Span)>) {
    let tokens = Tokens::new(text, span);
    let end = tokens.all().end;
    let open = tokens.partner(end.saturating_sub(1));
    let mut entries = Vec::new();
    for part in tokens.parts(tokens.inside(open)) {
        entries.push((tokens.keyword(part.start), tokens.span(part)));
    }
    (tokens.span(open..end), entries)
}

/// Adds an entry at the end of the brackets that `span` ends with.
pub fn append(text: &str, span: Span, entry: &str) -> Vec<Splice> {
    separated::append(text, span, arguments(text, span).1.last().map(|last| last.1), entry)
}

/// Puts `added` in the place of a call's arguments that have the keywords `dropped`, where `""` is any positional one.
pub fn rewrite_arguments(text: &str, call: Span, dropped: &str, added: &[String]) -> Vec<Splice> {
    let (brackets, entries) = arguments(text, call);
    let (mut kept, mut added) = (Vec::new(), Some(added));
    for &(keyword, entry) in &entries {
        if is_among(keyword, dropped) {
            kept.extend_from_slice(added.take().unwrap_or_default());
        } else {
            kept.push(entry.of(text).to_owned());
        }
    }
    kept.extend_from_slice(added.unwrap_or_default());
    vec![match entries.first().zip(entries.last()).filter(|_| !kept.is_empty()) {
        Some(((_, first), (_, last))) => {
            let margin = indentation(text, first.start as usize);
            let gap = margin.map_or(", ".into(), |blanks| [",", line_end(text), blanks].concat());
            Splice::new(first.to(*last), kept.join(&gap))
        }
        None => Splice::new(brackets, ["(", &kept.join(", "), ")"].concat()),
    }]
}

/// A value on one line, with each run of equal items as `[x] * n`.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(value) => if *value { "True" } else { "False" }.into(),
        Value::Number(number) if number.is_finite() => numeral(*number),
        Value::Number(number) => ["float(\"", &numeral(*number), "\")"].concat(),
        Value::String(text) => quote(text),
        Value::Map(entries) => {
            let mut written = Vec::new();
            for (key, value) in entries {
                written.push([&quote(key), ": ", &literal(value)].concat());
            }
            ["{", &written.join(", "), "}"].concat()
        }
        Value::List(items) => {
            let (mut terms, mut singles) = (Vec::new(), Vec::new());
            let listed = |items: &[String]| ["[", &items.join(", "), "]"].concat();
            for run in items.chunk_by(|a, b| a == b) {
                let item = run.first().map(literal).unwrap_or_default();
                if run.len() == 1 {
                    singles.push(item);
                    continue;
                }
                if !singles.is_empty() {
                    terms.push(listed(&std::mem::take(&mut singles)));
                }
                terms.push(["[", &item, "] * ", &numeral(run.len() as f64)].concat());
            }
            if !singles.is_empty() || terms.is_empty() {
                terms.push(listed(&singles));
            }
            terms.join(" + ")
        }
    }
}

/// A call, with a line for each argument if it is long.
pub fn spread(function: &str, arguments: &[String]) -> String {
    let inline = arguments.join(", ");
    if function.len() + inline.len() <= WIDEST_LINE {
        return [function, "(", &inline, ")"].concat();
    }
    [function, "(\n    ", &arguments.join(",\n    "), ",\n)"].concat()
}
