//! Tells what a text holds.

use crate::check::Kind;
use crate::engine::kinds::{is_job, kind, kinds, parts};
use crate::report::{Found, Within};
use crate::syntax::json;
use crate::syntax::python::Outline;
use crate::tape::limits::MAX_TEXT_BYTES;
use crate::tape::{Node, Reading, Tag, Text};

/// Each request in a text. `index` in a context counts these.
pub fn find(text: &str) -> Vec<Found> {
    let mut found = find_in(&Text::new(text, "input".into(), Within::default()));
    found.retain(|found| !is_job(found.kind));
    found
}

/// The requests in the order of the text, and then its jobs.
pub(crate) fn find_in(text: &Text) -> Vec<Found> {
    if text.whole().len() > MAX_TEXT_BYTES {
        return Vec::new();
    }
    if let Some(found) = plain_json(text) {
        return vec![found];
    }
    let located = parts().flat_map(|part| (part.find)(text));
    let mut found: Vec<_> = located.map(|(kind, span)| Found { kind, range: text.range(span), list: false }).collect();
    found.sort_by_key(|found| (is_job(found.kind), found.range.start));
    found
}

/// True if a look at a Python module, far quicker than parsing it, shows that it is no program and holds no request.
pub(crate) fn is_idle_module(text: &str) -> bool {
    let module = Outline::new(text);
    let mentions = |word| module.code().contains(word);
    let may_be_job = mentions("__main__") || (mentions("ray") || mentions("vllm")) && module.may_run_code();
    !may_be_job && !mentions("Spark") && !crate::ray::may_have_request(&module)
}

/// A record, or a list of records, in our own JSON.
fn plain_json(text: &Text) -> Option<Found> {
    let tape = json::read(&mut Reading::quiet(text))?;
    let (root, range) = (tape.root(), text.range(tape.root().site().value));
    Some(Found { kind: kind_of_json(root)?.name, range, list: root.is(Tag::List) })
}

pub(crate) fn kind_of_json(root: Node) -> Option<&'static Kind> {
    let record = if root.is(Tag::List) { root.children().find(|item| item.is(Tag::Map))? } else { root };
    // A Ray call has `resources` too, but only YARN counts vcores.
    let mut resources = record.get("resources").into_iter().flat_map(Node::children);
    if resources.any(|resource| resource.key().eq_ignore_ascii_case("vCores")) {
        return kind("resource-sizing");
    }
    kinds().find(|kind| kind.telltale_keys.iter().any(|key| record.get(key).is_some()))
}
