//! Sets, adds, renames and removes a key in each of the texts that hold them.

use crate::report::Value;
use crate::syntax::json::{self, Json};
use crate::syntax::properties::{Properties, nearest_key, scalar};
use crate::syntax::separated;
use crate::syntax::xml::{Xml, escape, in_attribute, insert_after, insert_into};
use crate::tape::splice::{indentation, line_end};
use crate::tape::{Dialect, Node, Splice, Step};
use crate::yarn::print::hadoop_keys::property;

#[derive(Clone, Copy)]
pub(super) enum KeysSyntax {
    Xml,
    Lines,
    JsonMap,
    JsonList,
}

impl Dialect for KeysSyntax {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        match (self, step) {
            (Self::Lines, _) => Properties.splices(step),
            // A lone property is the root, which can have no neighbour.
            (Self::Xml, Step::Add(map, ..)) if map.children().any(|key| key.site().entry == map.site().entry) => None,
            (Self::Xml, Step::Add(map, key, value)) => Some(vec![add_property(map, key, &scalar(value)?)]),
            (_, Step::Add(map, key, value)) => {
                let entry = match self {
                    Self::JsonList => json::inline(&Value::map([("name", key.into()), ("value", value.clone())])),
                    _ => [&json::quote(key), ": ", &json::inline(value)].concat(),
                };
                let (text, brackets) = (map.body(), map.site().value);
                let near = nearest_key(map, key).map(|near| near.site().entry);
                (near != Some(brackets)).then(|| separated::append(text, brackets, near, &entry))
            }
            _ if step.node().parent().is_none() => None,
            (Self::Xml, Step::Rename(node, key)) => {
                Some(vec![Splice::new(node.site().key, in_attribute(&escape(key)))])
            }
            (Self::Xml, Step::Set(_, value)) => scalar(value).and_then(|_| Xml.splices(step)),
            (Self::Xml, _) => Xml.splices(step),
            _ => Json.splices(step),
        }
    }
}

/// A new property, after its nearest kin and laid out as that one is.
fn add_property(map: Node, key: &str, value: &str) -> Splice {
    let text = map.body();
    let Some(near) = nearest_key(map, key).map(Node::site).filter(|near| !near.entry.is_empty()) else {
        return insert_into(text, map.site(), &property(key, value, "", ""));
    };
    let margin = |offset: Option<u32>| Some([line_end(text), indentation(text, offset? as usize)?].concat());
    let inner = margin(near.key.start.checked_sub("<name>".len() as u32));
    let (inner, outer) = inner.zip(margin(Some(near.entry.start))).unwrap_or_default();
    insert_after(text, near.entry, &property(key, value, &inner, &outer))
}
