//! The syntax of label selectors.

use super::Reader;
use super::api::python;
use crate::check::Checker;
use crate::ray::model::labels::Labels;
use crate::report::spelling::is_respelling;
use crate::report::wording::Quoted;
use crate::report::{Effect, Rule};
use crate::tape::Node;

const WORD: &str = "A word is 1 to 63 letters, digits, '_', '.' or '-', with a letter or digit at each end.";

pub const LABEL_SYNTAX: Rule = Rule {
    id: "ray/label-syntax",
    summary: "A label selector is not well-formed, or cannot match what it seems to.",
    explanation: "A key is a word, with an optional prefix and `/`. A value is `word`, `!word`, `in(a,b)` or \
        `!in(a,b)`. Ray lets `(a,b)` and a space after a comma through, but then matches them letter for letter.",
    upstream: "Ray 2.61, label_utils.py and label_selector.cc",
    bad: python("call-options", r#"{"labelSelector": {"zone": "in(a, b)"}}"#),
    good: python("call-options", r#"{"labelSelector": {"zone": "in(a,b)"}}"#),
};

/// A map of strings. Each entry is read, even after one that cannot be.
pub fn read(node: Node, cx: &mut Checker) -> Option<Labels> {
    let mut labels = Some(Labels::new());
    for entry in cx.map(node)? {
        if !cx.is_blank(entry) {
            labels = labels.zip(cx.string(entry)).map(|(labels, value)| labels.with(entry.key(), value));
        }
    }
    labels
}

fn is_word(text: &str) -> bool {
    let is_end = |end: Option<&u8>| end.is_some_and(u8::is_ascii_alphanumeric);
    text.len() <= 63
        && is_end(text.as_bytes().first())
        && is_end(text.as_bytes().last())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
}

/// Words joined by dots, any of which may be empty. A word may hold dots itself, so `a-.b` is one.
fn is_prefix(text: &str) -> bool {
    let (bytes, mut start) = (text.as_bytes(), 0);
    for end in 0..=bytes.len() {
        let may_cut = matches!(bytes.get(end), None | Some(b'.')) && !matches!(bytes.get(end + 1), Some(b'_' | b'-'));
        if may_cut && (start == end || text.get(start..end).is_some_and(is_word)) {
            start = end + 1;
        }
    }
    text.len() <= 253 && start > text.len()
}

fn is_key(key: &str) -> bool {
    key.rsplit_once('/').map_or_else(|| is_word(key), |(prefix, name)| is_word(name) && is_prefix(prefix))
}

/// Whether a node can have this label.
pub fn is_node_label(key: &str, value: &str) -> bool {
    is_key(key) && (value.is_empty() || is_word(value))
}

fn is_value(value: &str) -> bool {
    let plain = value.strip_prefix('!').unwrap_or(value);
    match plain.strip_prefix("in(").or(plain.strip_prefix('(')).and_then(|list| list.strip_suffix(')')) {
        Some(list) => {
            !list.starts_with(' ') && list.split(',').all(|item| is_word(item.strip_prefix(' ').unwrap_or(item)))
        }
        None => value.is_empty() || is_word(plain),
    }
}

impl Reader<'_> {
    pub(super) fn selector(&mut self, node: Node, cx: &mut Checker) -> Option<Labels> {
        let labels = read(node, cx)?;
        for entry in node.children() {
            let Some(value) = labels.get(entry.key()) else { continue };
            if !is_key(entry.key()) {
                self.refused = true;
                let message = format!("{} is not a label key, which is a word or prefix/word.", Quoted(entry.key()));
                cx.report_key(entry, LABEL_SYNTAX.problem(Effect::Rejects, message, WORD));
            }
            if !is_value(value) {
                let message = format!("The selector {} is not word, !word, in(a,b) or !in(a,b).", Quoted(value));
                self.report(entry, LABEL_SYNTAX.problem(Effect::Rejects, message, WORD), cx);
            } else if let Some((operator, list)) = value.split_once('(')
                && (list.contains(' ') || !operator.ends_with("in"))
            {
                let not = if operator.starts_with('!') { "!" } else { "" };
                let tidy = format!("{not}in({}", list.replace(' ', ""));
                let message =
                    format!("Ray reads {} letter for letter, so it misses values that it lists.", Quoted(value));
                let problem = LABEL_SYNTAX.problem(Effect::Changes, message, "Write in(a,b), with no space.");
                let is_safe = is_respelling(value, &tidy);
                cx.report(entry, problem.fix(entry.set(tidy).titled("Write it as Ray needs", is_safe)));
            }
        }
        Some(labels)
    }
}
