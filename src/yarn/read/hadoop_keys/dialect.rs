//! Sets, adds, renames and removes a key in each of the texts that hold them.

use crate::report::Value;
use crate::syntax::json::{self, Json};
use crate::syntax::properties::{Properties, nearest_key, scalar};
use crate::syntax::separated;
use crate::syntax::xml::{Xml, escape, in_attribute, insert_after, insert_into};
use crate::syntax::yaml::Yaml;
use crate::tape::splice::{indentation, line_end};
use crate::tape::{Dialect, Node, Splice, Step};
use crate::yarn::print::hadoop_keys::property;
use crate::yarn::settings::families::family;

#[derive(Clone, Copy)]
pub(super) enum KeysSyntax {
    Xml,
    Lines,
    /// Lines whose keys are spelt as variables.
    Environment,
    JsonMap,
    /// A list of `{ name, value }`.
    JsonList,
    /// Keys that are spread over several maps, or carry the name of their file.
    NestedJson,
    /// Scalars, and XML in blocks.
    Yaml,
}

impl Dialect for KeysSyntax {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        if let Step::Add(map, key, value) = step {
            return self.add(map, key, value);
        } else if node.parent().is_none() || node.site().computed {
            return None;
        }
        match (self, step) {
            (Self::Xml, Step::Rename(_, key)) => Some(vec![Splice::new(node.site().key, in_attribute(&escape(key)))]),
            (Self::Xml, Step::Set(_, value)) => scalar(value).and_then(|_| Xml.splices(step)),
            (Self::Xml, _) => Xml.splices(step),
            (Self::Yaml, Step::Set(_, value)) if !fits_in_block(&scalar(value)?) => None,
            (Self::Yaml, _) if is_xml(node) => Self::Xml.splices(step),
            (Self::Yaml, Step::Set(..)) => Yaml.splices(step),
            (Self::Yaml, _) | (Self::Environment | Self::NestedJson, Step::Rename(..)) => None,
            (Self::Lines | Self::Environment, _) => Properties.splices(step),
            (Self::JsonMap | Self::JsonList | Self::NestedJson, _) => Json.splices(step),
        }
    }
}

impl KeysSyntax {
    fn add(self, map: Node, key: &str, value: &Value) -> Option<Vec<Splice>> {
        // Where a text holds several files, a new key goes only beside one of its own file.
        let kin = || nearest_key(map, key).filter(|near| family(near.key()) == family(key) && !near.site().computed);
        let entry = match self {
            Self::Lines => return Properties.splices(Step::Add(map, key, value)),
            Self::Environment => return None,
            // A lone property is the root, which can have no neighbour.
            Self::Xml if map.children().any(|key| key.site().entry == map.site().entry) => return None,
            Self::Yaml if !kin().is_some_and(is_xml) || !fits_in_block(&(scalar(value)? + key)) => return None,
            Self::Xml | Self::Yaml => return Some(vec![add_property(map, key, &scalar(value)?)]),
            Self::JsonList => json::inline(&Value::map([("name", key.into()), ("value", value.clone())])),
            Self::JsonMap => format!("{}: {}", json::quote(key), json::inline(value)),
            Self::NestedJson => {
                let near = kin().filter(|near| near.site().entry.start == near.site().key.start)?;
                let file = near.site().key.of(map.body()).trim_matches('"').strip_suffix(near.key())?;
                format!("{}: {}", json::quote(&[file, key].concat()), json::inline(value))
            }
        };
        let brackets = map.site().value;
        let near = nearest_key(map, key).map(|near| near.site().entry);
        (near != Some(brackets)).then(|| separated::append(map.body(), brackets, near, &entry))
    }
}

fn is_xml(node: Node) -> bool {
    node.site().entry.of(node.body()).starts_with('<')
}

/// A line of its own would need the block's indentation.
fn fits_in_block(text: &str) -> bool {
    !text.contains('\n')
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
