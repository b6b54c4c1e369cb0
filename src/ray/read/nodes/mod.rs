//! The nodes of a cluster, from what Ray prints of it or from the file that it is started with.

pub mod kuberay;
mod launcher;
pub mod status;

use super::draft::{Draft, copies};
use super::paste::Paste;
use super::{notices, sniffing};
use crate::report::wording::numeral;
use crate::support::{Scan, parse_decimal};
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::Span;

/// The length of a placement group's id, which ends the names of the resources that it reserves.
const GROUP_ID_LENGTH: usize = 36;

/// The nodes of a text that was given as nodes.
pub fn read(paste: &Paste, draft: &mut Draft) -> Option<Item> {
    if paste.status.is_some() || paste.cluster.is_some() {
        return described(paste, None, draft);
    }
    let text = draft.reading.text();
    let is_table = text.has("RESOURCES_TOTAL");
    if let Some(fault) = paste.fault.filter(|_| !is_table && sniffing::may_hold_request(text)) {
        return fault.report(draft.reading);
    }
    let Some(value) = paste.value.as_ref().filter(|value| {
        !is_table && (value.is_list() || value.is_unknown() || is_listing(value) || value.has("CPU GPU resources"))
    }) else {
        draft.refuse(
            if is_table { &notices::NODE_TABLE } else { &notices::NO_NODES },
            Span::new(0, text.len()),
            "",
            "",
        );
        return None;
    };
    let (mut nodes, span) = (Entries::default(), value.span());
    if value.has("CPU GPU") {
        // This is what `ray.cluster_resources()` gives.
        return Some(copies(&node(&reported(value.children(), span), "totals").map(span), 1.0, span));
    }
    if !is_listing(value) {
        return Some(value.clone());
    }
    for entry in if value.is_map() { std::slice::from_ref(value) } else { value.children() } {
        add_if_alive(entry, &mut nodes, draft);
    }
    draft.settle(nodes.list(span))
}

/// True for what `ray.nodes()` or `ray list nodes` gives, or one entry of that.
pub fn is_listing(value: &Item) -> bool {
    value.first_or_self().has("Resources resources_total NodeID node_id")
}

/// The nodes in a status or a manifest. A request goes with the cluster of its own document, if that has one.
pub fn described(paste: &Paste, own: Option<&Item>, draft: &mut Draft) -> Option<Item> {
    let Some(spec) = own.and_then(cluster).or(paste.cluster.as_ref()) else { return paste.status.clone() };
    let mut nodes = Entries::default();
    launcher::read(spec, &mut nodes, draft);
    kuberay::read(spec, &mut nodes, draft);
    draft.settle(nodes.list(spec.key_span()))
}

/// The part of a document that lists the groups of nodes.
pub fn cluster(document: &Item) -> Option<&Item> {
    if document.has("headGroupSpec workerGroupSpecs available_node_types") {
        return Some(document);
    }
    cluster(document.first_of("spec rayClusterSpec rayClusterConfig")?)
}

fn add_if_alive(entry: &Item, nodes: &mut Entries, draft: &mut Draft) {
    draft.known(Some(entry));
    if entry
        .first_of("Alive state")
        .is_some_and(|state| state.as_number() == Some(0.0) || state.as_str() == Some("DEAD"))
    {
        return;
    }
    let mut under = |keys| draft.known(entry.first_of(keys)).map_or(&[][..], Item::children);
    let mut node = node(&reported(under("Resources resources_total"), entry.span()), "all");
    node.put_some("name", entry.first_of("NodeManagerAddress node_ip").or(entry.first_of("NodeID node_id")));
    node.put("labels", &labels(under("Labels labels"), entry.span()));
    nodes.add(&node.map(entry.span()));
}

/// A node's resources, with sizes as numbers and without what placement groups have made of them.
fn reported(resources: &[Item], span: Span) -> Item {
    let mut kept = Entries::default();
    for entry in resources {
        if entry.key().after("_group_").is_none_or(|id| id.len() < GROUP_ID_LENGTH) {
            kept.put(entry.key(), &quantity(entry));
        }
    }
    kept.map(span)
}

fn node(resources: &Item, known: &str) -> Entries {
    let mut node = Entries::default();
    node.put("resources", resources);
    node.put_word("known", known);
    node
}

/// Labels with each value as text, though YAML reads `8` and `true` as something else.
fn labels(written: &[Item], span: Span) -> Item {
    let mut labels = Entries::default();
    for label in written {
        match *label.data() {
            Data::Bool(value) => labels.put_word(label.key(), if value { "true" } else { "false" }),
            Data::Integer(number) | Data::Float(number) => labels.put_word(label.key(), &numeral(number)),
            _ => labels.add(label),
        }
    }
    labels.map(span)
}

/// A number for a quantity that is written as text, rounded up. Anything else is left for the rules to report.
fn quantity(written: &Item) -> Item {
    let number = written.as_decimal().or_else(|| size(written.as_str()?));
    number.map_or(written.clone(), |number| Item::derived(number.ceil(), written.span()))
}

/// A number with a unit of Kubernetes (`500m`, `8Gi`, `40G`) or of Ray's own output (`3.88TiB`, `1.500 GiB`).
fn size(text: &str) -> Option<f64> {
    let (digits, unit) = text.span(|byte| byte.is_ascii_digit() || byte == b'.');
    let (number, unit) = (parse_decimal(digits)?, unit.trim_start());
    let power =
        |prefix: &u8| Some(b"KMGTPE".iter().position(|known| *known == prefix.to_ascii_uppercase())? as i32 + 1);
    Some(match unit.strip_suffix('B').unwrap_or(unit).as_bytes() {
        [] => number,
        [b'm'] => number / 1000.0,
        [prefix] => number * 1000f64.powi(power(prefix)?),
        [prefix, b'i'] => number * 1024f64.powi(power(prefix)?),
        _ => return None,
    })
}

/// A number of nodes that is written as `written`, so that a fix can raise it, and with it the `cap` on it.
fn adjustable(count: f64, written: Option<&Item>, cap: Option<&Item>, span: Span) -> Item {
    match written.filter(|written| written.as_number() == Some(count)) {
        Some(written) => written.entered(cap.map_or(Span::default(), Item::span), written.site().entry),
        None => Item::derived(count, span),
    }
}
