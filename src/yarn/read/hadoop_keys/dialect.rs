//! Sets, adds, renames and removes a key in each of the texts that hold them.

use super::environment::respelt;
use super::neighbours::{Neighbour, Neighbours};
use crate::report::Value;
use crate::syntax::json::{self, Json};
use crate::syntax::properties::{self, Properties, scalar};
use crate::syntax::separated;
use crate::syntax::xml::{Xml, escape, in_attribute, insert_after, insert_into};
use crate::syntax::yaml::Yaml;
use crate::tape::splice::{indentation, line_end};
use crate::tape::{Dialect, Node, Site, Span, Splice, Step};
use crate::yarn::print::hadoop_keys::property;
use crate::yarn::settings::families::family;
use std::cell::OnceCell;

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

/// Edits one map of keys.
pub(super) struct KeysDialect {
    syntax: KeysSyntax,
    neighbours: OnceCell<Neighbours>,
}

impl KeysDialect {
    pub fn new(syntax: KeysSyntax) -> Self {
        Self { syntax, neighbours: OnceCell::new() }
    }
}

impl Dialect for KeysDialect {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let Step::Add(map, key, value) = step else { return self.syntax.change(step) };
        // A key whose value is a list or a map is refused, so nothing is added within one.
        let keys = Some(map).filter(|map| map.parent().is_none())?;
        self.syntax.add(keys, key, value, self.neighbours.get_or_init(|| Neighbours::new(keys)).nearest(key))
    }
}

impl KeysSyntax {
    fn change(self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        if node.parent().is_none() || node.site().computed {
            return None;
        }
        match (self, step) {
            (Self::Xml, Step::Rename(_, key)) => Some(vec![Splice::new(node.site().key, in_attribute(&escape(key)))]),
            (Self::Xml, Step::Set(_, value)) => scalar(value).and_then(|_| Xml.splices(step)),
            (Self::Xml, _) => Xml.splices(step),
            (Self::Yaml, Step::Set(_, value)) if !fits_in_block(&scalar(value)?) => None,
            (Self::Yaml, _) if is_xml(node.site(), node.body()) => Self::Xml.change(step),
            (Self::Yaml, Step::Set(..)) => Yaml.splices(step),
            (Self::Yaml | Self::Environment | Self::NestedJson, Step::Rename(_, key)) => {
                // An alias may stand for the same keys elsewhere.
                let span = Some(node.site()).filter(|site| !site.used_elsewhere)?.key;
                Some(vec![Splice::new(span, respelt(span.of(node.body()), node.key(), key)?)])
            }
            (Self::Yaml, _) => None,
            (Self::Lines | Self::Environment, _) => Properties.splices(step),
            (Self::JsonMap | Self::JsonList | Self::NestedJson, _) => Json.splices(step),
        }
    }

    fn add(self, map: Node, key: &str, value: &Value, near: Option<&Neighbour>) -> Option<Vec<Splice>> {
        let (text, site) = (map.body(), near.map(|near| near.site));
        // Where a text holds several files, a new key goes only beside one of its own file.
        let kin = || near.filter(|near| family(&near.key) == family(key) && !near.site.computed);
        let spelt_like = |near: &Neighbour| respelt(near.site.key.of(text), &near.key, key);
        let entry = match self {
            Self::Lines => return Some(vec![add_line(text, site, &properties::line(key, &scalar(value)?))]),
            Self::Environment => {
                let line = spelt_like(kin()?)? + &properties::line("", &scalar(value)?);
                return Some(vec![add_line(text, site, &line)]);
            }
            // A lone property is the root, which can have no neighbour.
            Self::Xml if site.is_some_and(|near| near.entry == map.site().entry) => return None,
            Self::Yaml if !is_xml(kin()?.site, text) || !fits_in_block(&(scalar(value)? + key)) => return None,
            Self::Xml | Self::Yaml => return Some(vec![add_property(map, site, key, &scalar(value)?)]),
            Self::JsonList => json::inline(&Value::map([("name", key.into()), ("value", value.clone())])),
            Self::JsonMap => format!("{}: {}", json::quote(key), json::inline(value)),
            Self::NestedJson => {
                let near = kin().filter(|near| near.site.entry.start == near.site.key.start)?;
                format!("{}: {}", spelt_like(near)?, json::inline(value))
            }
        };
        let (brackets, near) = (map.site().value, site.map(|near| near.entry));
        (near != Some(brackets)).then(|| separated::append(text, brackets, near, &entry))
    }
}

fn is_xml(site: Site, text: &str) -> bool {
    site.entry.of(text).starts_with('<')
}

/// A line of its own would need the block's indentation.
fn fits_in_block(text: &str) -> bool {
    !text.contains('\n')
}

fn add_line(text: &str, near: Option<Site>, line: &str) -> Splice {
    let Some(near) = near else { return Splice::new(Span::at(0), [line, line_end(text)].concat()) };
    // The line end is taken from the line before, since the file's first may list thousands of queues.
    let around =
        text.get((near.entry.start as usize).saturating_sub("\r\n".len())..).filter(|rest| rest.contains('\n'));
    Splice::new(Span::at(near.entry.end as usize), [line_end(around.unwrap_or(text)), line].concat())
}

/// A new property, after its neighbour and laid out as that one is.
fn add_property(map: Node, near: Option<Site>, key: &str, value: &str) -> Splice {
    let text = map.body();
    let Some(near) = near.filter(|near| !near.entry.is_empty()) else {
        return insert_into(text, map.site(), &property(key, value, "", ""));
    };
    let margin = |offset: u32| indentation(text, offset as usize).map(|blanks| [line_end(text), blanks].concat());
    let inner = near.key.start.checked_sub("<name>".len() as u32).and_then(margin);
    let (inner, outer) = inner.zip(margin(near.entry.start)).unwrap_or_default();
    insert_after(text, near.entry, &property(key, value, &inner, &outer))
}
