//! Ray requests and nodes as people paste them, and as they take them away.

mod draft;
mod editing;
mod llm;
mod logs;
mod nodes;
mod notices;
mod paste;
pub(super) mod print;
mod request;
mod rules;
mod script;
mod serve;
mod sniffing;

use crate::check::{Located, Part};
use crate::syntax::tree::Item;
use crate::syntax::{Builder, Reading, Span, Tape, Text};
use draft::Draft;
use editing::Editing;
use paste::Paste;
use request::{BUNDLE, CALL, GROUP};

pub(super) use rules::RULES;

pub(super) const PART: Part = Part { find, ..Part::EMPTY };

const NODES: &str = "nodes";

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
    read(reading, NODES)
}

fn find(text: &Text) -> Vec<Located> {
    if !sniffing::may_hold_request(text.body()) {
        return Vec::new();
    }
    let (mut located, mut paste) = (Vec::new(), Paste::default());
    if paste.read(&mut Reading::quiet(text), "").is_none() && sniffing::mentions_ray(text.body()) {
        // Checking it will say why it cannot be read.
        located.push((GROUP, Span::new(0, text.body().len())));
    }
    for request in &paste.requests {
        located.push((request.kind, request.span));
    }
    located
}

fn read(reading: &mut Reading, kind: &'static str) -> Option<Tape> {
    let mut paste = Paste::default();
    paste.read(reading, kind)?;
    if paste.record.is_some() {
        return paste.record;
    }
    let (mut draft, mut syntax) = (Draft::new(reading), paste.syntax);
    let record = if kind == NODES {
        nodes::read(&paste, &mut draft)?
    } else {
        request::read(&paste, kind, &mut syntax, &mut draft)?
    };
    let mut out = Builder::for_text();
    record.write(&mut out);
    Item::map(&draft.context.0, Span::default()).write(&mut out);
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
