//! Hadoop keys in JSON: a plain map, a `/scheduler-conf` reply, or maps inside Ambari's replies and blueprints.

use super::Wanted;
use super::dialect::KeysSyntax;
use crate::syntax::json;
use crate::tape::{Builder, Node, Reading, Site, Span, Tag, Tape, Text};
use crate::yarn::settings::SCHEDULER_PREFIX;

pub(super) fn read(reading: &mut Reading, wanted: Wanted) -> Option<(Tape, KeysSyntax)> {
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
        return Some((out.finish(), KeysSyntax::JsonList));
    }
    let maps = match wanted {
        Wanted::Everything => maps_with(root, "yarn."),
        Wanted::Scheduler => maps_with(root, SCHEDULER_PREFIX).into_iter().skip(reading.nth).take(1).collect(),
    };
    let Some(first) = maps.first() else { return Some((tape, KeysSyntax::JsonMap)) };
    out.site(first.site()).begin_map();
    for entry in maps.iter().flat_map(|map| map.children()) {
        out.key(entry.key()).copy(entry);
    }
    Some((out.finish(), KeysSyntax::JsonMap))
}

pub(super) fn find(text: &Text) -> Vec<Span> {
    let Some(tape) = json::read(&mut Reading::quiet(text)) else { return Vec::new() };
    maps_with(tape.root(), SCHEDULER_PREFIX).iter().map(|map| map.site().value).collect()
}

/// The maps that have a key with this prefix.
fn maps_with<'a>(node: Node<'a>, prefix: &str) -> Vec<Node<'a>> {
    if node.is(Tag::Map) && node.children().any(|entry| entry.key().starts_with(prefix)) {
        return vec![node];
    }
    // Ambari lists the keys that are final under this name, each with the value "true".
    let children = node.children().filter(|child| child.key() != "properties_attributes");
    children.flat_map(|child| maps_with(child, prefix)).collect()
}
