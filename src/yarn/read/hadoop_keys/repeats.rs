//! A key that one text defines more than once.

use super::dialect::KeysSyntax;
use crate::report::Effect;
use crate::report::wording::Named;
use crate::tape::splice::whole_lines;
use crate::tape::{Builder, Node, Reading, Role, Site, Splice, Tag, Tape};
use crate::yarn::settings::rules::REPEATED_SETTING;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// The definition of a key that Hadoop has so far.
struct Definition<'a> {
    node: Node<'a>,
    /// A later definition may make it final without giving a value.
    is_final: bool,
}

/// Keeps the definition of each key that Hadoop uses: the last that is not empty, up to the first `final` one.
pub(super) fn without_overridden(tape: Tape, syntax: KeysSyntax, reading: &mut Reading) -> Tape {
    let root = tape.root();
    let mut kept = FxHashMap::with_capacity_and_hasher(root.len(), Default::default());
    for node in root.children() {
        let is_final = node.site().role == Some(Role::Final);
        let earlier = match kept.entry(node.key()) {
            Entry::Occupied(earlier) => earlier.into_mut(),
            Entry::Vacant(place) => {
                place.insert(Definition { node, is_final });
                continue;
            }
        };
        let (ignored, why) = match node.as_str() {
            _ if earlier.is_final => (node, "is final further up"),
            Some("") => (node, "keeps its earlier value when given an empty one"),
            _ => (std::mem::replace(&mut earlier.node, node), "is set again further on"),
        };
        earlier.is_final |= is_final;
        // Each container of a deployment repeats the same environment.
        let is_echo = matches!(syntax, KeysSyntax::Yaml | KeysSyntax::NestedJson)
            && ignored.to_value() == earlier.node.to_value();
        if !ignored.is(Tag::Unknown) && !is_echo {
            report_ignored(ignored, earlier.node, why, syntax, reading);
        }
    }
    if kept.len() == root.len() {
        return tape;
    }
    let mut out = Builder::for_text();
    out.site(root.site()).begin_map();
    for node in root.children() {
        if let Some(definition) = kept.get(node.key()).filter(|definition| definition.node == node) {
            out.key(node.key()).copy_as(node, Site { role: definition.is_final.then_some(Role::Final), ..node.site() });
        }
    }
    out.finish()
}

fn report_ignored(ignored: Node, used: Node, why: &str, syntax: KeysSyntax, reading: &mut Reading) {
    let (site, text) = (ignored.site(), reading.text());
    let is_removable = matches!(syntax, KeysSyntax::Xml | KeysSyntax::Lines | KeysSyntax::Environment)
        && !site.entry.of(text).contains("<!--");
    let is_same = ignored.as_str() == used.as_str() && !site.entry.of(text).contains("<description");
    let removal = Splice::new(whole_lines(text, site.entry).unwrap_or(site.entry), "");
    let fix = if is_removable { reading.fix("Remove this definition", is_same, removal) } else { None };
    let message = format!("{} {why}, so this definition is ignored.", Named(ignored.key()));
    let problem = REPEATED_SETTING.problem(Effect::Changes, message, "Keep the one that you mean.");
    reading.report(site.key, ignored.path(), problem.fix(fix));
}
