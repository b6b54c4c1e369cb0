use crate::report::Value;
use crate::syntax::{json, separated, xml};
use crate::tape::{Dialect, Node, Role, Span, Splice, Step, Tag};
use crate::yarn::model::rest::{rest_name, rest_value};
use crate::yarn::rest_text::is_xml;

/// Writes an edit of the record into a REST body, in the REST API's own names and in the body's syntax.
pub struct Rest;

impl Dialect for Rest {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        let (text, site) = (node.body(), node.site());
        let syntax: &dyn Dialect = if is_xml(text) { &xml::Xml } else { &json::Json };
        let is_absent = site.role == Some(Role::Absent);
        match step {
            _ if site.computed || node.parent().is_none() => None,
            Step::Set(_, value) => {
                let value = rest_value(node.key(), value);
                let entry = || entry(text, rest_name(node.key()), &value);
                if is_absent {
                    add_after(text, site.key, &entry()?)
                } else if site.role == Some(Role::Misspelt) {
                    Some(vec![Splice::new(site.entry, entry()?)])
                } else {
                    syntax.splices(Step::Set(node, &value))
                }
            }
            Step::Remove(_) if is_absent => Some(Vec::new()),
            Step::Remove(_) | Step::Move(..) => syntax.splices(step),
            Step::Insert(_, index, value) if is_xml(text) || is_json_list(node) => {
                syntax.splices(Step::Insert(node, index, &rest_value("", value)))
            }
            Step::Insert(..) | Step::Add(..) | Step::Rename(..) => None,
        }
    }
}

/// A lone stage may be written with no brackets round it.
fn is_json_list(node: Node) -> bool {
    node.is(Tag::List) && node.site().value.of(node.body()).starts_with('[')
}

fn entry(text: &str, key: &str, value: &Value) -> Option<String> {
    if is_xml(text) { xml::element(key, value) } else { Some(format!("{}: {}", json::quote(key), json::inline(value))) }
}

fn add_after(text: &str, neighbour: Span, entry: &str) -> Option<Vec<Splice>> {
    if neighbour.is_empty() {
        return None;
    }
    Some(if is_xml(text) {
        vec![xml::insert_after(text, neighbour, entry)]
    } else {
        separated::append(text, neighbour, Some(neighbour), entry)
    })
}
