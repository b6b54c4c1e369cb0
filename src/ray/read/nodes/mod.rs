//! The nodes of a cluster, from what Ray prints of it or from the file that it is started with.

mod helm;
pub mod kuberay;
mod launcher;
pub mod listing;
pub mod pod;
pub mod scaling;
pub mod status;

use super::draft::Draft;
use super::lines::split_while;
use crate::report::wording::Numeral;
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::{Site, Span};
use scaling::Scaling;

#[derive(Default)]
pub struct Nodes {
    /// In the shape of the context's `nodes`, unless there are none or they are refused.
    pub list: Option<Item>,
    /// One for each entry of a manifest's list.
    pub scalings: Vec<Scaling>,
}

/// The nodes of a manifest while they are read.
#[derive(Default)]
struct Groups {
    entries: Entries,
    scalings: Vec<Scaling>,
}

impl Groups {
    fn add(&mut self, mut node: Entries, count: u64, min_count: Option<u64>, scaling: Scaling, span: Span) {
        // It is not marked as computed, since its scaling knows how to change it.
        node.put("count", &Data::Integer(count as f64).at(Site { value: span, ..Site::default() }));
        if let Some(min_count) = min_count {
            node.put_number("minCount", min_count as f64, span);
        }
        self.entries.add(&node.map(span));
        self.scalings.push(scaling);
    }
}

/// The part of a document that lists the groups of nodes.
pub fn cluster(document: &Item) -> Option<&Item> {
    if document.has_any(&["headGroupSpec", "workerGroupSpecs", "available_node_types"]) {
        return Some(document);
    }
    match document.first_among(&["spec", "jobTemplate", "rayClusterSpec", "rayClusterConfig"]) {
        Some(inner) => cluster(inner),
        None => helm::values(document),
    }
}

/// The nodes of a manifest's cluster, or else of a status.
pub fn described(cluster: Option<&Item>, status: Option<&Item>, draft: &mut Draft) -> Nodes {
    let Some(spec) = cluster else { return Nodes { list: status.cloned(), scalings: Vec::new() } };
    let groups = if spec.has_any(&["available_node_types"]) {
        launcher::read(spec, draft)
    } else if spec.has_any(&["headGroupSpec", "workerGroupSpecs"]) {
        kuberay::read(spec, draft)
    } else {
        kuberay::read(&helm::cluster_spec(spec), draft)
    };
    Nodes { list: draft.settle(groups.entries.list(spec.key_span())), scalings: groups.scalings }
}

fn node(resources: &Item, known: &str) -> Entries {
    let mut node = Entries::default();
    node.put("resources", resources);
    node.put_word("known", known);
    node
}

/// Labels with each value as text, though YAML reads `8` and `true` as something else.
fn labels(written: &[Item], span: Span) -> Item {
    let as_text = |label: &Item| match *label.data() {
        Data::Bool(value) => Item::word(&value.to_string()).named(label.key()),
        Data::Integer(number) | Data::Float(number) => Item::word(&Numeral(number).to_string()).named(label.key()),
        _ => label.clone(),
    };
    Entries(written.iter().map(as_text).collect()).map(span)
}

/// A number for a quantity that is written as text, rounded up. Anything else is left for the rules to report.
fn quantity(written: &Item) -> Item {
    let number = written.as_decimal().or_else(|| size(written.as_str()?));
    number.map_or(written.clone(), |number| Item::derived(number.ceil(), written.span()).named(written.key()))
}

/// A number with a unit of Kubernetes (`500m`, `8Gi`, `40G`) or of Ray's own output (`3.88TiB`, `1.500 GiB`).
fn size(text: &str) -> Option<f64> {
    let (digits, unit) = split_while(text, |letter| letter.is_ascii_digit() || letter == '.');
    let (number, unit): (f64, _) = (digits.parse().ok()?, unit.trim_start());
    let power = |prefix: &u8| {
        (1..).zip(b"KMGTPE").find(|(_, known)| prefix.eq_ignore_ascii_case(known)).map(|(power, _)| power)
    };
    Some(match unit.strip_suffix('B').unwrap_or(unit).as_bytes() {
        [] => number,
        [b'm'] => number / 1000.0,
        [prefix] => number * 1000f64.powi(power(prefix)?),
        [prefix, b'i'] => number * 1024f64.powi(power(prefix)?),
        _ => return None,
    })
}
