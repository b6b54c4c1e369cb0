//! Turns groups and nodes into a [`Model`].

use super::model::{GroupSpec, Model, NodeType, STABLE_UP_TO, Shape};
use super::order::{Priority, first_difference};
use super::rules::PLACEMENT_UNDECIDED;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions;
use crate::ray::model::labels::Labels;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::quantity::{Amount, amount, is_device};
use crate::ray::model::strategy::Strategy;
use crate::report::wording::Named;
use crate::report::{Effect, Problem};
use indexmap::{IndexMap, IndexSet};
use std::cmp::Ordering;

/// Stands for a quantity that is not known, when assuming the best. It is the most that a node may declare.
pub const PLENTY: Amount = 1_000_000_000_000_000_000;
const SHAPES_TRIED: usize = 32;

/// A resource or label that the groups depend on, and that an entry of the nodes does not tell.
#[derive(Clone)]
pub struct Gap {
    pub entry: usize,
    pub name: String,
}

impl Gap {
    pub fn problem(&self, nodes: &[NodeGroup]) -> Problem {
        let (name, node) = (Named(&self.name), nodes[self.entry].title(self.entry));
        PLACEMENT_UNDECIDED.problem(
            Effect::Unknown,
            format!("Whether this fits depends on {name}, which is not given for {node}."),
            "Add it there, or paste the output of `ray status -v` or of `ray.nodes()` as the nodes.",
        )
    }
}

/// The label requirements that must all hold, each as its key and the value wanted.
type Selector<'a> = Vec<(&'a str, &'a str)>;

pub struct ModelBuilder<'a> {
    pub model: Model,
    selectors: IndexSet<Selector<'a>>,
    topologies: IndexSet<&'a str>,
}

impl<'a> ModelBuilder<'a> {
    pub fn new() -> Self {
        Self { model: Model::default(), selectors: [vec![]].into(), topologies: IndexSet::new() }
    }

    /// Gives the group's index in the model.
    pub fn add_group(&mut self, group: &'a PlacementGroupCreationOptions) -> usize {
        let mut bundles = Vec::with_capacity(group.bundles.len());
        let mut previous: Option<(&Bundle, Option<&Labels>, usize)> = None;
        for (index, bundle) in group.bundles.iter().enumerate() {
            let labels = group.bundle_label_selector.get(index);
            let shape = match previous {
                Some((same, same_labels, shape)) if same == bundle && same_labels == labels => shape,
                _ => self.add_shape(bundle, labels),
            };
            previous = Some((bundle, labels, shape));
            bundles.push(shape);
        }
        let (order, turns) = (self.order(&bundles), self.turns(&bundles));
        let order_matters = turns.iter().any(|&turn| turn > Some(0));
        let topology = group.topology_label().map(|label| self.topologies.insert_full(label).0);
        let mut spec = GroupSpec { strategy: group.strategy, topology, bundles, order, sum: 0, turns, order_matters };
        spec.sum = self.sum(&spec);
        self.model.groups.push(spec);
        self.model.groups.len() - 1
    }

    /// Gives the index of the shape of a bundle, or of a task or an actor.
    pub fn add_shape(&mut self, bundle: &Bundle, labels: Option<&'a Labels>) -> usize {
        let asked = bundle.iter().map(|(name, quantity)| (name, amount(quantity))).filter(|&(_, amount)| amount > 0);
        let asks = asked.map(|(name, amount)| (self.column(name), amount)).collect();
        let selector = labels.map_or(0, |labels| self.selectors.insert_full(labels.iter().collect()).0);
        self.shape(Shape { asks, selector, is_sum: false })
    }

    /// The cells that each entry of the nodes adds to the model.
    pub fn width(&self) -> usize {
        self.model.devices.len() + self.selectors.iter().map(Vec::len).sum::<usize>() + self.topologies.len() + 1
    }

    /// Sets the node types, assuming the best or the worst of what they do not tell. Returns the first such gap.
    pub fn set_nodes(&mut self, nodes: &[NodeGroup], hopeful: bool) -> Option<Gap> {
        let mut first_gap = None;
        // The values of the topology labels, of which `None` is one that is not known.
        let mut domains: IndexSet<Option<&str>> = IndexSet::new();
        self.model.types = Vec::with_capacity(nodes.len());
        for (entry, node) in nodes.iter().enumerate() {
            let mut own_gap = None;
            let mut assume = |name: &str| {
                own_gap.get_or_insert_with(|| Gap { entry, name: name.to_owned() });
                hopeful
            };
            let mut node_type = NodeType { count: node.count, ..NodeType::default() };
            for name in &self.model.columns {
                let total = node.total(name).unwrap_or_else(|| if assume(name) { PLENTY } else { 0 });
                node_type.total.push(total);
                node_type.free.push((total - node.used.amount(name)).max(0));
            }
            for selector in &self.selectors {
                let meets = |&(key, wanted): &(&str, &str)| node.meets(key, wanted).unwrap_or_else(|| assume(key));
                node_type.matches.push(selector.iter().all(meets));
            }
            for key in &self.topologies {
                let domain = match node.label(key) {
                    Some(None | Some("")) => None,
                    Some(value) => Some(domains.insert_full(value).0),
                    None => assume(key).then(|| domains.insert_full(None).0),
                };
                node_type.domains.push(domain);
            }
            self.model.is_assumed |= own_gap.is_some();
            // At its best, a node that still holds no bundle decides nothing.
            let mut shapes = self.model.shapes.iter().take(SHAPES_TRIED);
            if first_gap.is_none() && node.count > 0 {
                first_gap = own_gap.filter(|_| !hopeful || shapes.any(|shape| node_type.takes(shape)));
            }
            self.model.types.push(node_type);
        }
        self.model.domains = domains.len();
        // A node whose domain is not known could join any other, so the best case is one domain for all.
        if domains.contains(&None) {
            for domain in self.model.types.iter_mut().flat_map(|node_type| &mut node_type.domains) {
                *domain = domain.and(Some(0));
            }
        }
        first_gap
    }

    fn column(&mut self, name: &str) -> usize {
        self.model.columns.get_index_of(name).unwrap_or_else(|| {
            self.model.priorities.push(Priority::of(name));
            self.model.devices.push(is_device(name));
            self.model.columns.insert_full(name.to_owned()).0
        })
    }

    fn shape(&mut self, mut shape: Shape) -> usize {
        shape.asks.sort_by_key(|&(column, _)| self.model.priorities[column]);
        self.model.shapes.insert_full(shape).0
    }

    /// The shape of all of a group's bundles together.
    fn sum(&mut self, group: &GroupSpec) -> usize {
        let (mut sums, mut requirements) = (IndexMap::<usize, Amount>::new(), vec![]);
        for alike in group.like_bundles() {
            let shape = &self.model.shapes[group.bundles[alike[0]]];
            for &(column, ask) in &shape.asks {
                let sum = sums.entry(column).or_default();
                *sum = ask.saturating_mul(alike.len() as Amount).saturating_add(*sum);
            }
            if group.strategy == Strategy::StrictPack {
                requirements.extend_from_slice(&self.selectors[shape.selector]);
            }
        }
        let selector = self.selectors.insert_full(requirements).0;
        self.shape(Shape { asks: sums.into_iter().collect(), selector, is_sum: true })
    }

    /// The indexes of bundles of these shapes, in the order in which Ray places them.
    fn order(&self, bundles: &[usize]) -> Vec<usize> {
        // Past that size equal bundles come in no set order, so like ones may as well be kept together.
        let by_shape = bundles.len() > STABLE_UP_TO;
        let asks = |shape: usize| {
            self.model.shapes[shape].asks.iter().map(|&(column, ask)| (self.model.priorities[column], ask))
        };
        let mut order: Vec<usize> = (0..bundles.len()).collect();
        order.sort_by(|&a, &b| match first_difference(asks(bundles[a]), asks(bundles[b])) {
            Some((_, ordering)) => ordering,
            None if by_shape => bundles[a].cmp(&bundles[b]),
            None => Ordering::Equal,
        });
        order
    }

    fn turns(&self, bundles: &[usize]) -> Vec<Option<usize>> {
        let fractions = |shape: usize| self.model.shapes[shape].asks.iter().filter(|&&ask| self.model.is_fraction(ask));
        let (mut turn, mut last) = (0, None);
        let turn_of = |&shape: &usize| {
            fractions(shape).next()?;
            if last.replace(shape).is_some_and(|last| !fractions(last).eq(fractions(shape))) {
                turn += 1;
            }
            Some(turn)
        };
        bundles.iter().map(turn_of).collect()
    }
}
