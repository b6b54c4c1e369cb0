//! Writes values as Python, and changes to them as splices.

use super::Tokens;
use crate::report::Value;
use crate::report::wording::numeral;
use crate::support::Scan;
use crate::syntax::json::quote;
use crate::syntax::separated;
use crate::syntax::words::{fill, fill_next, is_among};
use crate::tape::Notation;
use crate::tape::splice::{indentation, line_end, rotate};
use crate::tape::{Dialect, Span, Splice, Step};

const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

/// Python's brackets, with the function that writes a value in them. JSON has the same brackets.
pub struct Python(pub fn(&Value) -> String);

impl Dialect for Python {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        let (text, site) = (node.body(), node.site());
        let in_display = node.parent().is_some_and(|parent| parent.site().notation == Notation::Brackets);
        let written = match step {
            Step::Set(_, value) | Step::Add(_, _, value) | Step::Insert(_, _, value) => self.0(value),
            _ => String::new(),
        };
        match step {
            Step::Set(..) if !site.entry.is_empty() => replace(site.value, written),
            Step::Add(_, key, _) if site.notation == Notation::Brackets || site.notation == Notation::Keywords => {
                let is_keyword = site.notation == Notation::Keywords;
                append(
                    text,
                    site.value,
                    &fill(if is_keyword { "$1=$2" } else { "$1: $2" }, &key_as(key, is_keyword)?, &written),
                )
            }
            Step::Insert(_, index, _) if site.notation == Notation::Brackets => match node.children().nth(index) {
                Some(next) => Some(separated::insert_before(text, next.site().entry, &written)),
                None => append(text, site.value, &written),
            },
            // A comprehension cannot do without its element.
            Step::Remove(_) if text.get(site.entry.end as usize..)?.trim_start().starts_with("for") => None,
            // Without a positional argument, the next one would take its place.
            Step::Remove(_) if !site.key.is_empty() || (node.position().is_some() && (in_display || site.shared)) => {
                separated::remove(text, site.entry)
            }
            Step::Rename(_, key) if !site.key.is_empty() => {
                replace(site.key, key_as(key, text.get(site.key.end as usize..)?.trim_start().starts_with('='))?)
            }
            Step::Move(_, to) if in_display => rotate(node, to),
            _ => None,
        }
    }
}

/// A key in quotes or, if it can be one, as a keyword.
fn key_as(key: &str, is_keyword: bool) -> Option<String> {
    let is_name = key.is_all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !matches!(key.as_bytes(), [] | [b'0'..=b'9', ..])
        && !is_among(key, RESERVED);
    if is_keyword { is_name.then(|| key.to_owned()) } else { Some(quote(key)) }
}

pub fn replace(span: Span, text: String) -> Option<Vec<Splice>> {
    Some(vec![Splice { span, text }])
}

/// Adds an entry at the end of the brackets that `span` ends with. A decorator may have none yet.
pub fn append(text: &str, span: Span, entry: &str) -> Option<Vec<Splice>> {
    let tokens = Tokens::new(text, span);
    let Some(open) = tokens.last_bracket() else {
        return replace(Span::at(span.end as usize), fill("($1)", entry, ""));
    };
    Some(separated::append(text, span, tokens.parts(tokens.inside(open)).pop().map(|last| tokens.span(last)), entry))
}

/// Puts other arguments in the place of those of a call that have the keywords `dropped`, where `""` is any positional
/// one. `added` joins them with the gap that it is given.
pub fn rewrite_arguments(text: &str, call: Span, dropped: &str, added: &dyn Fn(&str) -> String) -> Option<Vec<Splice>> {
    let tokens = Tokens::new(text, call);
    let open = tokens.last_bracket();
    let parts = tokens.parts(open.map_or(0..0, |open| tokens.inside(open)));
    let Some((first, last)) = parts.first().zip(parts.last()) else { return append(text, call, &added(", ")) };
    let all = tokens.span(first.start..last.end);
    let gap = indentation(text, all.start as usize).map_or(", ".into(), |blanks| fill(",$1$2", line_end(text), blanks));
    let (mut kept, mut added) = (String::new(), added(&gap));
    let mut keep = |argument: &str| {
        if !argument.is_empty() {
            fill_next(&mut kept, &gap, "$1", argument, "");
        }
    };
    for part in &parts {
        if is_among(tokens.keyword(part.start), dropped) {
            keep(&added);
            added.clear();
        } else {
            keep(tokens.span(part.clone()).of(text));
        }
    }
    keep(&added);
    // With nothing left, a trailing comma goes too.
    replace(if kept.is_empty() { tokens.span(tokens.inside(open?)) } else { all }, kept)
}

/// A value on one line, with each run of equal items as `[x] * n`.
pub fn literal(value: &Value) -> String {
    let mut out = String::new();
    let template = match value {
        Value::Null => "None",
        Value::Bool(true) => "True",
        Value::Bool(false) => "False",
        Value::String(text) => return quote(text),
        Value::Number(number) => {
            out = numeral(*number);
            if number.is_finite() { "$1" } else { "float(\"$1\")" }
        }
        Value::Map(entries) => {
            for (key, value) in entries {
                fill_next(&mut out, ", ", "$1: $2", &quote(key), &literal(value));
            }
            "{$1}"
        }
        Value::List(items) => {
            let mut after_single = false;
            for run in items.chunk_by(|a, b| a == b) {
                let is_single = run.len() == 1;
                let (separator, template) = match (after_single, is_single) {
                    (true, true) => (", ", "$1"),
                    (true, false) => ("] + ", "[$1] * $2"),
                    (false, true) => (" + ", "[$1"),
                    (false, false) => (" + ", "[$1] * $2"),
                };
                let item = run.first().map(literal).unwrap_or_default();
                fill_next(&mut out, separator, template, &item, &numeral(run.len() as f64));
                after_single = is_single;
            }
            if items.is_empty() {
                "[]"
            } else if after_single {
                "$1]"
            } else {
                "$1"
            }
        }
    };
    fill(template, &out, "")
}
