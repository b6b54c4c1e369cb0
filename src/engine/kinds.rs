//! The joined tables of kinds and rules, and `find`.

use crate::check::{Kind, Part};
use crate::report::{Found, Rule, Within};
use crate::support::sort_by;
use crate::syntax::json;
use crate::tape::limits::MAX_TEXT_BYTES;
use crate::tape::{ReadText, Reading, Tag, Text};
use crate::{check, ray, tape, yarn};

/// Every kind.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    (0..).map_while(nth_kind)
}
fn nth_kind(mut index: usize) -> Option<&'static Kind> {
    for part in parts() {
        match part.kinds.get(index) {
            None => index -= part.kinds.len(),
            found => return found,
        }
    }
    None
}

fn parts() -> impl Iterator<Item = &'static Part> {
    yarn::PARTS.iter().chain(ray::PARTS)
}

/// The kind with this name.
pub fn kind(name: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.name == name)
}

/// The reader of a kind, or of a context key that may be text.
pub(crate) fn reader(name: &str) -> Option<ReadText> {
    let of_context = || parts().find_map(|part| part.context_texts.iter().find(|text| text.key == name));
    kind(name).map(|kind| kind.read_text).or_else(|| Some(of_context()?.read))
}

pub(crate) fn context_keys() -> Vec<&'static str> {
    let mut keys = vec!["index"];
    kinds().for_each(|kind| keys.extend_from_slice(kind.context_keys));
    keys
}

/// Every rule.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [tape::RULES, check::RULES].into_iter().chain(ray::RULES.iter().chain(yarn::RULES).copied()).flatten()
}

/// Each request in a text. `index` in a context counts these.
pub fn find(text: &str) -> Vec<Found> {
    find_in(&Text::new(text, "input".into(), Within::default()))
}

pub(crate) fn find_in(text: &Text) -> Vec<Found> {
    if text.whole().len() > MAX_TEXT_BYTES {
        return Vec::new();
    }
    if let Some(found) = plain_json(text) {
        return vec![found];
    }
    let mut found = Vec::new();
    for part in parts() {
        for &(kind, span) in &(part.find)(text) {
            found.push(Found { kind, range: text.range(span), list: false });
        }
    }
    sort_by(&mut found, |a, b| a.range.start.cmp(&b.range.start));
    found
}

/// A record, or a list of records, in our own JSON.
fn plain_json(text: &Text) -> Option<Found> {
    let tape = json::read(&mut Reading::quiet(text))?;
    let list = tape.root().is(Tag::List);
    let record = if list { tape.root().children().find(|item| item.is(Tag::Map))? } else { tape.root() };
    let kind = kinds().find(|kind| kind.telltale_keys.iter().any(|key| record.get(key).is_some()))?;
    Some(Found { kind: kind.name, range: text.range(tape.root().site().value), list })
}
