//! Turns groups and nodes into a [`Model`].

use super::model::{Amount, Job, Model, NodeType, Shape, mix};
use super::proof::places;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::quantity::{is_device, to_amount};
use crate::ray::{Bundle, Labels, PlacementGroupCreationOptions, Strategy};
use crate::support::{Interner, sort_by, sorted_indexes};
use std::cmp::Ordering;
use std::fmt::Write;

/// Stands for a quantity that is not known, when assuming the best. It is the most that a node may declare.
pub const PLENTY: Amount = 1_000_000_000_000_000_000;
/// Ray's sort keeps equal bundles in their written order up to this many.
const STABLE_UP_TO: usize = 16;
const SHAPES_TRIED: usize = 32;

/// Something that the groups depend on and that a node group does not tell.
pub struct Gap {
    pub entry: usize,
    pub name: String,
}

#[derive(Default)]
pub struct Modeller<'a> {
    pub model: Model,
    /// Where each column comes when Ray compares two bundles.
    priorities: Vec<(u8, i64)>,
    shape_keys: Interner,
    selector_keys: Interner,
    /// Each selector, as the label requirements that must all hold.
    pub selectors: Vec<Vec<(&'a str, &'a str)>>,
    topologies: Interner,
    /// Scratch space, kept so that a long list of groups costs no more than its length.
    key: String,
    sums: Vec<Amount>,
}

/// The id that Ray's Linux builds give a custom resource: MurmurHash64A of its name, with libstdc++'s seed.
fn custom_id(name: &str) -> i64 {
    const FACTOR: u64 = 0xc6a4_a793_5bd1_e995;
    let fold = |bits: u64| bits ^ bits >> 47;
    let mut hash = 0xc70f_6907 ^ (name.len() as u64).wrapping_mul(FACTOR);
    for chunk in name.as_bytes().chunks(8) {
        let word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let word = if chunk.len() == 8 { fold(word.wrapping_mul(FACTOR)).wrapping_mul(FACTOR) } else { word };
        hash = (hash ^ word).wrapping_mul(FACTOR);
    }
    fold(fold(hash).wrapping_mul(FACTOR)) as i64
}

fn priority(name: &str) -> (u8, i64) {
    match name {
        "GPU" => (0, 0),
        "object_store_memory" => (2, 0),
        "memory" => (3, 0),
        "CPU" => (4, 0),
        _ => (1, custom_id(name)),
    }
}

impl<'a> Modeller<'a> {
    pub fn new() -> Box<Self> {
        let mut modeller = Box::<Self>::default();
        modeller.selector(vec![]);
        modeller
    }

    pub fn add_group(&mut self, group: &'a PlacementGroupCreationOptions) {
        let mut bundles = Vec::with_capacity(group.bundles().len());
        let mut previous: Option<(&Bundle, Option<&Labels>, usize)> = None;
        for (index, bundle) in group.bundles().iter().enumerate() {
            let labels = group.bundle_label_selector().get(index);
            let shape = match previous {
                Some((same, same_labels, shape)) if same == bundle && same_labels == labels => shape,
                _ => self.bundle_shape(bundle, labels),
            };
            previous = Some((bundle, labels, shape));
            bundles.push(shape);
        }
        // Past that size equal bundles come in no set order, so like ones may as well be kept together.
        let by_shape = bundles.len() > STABLE_UP_TO;
        let order = sorted_indexes(bundles.len(), &|a, b| match (bundles[a], bundles[b]) {
            (a, b) if a == b => Ordering::Equal,
            (a, b) => self.compare(a, b).then(if by_shape { a.cmp(&b) } else { Ordering::Equal }),
        });
        let (turns, order_matters) = self.turns(&bundles);
        let topology = group.topology_label().map(|label| self.topologies.intern(label));
        let mut job = Job { strategy: group.strategy(), topology, bundles, order, sum: 0, turns, order_matters };
        job.sum = self.sum(&job);
        self.model.jobs.push(job);
    }

    /// The cells that each node group adds to the model.
    pub fn width(&self) -> usize {
        self.model.devices.len() + self.selectors.iter().map(Vec::len).sum::<usize>() + self.topologies.len() + 1
    }

    /// Sets the node types, assuming the best or the worst of what they do not tell. Returns the first such gap.
    pub fn set_nodes(&mut self, nodes: &[NodeGroup], hopeful: bool) -> Option<Gap> {
        let mut first_gap = None;
        let mut values = Interner::default();
        self.model.types.clear();
        for (entry, node) in nodes.iter().enumerate() {
            let mut own_gap = None;
            let mut gap = |name: &str| {
                own_gap.get_or_insert_with(|| Gap { entry, name: name.to_owned() });
                hopeful
            };
            let mut node_type =
                NodeType { count: node.count, total: vec![], free: vec![], matches: vec![], domains: vec![] };
            for name in self.model.columns.iter() {
                let total = node.total(name).unwrap_or_else(|| if gap(name) { PLENTY } else { 0 });
                node_type.total.push(total);
                node_type.free.push((total - node.used.amount(name)).max(0));
            }
            for selector in &self.selectors {
                let meets = |&(key, wanted): &(&str, &str)| node.meets(key, wanted).unwrap_or_else(|| gap(key));
                node_type.matches.push(selector.iter().all(meets));
            }
            for key in self.topologies.iter() {
                let value = node.label(key).unwrap_or_else(|| gap(key).then_some("?"));
                node_type.domains.push(value.filter(|value| !value.is_empty()).map(|value| values.intern(value)));
            }
            // At its best, a node that still holds no bundle decides nothing.
            let mut shapes = self.model.shapes.iter().take(SHAPES_TRIED);
            if first_gap.is_none() && node.count > 0 {
                first_gap =
                    own_gap.filter(|_| !hopeful || shapes.any(|shape| places(&self.model, &node_type, shape) > 0));
            }
            self.model.types.push(node_type);
        }
        self.model.domains = values.len();
        // A node whose domain is not known could join any other, so the best case is one domain for all.
        if values.get("?").is_some() {
            for node_type in &mut self.model.types {
                node_type.domains.iter_mut().for_each(|domain| *domain = domain.and(Some(0)));
            }
        }
        first_gap
    }

    fn bundle_shape(&mut self, bundle: &Bundle, labels: Option<&'a Labels>) -> usize {
        let mut asks = vec![];
        for (name, quantity) in bundle.iter() {
            if to_amount(quantity) <= 0 {
                continue;
            }
            let column = self.model.columns.intern(name);
            if column == self.priorities.len() {
                self.priorities.push(priority(name));
                self.model.devices.push(is_device(name));
            }
            asks.push((column, to_amount(quantity)));
        }
        let selector = labels.map_or(0, |labels| self.selector(labels.iter().collect()));
        self.shape(Shape { asks, selector, is_sum: false })
    }

    fn sum(&mut self, job: &Job) -> usize {
        let (sums, mut asks, mut requirements) = (&mut self.sums, vec![], vec![]);
        sums.resize(self.priorities.len(), 0);
        for run in job.runs() {
            let shape = &self.model.shapes[job.bundles[run[0]]];
            for &(column, ask) in &shape.asks {
                if sums[column] == 0 {
                    asks.push((column, 0));
                }
                sums[column] = ask.saturating_mul(run.len() as Amount).saturating_add(sums[column]);
            }
            if job.strategy == Strategy::StrictPack {
                requirements.extend_from_slice(&self.selectors[shape.selector]);
            }
        }
        asks.iter_mut().for_each(|ask| ask.1 = std::mem::take(&mut sums[ask.0]));
        let selector = self.selector(requirements);
        self.shape(Shape { asks, selector, is_sum: true })
    }

    fn turns(&self, bundles: &[usize]) -> (Vec<Option<usize>>, bool) {
        let (mut turns, mut turn, mut last) = (vec![None; bundles.len()], 0, None);
        for (slot, &shape) in turns.iter_mut().zip(bundles) {
            let mut fractions = None;
            for &(column, ask) in &self.model.shapes[shape].asks {
                if self.model.is_fraction((column, ask)) {
                    fractions = Some(mix(mix(fractions.unwrap_or(0) ^ column as u64) ^ ask as u64));
                }
            }
            if fractions.is_some() {
                turn += usize::from(last.is_some() && last != fractions);
                (*slot, last) = (Some(turn), fractions);
            }
        }
        (turns, turn > 0)
    }

    fn shape(&mut self, mut shape: Shape) -> usize {
        sort_by(&mut shape.asks, |a, b| self.priorities[a.0].cmp(&self.priorities[b.0]));
        self.key.clear();
        _ = write!(self.key, "{} {}", shape.selector, usize::from(shape.is_sum));
        for (column, ask) in &shape.asks {
            _ = write!(self.key, " {column} {ask}");
        }
        let index = self.shape_keys.intern(&self.key);
        if index == self.model.shapes.len() {
            self.model.shapes.push(shape);
        }
        index
    }

    fn selector(&mut self, requirements: Vec<(&'a str, &'a str)>) -> usize {
        self.key.clear();
        for (key, value) in &requirements {
            _ = write!(self.key, "{key}={value};");
        }
        let index = self.selector_keys.intern(&self.key);
        if index == self.selectors.len() {
            self.selectors.push(requirements);
        }
        index
    }

    /// Larger shapes come first.
    fn compare(&self, a: usize, b: usize) -> Ordering {
        let (a, b) = (&self.model.shapes[a].asks, &self.model.shapes[b].asks);
        for (a, b) in a.iter().zip(b) {
            if a != b {
                return self.priorities[a.0].cmp(&self.priorities[b.0]).then(b.1.cmp(&a.1));
            }
        }
        b.len().cmp(&a.len())
    }
}
