//! Ray requests and nodes as people paste them.
//!
//! A text is parsed once, into a [`Paste`] that lists its requests. For the one that is wanted, `records` fills a
//! [`Draft`] of the record and of the context that the text implies, and that is written onto a tape.

pub(super) mod arguments;
pub(super) mod calls;
mod draft;
mod editing;
mod keys;
mod lines;
mod logs;
mod manifest;
mod nodes;
mod paste;
mod production_stack;
mod records;
mod request;
mod rules;
pub(super) mod script;
pub(super) mod serve;
mod sniffing;
pub(super) mod workload;

pub(super) use logs::Pending;
pub(super) use records::DEPLOYMENTS;
pub(super) use rules::RULES;
pub(crate) use script::may_have_request;

use super::model::nodes::NodeGroup;
use crate::check::{Checker, ContextText, Located, Part};
use crate::syntax::json;
use crate::syntax::tree::Item;
use crate::tape::{Builder, Node, Reading, Span, Tag, Tape, Text};
use calls::Call;
use draft::Draft;
use editing::Editing;
use nodes::Nodes;
use paste::{Paste, Syntax};
use request::{BUNDLE, CALL, GROUP, Origin};
use std::rc::Rc;

pub(super) const PART: Part = Part::finding(find);
pub(super) const NODES: ContextText = ContextText::new("nodes", |reading| read(reading, "nodes"));

/// Keys that mark a JSON object as something other than one of our records.
const FOREIGN_KEYS: &[&str] = &[
    "apiVersion",
    "spec",
    "items",
    "headGroupSpec",
    "applications",
    "deployments",
    "llm_configs",
    "available_node_types",
    "Resources",
    "resources_total",
    "placement_group_bundles",
    "ray_actor_options",
    "engine_kwargs",
    "CPU",
    "GPU",
    "TPU",
];

pub(super) fn read_group(reading: &mut Reading) -> Option<Tape> {
    read(reading, GROUP)
}

pub(super) fn read_call(reading: &mut Reading) -> Option<Tape> {
    read(reading, CALL)
}

pub(super) fn read_bundle(reading: &mut Reading) -> Option<Tape> {
    read(reading, BUNDLE)
}

/// The record of one Python call, whose sites are in the text that is being read.
pub(super) fn record_of(call: &Call, reading: &mut Reading) -> Option<Tape> {
    let mut draft = Draft::new(reading);
    let record = calls::record(call, &mut draft)?;
    draft.context.put_word("api", "python");
    Some(write(&record, Syntax::Python, Nodes::default(), draft))
}

impl NodeGroup {
    /// The nodes of the context. `None` if there are none, or after reporting that they cannot be read.
    pub(in crate::ray) fn given(cx: &mut Checker) -> Option<Rc<[Self]>> {
        let read = |cx: &mut Checker| {
            let nodes = match cx.context(NODES.key) {
                Some(_) => super::rules::nodes::read(cx.open(&NODES)?.root(), cx)?,
                None => Vec::new(),
            };
            if nodes.is_empty() {
                cx.skip(NODES.key);
                return None;
            }
            Some(Rc::from(nodes))
        };
        Rc::unwrap_or_clone(cx.once(&[NODES.key], read))
    }
}

fn find(text: &Text) -> Vec<Located> {
    if !sniffing::may_hold_request(text.body()) {
        return Vec::new();
    }
    match parse(&mut Reading::quiet(text), None) {
        Some(Parsed::Paste(paste)) => paste.requests.iter().map(|request| (request.kind, request.span)).collect(),
        // Checking it will say why it cannot be read.
        None if sniffing::mentions_ray(text.body()) => vec![(GROUP, Span::new(0, text.body().len()))],
        _ => Vec::new(),
    }
}

/// True if this request of a text that `find` has read is the last of too many to judge each beside the others.
pub(crate) fn is_last_of_many(text: &Text, kind: &str, nth: usize) -> bool {
    let Some(paste) = text.already_parsed::<Paste>() else { return false };
    let index = paste.of_kind(kind).get(nth);
    let together = index.and_then(|&index| paste.requests.get(index)).map(|request| paste.together_with(request));
    together.is_some_and(|all| all.len() > records::MOST_JUDGED_TOGETHER && all.last() == index)
}

enum Parsed {
    /// JSON that already has the shape of the record.
    Record(Box<Tape>),
    Paste(Rc<Paste>),
}

/// Parses a text that is wanted as a kind, or as nodes. A paste is kept with the text, for its other requests.
fn parse(reading: &mut Reading, wanted: Option<&str>) -> Option<Parsed> {
    let (whole, is_bracketed) = (reading.whole, sniffing::is_bracketed(reading.text()));
    // As JSON, a bundle is our own record, which `find` cannot know.
    if let Some(paste) = whole.already_parsed().filter(|_| !(is_bracketed && wanted == Some(BUNDLE))) {
        return Some(Parsed::Paste(paste));
    }
    let keep = |paste| Parsed::Paste(whole.parsed(|| paste));
    let json = if is_bracketed { reading.attempt(json::read) } else { None };
    let Some(json) = json else { return Paste::of_text(reading).map(keep) };
    let is_list = json.root().is(Tag::List);
    let is_record = match wanted {
        Some(GROUP) if is_list => reading.wants_list(),
        Some(BUNDLE) => true,
        _ => !is_foreign(json.root()),
    };
    if is_record {
        return Some(Parsed::Record(Box::new(json)));
    }
    // A list of bundles is Python's as much as JSON's.
    let syntax = if is_list && wanted != Some(NODES.key) { Syntax::Python } else { Syntax::Json };
    let paste = Paste::of_json(json.root(), syntax, reading)?;
    // A list may be a list of records to a later reading.
    Some(if is_list && paste.requests.is_empty() { Parsed::Paste(Rc::new(paste)) } else { keep(paste) })
}

fn is_foreign(root: Node) -> bool {
    let first = root.children().next().filter(|_| root.is(Tag::List)).unwrap_or(root);
    first.children().any(|entry| FOREIGN_KEYS.contains(&entry.key()))
}

fn read(reading: &mut Reading, wanted: &'static str) -> Option<Tape> {
    let paste = match parse(reading, Some(wanted))? {
        Parsed::Record(tape) => return Some(*tape),
        Parsed::Paste(paste) => paste,
    };
    let mut draft = Draft::new(reading);
    if wanted == NODES.key {
        let nodes = read_nodes(&paste, &mut draft)?;
        return Some(write(&nodes.list.clone()?, paste.syntax, nodes, draft));
    }
    let index = paste.of_kind(wanted).get(draft.reading.nth).copied();
    let request = index.and_then(|index| paste.requests.get(index));
    let record = records::read(&paste, index, wanted, &mut draft)?;
    let nodes = nodes::described(paste.cluster_of(request), paste.status.as_ref(), &mut draft);
    draft.context.put_some(NODES.key, nodes.list.as_ref());
    if !is_loose_record(&paste, wanted, draft.reading.text()) {
        draft.context.put_word("api", "python");
    }
    // A script may stand in a manifest.
    let is_call = request.is_some_and(|request| matches!(request.origin, Origin::Call(_)));
    let syntax = if is_call && !draft.reading.wants_list() { Syntax::Python } else { paste.syntax };
    Some(write(&record, syntax, nodes, draft))
}

/// A record in JSON does not become Python's by a trailing comma or a comment, although only Python can then read it.
fn is_loose_record(paste: &Paste, wanted: &str, text: &str) -> bool {
    let is_record = |value: &Item| value.is_map() && (wanted == BUNDLE || !value.has_any(FOREIGN_KEYS));
    paste.syntax == Syntax::Python
        && paste.value.as_ref().is_some_and(is_record)
        && sniffing::is_loose_json_object(text)
}

fn read_nodes(paste: &Paste, draft: &mut Draft) -> Option<Nodes> {
    if paste.status.is_some() || paste.cluster.is_some() {
        paste.doubt_other_clusters(draft);
        return Some(nodes::described(paste.cluster.as_ref(), paste.status.as_ref(), draft));
    }
    let text = draft.reading.text();
    if let Some(error) = paste.scripts.first().and_then(|script| script.error.as_ref())
        && !nodes::listing::is_table(text)
        && sniffing::may_hold_request(text)
    {
        return error.report(draft.reading);
    }
    Some(Nodes { list: nodes::listing::read(paste.value.as_ref(), draft), ..Nodes::default() })
}

fn write(record: &Item, syntax: Syntax, nodes: Nodes, draft: Draft) -> Tape {
    let mut out = Builder::for_text();
    record.write(&draft.context.map(Span::default()), &mut out);
    let editing = Editing { syntax, form: draft.form, scalings: nodes.scalings };
    out.finish().with_dialect(editing).without_repeated_keys(draft.reading)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Within;

    #[test]
    fn a_deployment_implies_only_what_a_context_may_hold() {
        let text = Text::new("deployments: [{name: A}, {name: B}]", "input".into(), Within::default());
        let tape = Reading::run(text, 0, read_group).0.unwrap();
        let keys: Vec<&str> = tape.context().unwrap().children().map(|entry| entry.key()).collect();
        assert_eq!(keys, ["copies", "alongside", "api"]);
    }
}
