//! Hadoop keys in JSON: a plain map, a `/scheduler-conf` reply, or maps inside Ambari's replies and blueprints.

use super::{Keys, SCHEDULER};
use crate::syntax::json;
use crate::tape::{Builder, Node, Reading, Site, Span, Tag, Tape, Text};

pub(super) fn read(reading: &mut Reading, everything: bool) -> Option<(Tape, Keys)> {
    let tape = json::read(reading)?;
    let root = tape.root();
    let mut out = Builder::for_text();
    if let Some(list) = root.get("configuration").unwrap_or(root).get("property") {
        out.site(list.site()).begin_map();
        // Before 3.5, a list of one is written as its item.
        for property in list.children().chain([list]) {
            if let Some((name, value)) = property.get("name").zip(property.get("value")) {
                let site = Site { key: name.site().value, entry: property.site().value, ..value.site() };
                out.key(name.as_str().unwrap_or_default()).copy_as(value, site);
            }
        }
        return Some((out.finish(), Keys::JsonList));
    }
    let mut maps = Vec::new();
    collect(root, if everything { "yarn." } else { SCHEDULER }, &mut maps);
    if !everything {
        maps = maps.get(reading.nth).into_iter().copied().collect();
    }
    let Some(first) = maps.first() else { return Some((tape, Keys::JsonMap)) };
    out.site(first.site()).begin_map();
    for map in maps {
        map.children().for_each(|entry| out.key(entry.key()).copy(entry));
    }
    Some((out.finish(), Keys::JsonMap))
}

pub(super) fn find(body: &str) -> Vec<Span> {
    let text = &Text::new(body, "input".into(), Default::default());
    let Some(tape) = json::read(&mut Reading::quiet(text)) else { return Vec::new() };
    let mut maps = Vec::new();
    collect(tape.root(), SCHEDULER, &mut maps);
    maps.iter().map(|map| map.site().value).collect()
}

/// The maps that have a key with this prefix.
fn collect<'a>(node: Node<'a>, prefix: &str, maps: &mut Vec<Node<'a>>) {
    if node.is(Tag::Map) && node.children().any(|entry| entry.key().starts_with(prefix)) {
        return maps.push(node);
    }
    // Ambari lists the keys that are final under this name, each with the value "true".
    for child in node.children().filter(|child| child.key() != "properties_attributes") {
        collect(child, prefix, maps);
    }
}
