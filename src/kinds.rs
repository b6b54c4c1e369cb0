//! The joined tables of kinds and rules, and `find`.

use crate::check::{ContextText, Kind, Part};
use crate::report::{Found, Rule, Within};
use crate::support::sort_by;
use crate::syntax::limits::MAX_TEXT_BYTES;
use crate::syntax::{Reading, Tag, Text, json};
use crate::{check, ray, syntax, yarn};

fn parts() -> impl Iterator<Item = &'static Part> {
    yarn::PARTS.iter().chain(ray::PARTS)
}

/// Every kind.
pub fn kinds() -> impl Iterator<Item = &'static Kind> {
    parts().flat_map(|part| part.kinds)
}

/// The kind with this name.
pub fn kind(name: &str) -> Option<&'static Kind> {
    kinds().find(|kind| kind.name == name)
}

pub(crate) fn context_text(key: &str) -> Option<&'static ContextText> {
    parts().flat_map(|part| part.context_texts).find(|text| text.key == key)
}

pub(crate) fn context_keys() -> Vec<&'static str> {
    kinds().flat_map(|kind| kind.context_keys).copied().chain(["index"]).collect()
}

/// Every rule.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [syntax::RULES, check::RULES].into_iter().chain(ray::RULES.iter().chain(yarn::RULES).copied()).flatten()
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
    let mut located: Vec<_> = parts().flat_map(|part| (part.find)(text)).collect();
    sort_by(&mut located, |a, b| a.1.start.cmp(&b.1.start));
    located.into_iter().map(|(kind, span)| Found { kind, range: text.range(span), list: false }).collect()
}

/// A record, or a list of records, in our own JSON.
fn plain_json(text: &Text) -> Option<Found> {
    let tape = json::read(&mut Reading::quiet(text))?;
    let list = tape.root().is(Tag::List);
    let record = if list { tape.root().children().find(|item| item.is(Tag::Map))? } else { tape.root() };
    let kind = kinds().find(|kind| kind.telltale_keys.iter().any(|key| record.get(key).is_some()))?;
    Some(Found { kind: kind.name, range: text.range(tape.root().site().value), list })
}
