//! What `ray.nodes()`, `ray list nodes` and `ray.cluster_resources()` give.

use super::{labels, node, quantity};
use crate::ray::read::draft::{Draft, copies};
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item};
use crate::tape::{SYNTAX, Span};

/// The length of a placement group's id, which ends the names of the resources that it reserves.
const GROUP_ID_LENGTH: usize = 36;

/// True for a listing of nodes, or one entry of that.
pub fn is_listing(value: &Item) -> bool {
    value.first_or_self().has_any(&["Resources", "resources_total", "NodeID", "node_id"])
}

/// True for the table that `ray list nodes` prints by default.
pub fn is_table(text: &str) -> bool {
    text.contains("RESOURCES_TOTAL")
}

/// The nodes in the value that a text comes to. A list in our own shape is left as it is.
pub fn read(value: Option<&Item>, draft: &mut Draft) -> Option<Item> {
    let text = draft.reading.text();
    let describes_nodes = |value: &&Item| {
        value.is_list() || value.is_unknown() || is_listing(value) || value.has_any(&["CPU", "GPU", "resources"])
    };
    let Some(value) = value.filter(describes_nodes).filter(|_| !is_table(text)) else {
        let message = if is_table(text) {
            "This table wraps its cells, so it cannot be read."
        } else {
            "This text describes no nodes."
        };
        let help = "Paste the output of ray.nodes(), ray list nodes --format yaml or ray status -v, or a KubeRay or launcher file.";
        draft.refuse(Span::new(0, text.len()), SYNTAX.problem(Effect::Rejects, message, help));
        return None;
    };
    let span = value.span();
    if value.has_any(&["CPU", "GPU"]) {
        return Some(copies(&node(&resources(value.children(), span), "totals").map(span), 1, span));
    }
    if !is_listing(value) {
        return Some(value.clone());
    }
    let entries = if value.is_map() { std::slice::from_ref(value) } else { value.children() };
    let nodes = Entries(entries.iter().filter_map(|entry| live_node(entry, draft)).collect());
    draft.settle(nodes.list(span))
}

fn live_node(entry: &Item, draft: &mut Draft) -> Option<Item> {
    let state = draft.known(Some(entry))?.first_among(&["Alive", "state"]);
    if state.is_some_and(|state| state.as_number() == Some(0.0) || state.as_str() == Some("DEAD")) {
        return None;
    }
    let mut under = |keys: &[&str]| draft.known(entry.first_among(keys)).map_or(&[][..], Item::children);
    let mut node = node(&resources(under(&["Resources", "resources_total"]), entry.span()), "all");
    let address = entry.first_among(&["NodeManagerAddress", "node_ip"]);
    node.put_some("name", address.or(entry.first_among(&["NodeID", "node_id"])));
    node.put("labels", &labels(under(&["Labels", "labels"]), entry.span()));
    Some(node.map(entry.span()))
}

/// A node's resources, with sizes as numbers and without what placement groups have made of them.
fn resources(listed: &[Item], span: Span) -> Item {
    let is_own = |entry: &&Item| entry.key().split_once("_group_").is_none_or(|(_, id)| id.len() < GROUP_ID_LENGTH);
    Entries(listed.iter().filter(is_own).map(quantity).collect()).map(span)
}
