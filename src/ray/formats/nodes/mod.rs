//! The nodes of a cluster, from what Ray prints of it or from the file that it is started with.

pub mod kuberay;
mod launcher;
pub mod status;

use super::logs::after;
use super::paste::Paste;
use crate::support::parse_decimal;
use crate::syntax::tree::{Entries, Item};
use crate::syntax::{Reading, Site, Span};

/// The length of a placement group's id, which ends the names of the resources that it reserves.
const GROUP_ID_LENGTH: usize = 36;

/// The nodes of a text that was given as nodes.
pub fn read(paste: &Paste, reading: &mut Reading) -> Option<Item> {
    if is_described(paste) {
        return described(paste, reading);
    }
    let text = reading.text();
    if after(text, "NODE_ID").and(after(text, "RESOURCES_TOTAL")).is_some() {
        let help = "Paste the output of ray list nodes --format yaml instead.";
        return reading.unreadable(Span::new(0, text.len()), "This table wraps its cells, so it cannot be read.", help);
    }
    let Some(value) = paste.value(reading).ok()?.filter(|value| value.shape().is_some() || value.is_unknown()) else {
        let help = "Paste the output of ray.nodes(), ray list nodes --format yaml or ray status -v, or a KubeRay or launcher file.";
        return reading.unreadable(Span::new(0, text.len()), "This text describes no nodes.", help);
    };
    if is_listing(&value) {
        let nodes = if value.is_map() { std::slice::from_ref(&value) } else { value.children() };
        return Some(Item::list(nodes.iter().filter_map(live_node).collect(), value.span()));
    }
    if value.has("CPU GPU") {
        // This is what `ray.cluster_resources()` gives.
        return Some(Item::list(vec![node(reported(&value), "totals").at(Site::derived(value.span()))], value.span()));
    }
    Some(value)
}

/// True for what `ray.nodes()` or `ray list nodes` gives, or one entry of that.
pub fn is_listing(value: &Item) -> bool {
    value
        .children()
        .first()
        .filter(|_| value.is_list())
        .unwrap_or(value)
        .has("Resources resources_total NodeID node_id")
}

fn is_described(paste: &Paste) -> bool {
    paste.status.is_some() || paste.documents.iter().any(|document| cluster(document).is_some())
}

/// The nodes in a status or a manifest, which may hold requests as well.
pub fn described(paste: &Paste, reading: &mut Reading) -> Option<Item> {
    // A request goes with the cluster of its own document, if that has one.
    let request = paste.requests.iter().filter(|request| request.kind == reading.kind()).nth(reading.nth);
    let own = request.and_then(|request| paste.documents.get(paste.document_at(request.span)?));
    match own.into_iter().chain(&paste.documents).find_map(cluster) {
        Some(spec) if spec.get("available_node_types").is_some() => launcher::read(spec, reading).ok(),
        Some(spec) => kuberay::read(spec, reading).ok(),
        None => paste.status.clone(),
    }
}

/// The part of a document that lists the groups of nodes.
fn cluster(document: &Item) -> Option<&Item> {
    if document.has("headGroupSpec workerGroupSpecs available_node_types") {
        return Some(document);
    }
    cluster(document.first_of("spec rayClusterSpec rayClusterConfig")?)
}

/// An entry of `ray.nodes()` or `ray list nodes`, unless it is dead.
fn live_node(entry: &Item) -> Option<Item> {
    if entry
        .first_of("Alive state")
        .is_some_and(|state| state.as_number() == Some(0.0) || state.as_str() == Some("DEAD"))
    {
        return None;
    }
    let resources = entry.first_of("Resources resources_total").map(reported);
    let mut node = node(resources.unwrap_or_else(|| Item::map(Vec::new(), entry.span())), "all");
    node.put_some("name", entry.first_of("NodeManagerAddress node_ip").or(entry.first_of("NodeID node_id")));
    node.put_some("labels", entry.first_of("Labels labels").map(labels).as_ref());
    Some(node.at(Site::derived(entry.span())))
}

/// A node's resources, with sizes as numbers and without what placement groups have made of them.
fn reported(resources: &Item) -> Item {
    let mut kept = Entries::default();
    for entry in resources.children() {
        let id = after(entry.key(), "_group_").and_then(|rest| rest.rsplit('_').next());
        if id.is_none_or(|id| id.len() != GROUP_ID_LENGTH) {
            kept.put(entry.key(), &quantity(entry));
        }
    }
    if resources.is_map() { kept.at(Site::derived(resources.span())) } else { resources.clone() }
}

fn node(resources: Item, known: &str) -> Entries {
    let mut node = Entries::default();
    node.put("resources", &resources);
    node.put_word("known", known);
    node
}

/// Labels with each value as text, though YAML reads `8` and `true` as something else.
fn labels(written: &Item) -> Item {
    let mut labels = Entries::default();
    for label in written.children() {
        let text = match label.data() {
            crate::syntax::tree::Data::Bool(value) => Some(if *value { "true" } else { "false" }.into()),
            _ => label.as_number().map(crate::report::wording::numeral),
        };
        labels.put(label.key(), &text.map_or(label.clone(), |text| Item::word(&text).at(label.site())));
    }
    labels.at(Site::derived(written.span()))
}

/// A number for a quantity that is written as text, rounded up. Anything else is left for the rules to report.
fn quantity(written: &Item) -> Item {
    let number = written.as_str().and_then(size).or(written.as_number());
    number.map_or(written.clone(), |number| Item::derived(number.ceil(), written.span()))
}

/// A number with a unit of Kubernetes (`500m`, `8Gi`, `40G`) or of Ray's own output (`3.88TiB`, `1.500 GiB`).
fn size(text: &str) -> Option<f64> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = text.get(digits.len()..)?;
    let number = parse_decimal(digits.trim())?;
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
