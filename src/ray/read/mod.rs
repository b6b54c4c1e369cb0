//! Ray requests and nodes as people paste them, and as they take them away.

mod draft;
mod editing;
mod llm;
mod logs;
mod nodes;
mod notices;
mod paste;
mod request;
mod rules;
pub(super) mod script;
mod serve;
mod sniffing;

use super::model::nodes::NodeGroup;
use crate::check::{Checker, ContextText, Located, Part};
use crate::tape::{Builder, Reading, Span, Tape, Text};
use draft::Draft;
use editing::Editing;
use paste::Paste;
use request::{BUNDLE, CALL, GROUP};
use std::rc::Rc;

pub(super) use rules::RULES;

pub(super) const PART: Part = Part { find, ..Part::EMPTY };

pub(super) const NODES: ContextText = ContextText { key: "nodes", read: read_nodes };
/// In the context of a list, what each deployment implies, with the `item` at which its replicas start.
pub(super) const DEPLOYMENTS: &str = "deployments";

pub(super) fn read_group(reading: &mut Reading) -> Option<Tape> {
    read(reading, GROUP)
}

pub(super) fn read_call(reading: &mut Reading) -> Option<Tape> {
    read(reading, CALL)
}

pub(super) fn read_bundle(reading: &mut Reading) -> Option<Tape> {
    read(reading, BUNDLE)
}

pub(super) fn read_nodes(reading: &mut Reading) -> Option<Tape> {
    read(reading, NODES.key)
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
    let (mut located, mut paste, mut reading) = (Vec::new(), Paste::new(), Reading::quiet(text));
    if !sniffing::may_hold_request(text.body()) {
        return located;
    }
    if paste.read(&mut reading, "").is_none() && sniffing::mentions_ray(text.body()) {
        // Checking it will say why it cannot be read.
        located.push((GROUP, Span::new(0, text.body().len())));
    }
    for request in &paste.requests {
        located.push((request.kind, request.span));
    }
    if !located.is_empty() {
        reading.keep(paste);
    }
    located
}

/// True if this request of a text that `find` has read is the last of too many to judge each beside the others.
pub(crate) fn ends_crowd(text: &Text, kind: &str, nth: usize) -> bool {
    let crowd = |paste: &Paste| {
        let index = paste.lists.get(kind).get(nth)?;
        let company = paste.company(paste.requests.get(*index)?);
        Some(company.len() > request::CROWD && company.last() == Some(index))
    };
    text.kept().and_then(crowd) == Some(true)
}

fn read(reading: &mut Reading, kind: &'static str) -> Option<Tape> {
    let mut own = Paste::new();
    // As JSON, a bundle is our own record, which `find` cannot know.
    let paste = match reading.whole.kept().filter(|_| kind != BUNDLE) {
        Some(kept) => kept,
        None => {
            own.read(reading, kind)?;
            if own.record.is_some() {
                return own.record.take();
            }
            &*own
        }
    };
    let (mut draft, mut syntax) = (Draft::new(reading), paste.syntax);
    let record = if kind == NODES.key {
        nodes::read(paste, &mut draft)?
    } else {
        request::read(paste, kind, &mut syntax, &mut draft)?
    };
    let mut out = Builder::for_text();
    record.write(&std::mem::take(&mut draft.context).map(Span::default()), &mut out);
    Some(out.finish().with_dialect(Editing { syntax, form: draft.form }).without_repeated_keys(draft.reading))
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
