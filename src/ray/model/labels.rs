//! Node labels, and the selectors that match them.

use super::context::python;
use crate::check::Checker;
use crate::ray::rules::bundle::Reader;
use crate::report::wording::Quoted;
use crate::report::{Effect, Rule};
use crate::support::{Scan, sort_by};
use crate::tape::Node;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

const WORD: &str = "A word is 1 to 63 letters, digits, '_', '.' or '-', with a letter or digit at each end.";

pub(in crate::ray) const LABEL_SYNTAX: Rule = Rule {
    id: "ray/label-syntax",
    summary: "A label selector is not well-formed, or cannot match what it seems to.",
    explanation: "A key is a word, with an optional prefix and `/`. A value is `word`, `!word`, `in(a,b)` or \
        `!in(a,b)`. Ray lets `(a,b)` and a space after a comma through, but then matches them letter for letter.",
    upstream: "Ray 2.61, label_utils.py and label_selector.cc",
    bad: python("call-options", r#"{"labelSelector": {"zone": "in(a, b)"}}"#),
    good: python("call-options", r#"{"labelSelector": {"zone": "in(a,b)"}}"#),
};

/// Strings by key: a node's labels, a selector, or a topology.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "BTreeMap<String, String>"))]
pub struct Labels {
    /// Sorted by key.
    entries: Vec<(String, String)>,
}

impl Labels {
    pub const fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// Sets a key, replacing any value that it had.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.entries.retain(|entry| entry.0 != key);
        self.entries.insert(self.position(key), (key.to_owned(), value.to_owned()));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries.get(self.position(key)).filter(|entry| entry.0 == key).map(|entry| entry.1.as_str())
    }

    /// By key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(in crate::ray) fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        let (mut entries, mut readable) = (vec![], true);
        for entry in cx.map(node)? {
            if !cx.is_blank(entry) {
                let value = cx.string(entry);
                readable &= value.is_some();
                entries.extend(value.map(|value| (entry.key().to_owned(), value.to_owned())));
            }
        }
        sort_by(&mut entries, |a, b| a.0.cmp(&b.0));
        readable.then_some(Self { entries })
    }

    fn position(&self, key: &str) -> usize {
        self.entries.partition_point(|entry| entry.0.as_str() < key)
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { entries: BTreeMap::<String, String>::deserialize(deserializer)?.into_iter().collect() })
    }
}

fn between<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    text.strip_prefix(opening)?.strip_suffix(')')
}

/// Whether a node's value for a label, if it has one, meets a selector's. A negation also matches no value.
pub(in crate::ray) fn selects(wanted: &str, value: Option<&str>) -> bool {
    let plain = wanted.strip_prefix('!').unwrap_or(wanted);
    let listed = |value| between(plain, "in(").map_or(plain == value, |list| list.parts(",").any(|item| item == value));
    value.is_some_and(listed) != wanted.starts_with('!')
}

fn is_word(text: &str) -> bool {
    let is_end = |end: Option<&u8>| end.is_some_and(u8::is_ascii_alphanumeric);
    text.len() <= 63
        && is_end(text.as_bytes().first())
        && is_end(text.as_bytes().last())
        && text.is_all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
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
    key.cut_last("/").map_or_else(|| is_word(key), |(prefix, name)| is_word(name) && is_prefix(prefix))
}

fn is_value(value: &str) -> bool {
    let plain = value.strip_prefix('!').unwrap_or(value);
    match between(plain, "in(").or(between(plain, "(")) {
        Some(list) => {
            !list.starts_with(' ') && list.parts(",").all(|item| is_word(item.strip_prefix(' ').unwrap_or(item)))
        }
        None => value.is_empty() || is_word(plain),
    }
}

impl Reader<'_> {
    pub(in crate::ray) fn selector(&mut self, node: Node, cx: &mut Checker) -> Option<Labels> {
        let labels = Labels::read(node, cx)?;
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
            } else if let Some((operator, list)) = value.cut("(")
                && (list.has(" ") || !operator.ends_with("in"))
            {
                let not = if operator.starts_with('!') { "!" } else { "" };
                let tidy = format!("{not}in({}", list.replaced(&[(" ", "")]));
                let message =
                    format!("Ray reads {} letter for letter, so it misses values that it lists.", Quoted(value));
                let problem = LABEL_SYNTAX.problem(Effect::Changes, message, "Write in(a,b), with no space.");
                cx.report(entry, problem.fix(entry.set(tidy).safe("Write it as Ray needs")));
            }
        }
        Some(labels)
    }
}
