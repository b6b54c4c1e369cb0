//! What a check of a placement group computes, in a form that can be drawn.

use super::Case;
use super::order::{Priority, first_difference};
use super::simulation::{Finding, Simulation};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::nodes::NodeGroup;
use crate::ray::model::quantity::{Amount, amount, quantity};
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// What Ray would do with a group on given nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    Placed,
    /// It depends on how Ray breaks a tie, or on a retry after a node has refused it.
    AfterRetries,
    /// A placement exists, but Ray never finds it.
    Missed,
    Impossible,
    /// It is placed once what is in use is freed.
    Busy,
    /// Ray does not place it, and the bounded search could not tell whether a placement exists.
    Unplaced,
}

/// The order in which Ray takes a group's bundles and, given nodes, where they go.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct GroupOutcome {
    /// The indexes of the bundles, largest first.
    pub order: Vec<u32>,
    /// The resource that separates each pair of neighbours, or nothing for a tie.
    pub decided_by: Vec<Option<String>>,
    /// Absent without nodes, or when what is known of them cannot decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
    /// The node of each bundle of the first copy, counting every node of an entry with a `count`.
    /// For `missed` and `busy` it is where they could go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<Vec<u64>>,
    /// The nodes with what they hold. For a refusal, it shows how far Ray gets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<NodeUse>>,
    /// The bundles for which Ray's attempt found no node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub homeless: Option<Vec<u32>>,
    /// How many copies of the group Ray would place, one after another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies_that_fit: Option<u32>,
    /// True when `copiesThatFit` is only a lower bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_may_fit: Option<bool>,
    /// What then stays free of the resources that the group asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stranded: Option<Bundle>,
    /// The node groups that the autoscaler has to enlarge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub growth: Option<Vec<Growth>>,
}

/// One node and what it holds, or several like nodes that hold nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeUse {
    /// Its index in the context's `nodes`.
    pub entry: u32,
    /// The number that `assignment` knows it by, or the first of them.
    pub index: u64,
    pub count: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// True when the autoscaler has to start it.
    pub added: bool,
    pub resources: Bundle,
    pub used: Bundle,
    pub free: Bundle,
    pub holds: Vec<Held>,
}

/// One bundle on a node, from `count` copies of its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Held {
    /// 0 for the group that was checked; 1 and up for those of `alongside`.
    pub group: u32,
    pub bundle: u32,
    pub count: u32,
}

/// A node group that has to grow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Growth {
    /// Its index in the context's `nodes`.
    pub entry: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub from: u32,
    pub to: u32,
}

impl GroupOutcome {
    /// With only the order of the bundles filled in. Those that cannot be read come last.
    pub(in crate::ray) fn ordered(bundles: &[Option<&Bundle>]) -> Self {
        let asks: Vec<_> = bundles.iter().map(|bundle| bundle.map(asks_by_priority)).collect();
        let difference = |a: u32, b: u32| {
            let (a, b) = (asks[a as usize].as_ref()?, asks[b as usize].as_ref()?);
            first_difference(a.iter().copied(), b.iter().copied())
        };
        let (mut order, unreadable): (Vec<u32>, Vec<u32>) =
            (0..bundles.len() as u32).partition(|&index| asks[index as usize].is_some());
        order.sort_by(|&a, &b| difference(a, b).map_or(Ordering::Equal, |(_, ordering)| ordering));
        order.extend(unreadable);
        let decider = |pair: &[u32]| difference(pair[0], pair[1]).map(|((_, name), _)| name.to_owned());
        Self { decided_by: order.windows(2).map(decider).collect(), order, ..Self::default() }
    }

    /// A brief outcome leaves out the nodes that hold nothing.
    pub(in crate::ray) fn describe(&mut self, case: &Case, is_brief: bool) {
        let (Ok(simulation), nodes) = (&case.verdict, case.scenario.nodes) else { return };
        self.placement = match simulation.finding {
            Finding::Placed => Some(Placement::Placed),
            Finding::AfterRetries { .. } => Some(Placement::AfterRetries),
            Finding::Busy => Some(Placement::Busy),
            Finding::Missed => Some(Placement::Missed),
            Finding::Impossible(_) => Some(Placement::Impossible),
            Finding::Unplaced => Some(Placement::Unplaced),
            Finding::OutOfSteps => None,
        };
        if self.placement.is_none() || simulation.counts.is_empty() {
            return;
        }
        let numbers = node_numbers(nodes, &simulation.counts);
        let growth = if simulation.runs() { Growth::between(nodes, &simulation.counts) } else { vec![] };
        self.growth = (!growth.is_empty()).then_some(growth);
        self.nodes = Some(draw(case, simulation, is_brief));
        let arrangement = if simulation.runs() { &simulation.placed } else { &simulation.witness };
        let first_copy = arrangement.iter().find(|copy| copy.group + 1 == case.scenario.submissions.len());
        self.assignment = first_copy.map(|copy| copy.assignment.iter().flatten().map(|&node| numbers[node]).collect());
        self.homeless = simulation.failure.as_ref().map(|failure| {
            (0..).zip(&failure.assignment).filter(|(_, node)| node.is_none()).map(|(bundle, _)| bundle).collect()
        });
        if let Some(capacity) = &simulation.capacity {
            (self.copies_that_fit, self.more_may_fit) = (Some(capacity.copies as u32), Some(!capacity.complete));
            self.stranded = capacity.complete.then(|| capacity.left.clone());
        }
    }
}

fn asks_by_priority(bundle: &Bundle) -> Vec<((Priority, &str), Amount)> {
    let asks = bundle.iter().map(|(name, quantity)| ((Priority::of(name), name), amount(quantity)));
    let mut asks: Vec<_> = asks.filter(|&(_, amount)| amount != 0).collect();
    asks.sort_unstable();
    asks
}

/// For each node that was laid out, its number among all the nodes that there can be.
pub fn node_numbers(nodes: &[NodeGroup], laid_out: &[usize]) -> Vec<u64> {
    let (mut numbers, mut first) = (vec![], 0);
    for (node, &count) in nodes.iter().zip(laid_out) {
        numbers.extend(first..first + count as u64);
        first += node.count as u64;
    }
    numbers
}

impl Growth {
    /// The entries of the nodes that start with fewer than these counts.
    pub(in crate::ray) fn between(nodes: &[NodeGroup], counts: &[usize]) -> Vec<Self> {
        let grown = (0..).zip(nodes).zip(counts).filter(|&((_, node), &count)| count > node.min_count);
        grown
            .map(|((entry, node), &to)| Self {
                entry,
                name: node.name.clone(),
                from: node.min_count as u32,
                to: to as u32,
            })
            .collect()
    }
}

impl NodeUse {
    /// A node with only what is in use already.
    fn new(node: &NodeGroup, entry: usize, index: u64, added: bool) -> Self {
        let (name, resources, used) = (node.name.clone(), node.resources.clone(), node.used.clone());
        let free = resources.clone();
        let mut row = Self { entry: entry as u32, index, count: 1, name, added, resources, used, free, holds: vec![] };
        for (name, used) in node.used.iter() {
            row.take(name, amount(used));
        }
        row
    }

    fn hold(&mut self, all: &[(Held, &Bundle)]) {
        for &(held, bundle) in all {
            for (name, each) in bundle.iter() {
                self.take(name, amount(each).max(0).saturating_mul(held.count.into()));
            }
            self.holds.push(held);
        }
    }

    fn take(&mut self, name: &str, taken: Amount) {
        if let Some(left) = self.free.get(name) {
            self.free.set(name, quantity(amount(left).saturating_sub(taken).max(0)));
        }
    }
}

/// One row for each node that holds something, and one for each run of like nodes that do not.
/// `holdings` has, by the position of a node among those laid out, each thing on it with what one of it takes.
pub fn rows(nodes: &[NodeGroup], laid_out: &[usize], holdings: BTreeMap<usize, Vec<(Held, &Bundle)>>) -> Vec<NodeUse> {
    let numbers = node_numbers(nodes, laid_out);
    let (mut rows, mut first): (Vec<NodeUse>, _) = (vec![], 0);
    for (entry, (node, &count)) in nodes.iter().zip(laid_out).enumerate() {
        for position in 0..count {
            let (added, held) = (position >= node.min_count, holdings.get(&(first + position)));
            match rows.last_mut() {
                Some(row) if position > 0 && held.is_none() && row.holds.is_empty() && row.added == added => {
                    row.count += 1
                }
                _ => {
                    let mut row = NodeUse::new(node, entry, numbers[first + position], added);
                    row.hold(held.map_or(&[], Vec::as_slice));
                    rows.push(row);
                }
            }
        }
        // Nodes that are there but were not laid out hold nothing, like the last that was.
        if let Some(row) = rows.last_mut().filter(|row| count > 0 && row.holds.is_empty()) {
            row.count += node.min_count.saturating_sub(count) as u32;
        }
        first += count;
    }
    rows
}

/// As [`rows`], without the nodes that hold nothing.
pub fn occupied_rows(
    nodes: &[NodeGroup],
    laid_out: &[usize],
    holdings: BTreeMap<usize, Vec<(Held, &Bundle)>>,
) -> Vec<NodeUse> {
    let numbers = node_numbers(nodes, laid_out);
    let (mut rows, mut first) = (vec![], 0);
    for (entry, (node, &count)) in nodes.iter().zip(laid_out).enumerate() {
        for (&position, held) in holdings.range(first..first + count) {
            let mut row = NodeUse::new(node, entry, numbers[position], position - first >= node.min_count);
            row.hold(held);
            rows.push(row);
        }
        first += count;
    }
    rows
}

fn draw(case: &Case, simulation: &Simulation, is_brief: bool) -> Vec<NodeUse> {
    let placed = simulation.placed.iter().map(|copy| (copy.group, &copy.assignment));
    let partly_placed = simulation.failure.iter().map(|failure| (failure.batch, &failure.assignment));
    let mut copies: BTreeMap<(usize, usize, usize), u32> = BTreeMap::new();
    for (group, assignment) in placed.chain(partly_placed) {
        for (bundle, node) in assignment.iter().enumerate() {
            if let Some(node) = *node {
                *copies.entry((node, group, bundle)).or_default() += 1;
            }
        }
    }
    let mut holdings: BTreeMap<usize, Vec<(Held, &Bundle)>> = BTreeMap::new();
    for ((node, group, bundle), count) in copies {
        let submission = &case.scenario.submissions[group];
        let held = Held { group: submission.id as u32, bundle: bundle as u32, count };
        holdings.entry(node).or_default().push((held, &submission.group.bundles[bundle]));
    }
    let (nodes, counts) = (case.scenario.nodes, &simulation.counts);
    if is_brief { occupied_rows(nodes, counts, holdings) } else { rows(nodes, counts, holdings) }
}
