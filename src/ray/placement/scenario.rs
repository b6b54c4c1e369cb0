//! Groups that run together on given nodes, judged as far as what is known of the nodes allows.

use super::builder::{Gap, ModelBuilder};
use super::model::{Batch, Model};
use super::proof::Prover;
use super::simulation::{Depth, Finding, Simulation};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::nodes::{Known, NodeGroup};
use crate::tape::Node;
use crate::tape::limits::MAX_ITEMS;

/// A type is laid out up to this many nodes, or one for each bundle if that is more. No verdict can need more.
const LAID_OUT: usize = 2048;
/// The most numbers that the nodes may come to.
const MOST_CELLS: u64 = 8 * MAX_ITEMS as u64;
/// Simulations, weighted by their bundles and nodes, to spend on finding the smallest size that will do.
const SIZING_WORK: usize = 400_000;

/// One of the groups that run together.
#[derive(Clone, Copy)]
pub struct Submission<'a> {
    pub group: &'a Group,
    pub copies: usize,
    /// Its number in an outcome.
    pub id: usize,
    /// Where it is written, if its problems are to be reported.
    pub node: Option<Node<'a>>,
    /// The bundles that are already said to wait for ever.
    pub hung: &'a [usize],
    /// What must stay in bundle 0, whatever is changed.
    pub actor: Option<&'a Bundle>,
    /// The call that is to run in it, which must keep its room too.
    pub call: Option<CallInGroup<'a>>,
}

#[derive(Clone, Copy)]
pub struct CallInGroup<'a> {
    pub demand: &'a Bundle,
    /// `None` for any bundle.
    pub bundle: Option<usize>,
}

/// At least one group, each of at least one bundle, in the order of submission. The last is the one under study.
#[derive(Clone)]
pub struct Scenario<'a> {
    pub submissions: Vec<Submission<'a>>,
    pub nodes: &'a [NodeGroup],
}

/// Why there is no verdict.
pub enum Doubt {
    TotalsOnly,
    Gap(Gap),
    PastLimit,
}

/// How many nodes of each entry to lay out for so many bundles, or `None` if that is past the limits.
pub fn lay_out(nodes: &[NodeGroup], bundles: usize, builder: &ModelBuilder) -> Option<Vec<usize>> {
    let counts: Vec<usize> = nodes.iter().map(|node| node.count.min(bundles.max(LAID_OUT))).collect();
    let laid_out: u64 = counts.iter().map(|&count| count as u64).sum();
    let cells =
        laid_out.saturating_mul(builder.model.devices.len() as u64).max(counts.len() as u64 * builder.width() as u64);
    (laid_out.max(bundles as u64) <= MAX_ITEMS as u64 && cells <= MOST_CELLS).then_some(counts)
}

impl<'a> Scenario<'a> {
    /// One copy of one group.
    pub fn of(group: &'a Group, nodes: &'a [NodeGroup]) -> Self {
        Self {
            submissions: vec![Submission { group, copies: 1, id: 0, node: None, hung: &[], actor: None, call: None }],
            nodes,
        }
    }

    pub fn last(&self) -> &Submission<'a> {
        &self.submissions[self.submissions.len() - 1]
    }

    /// Whether what is to run in the last group has a bundle there.
    pub fn has_room_for_calls(&self) -> bool {
        let Submission { group, actor, call, .. } = *self.last();
        let has_room = |call: CallInGroup| {
            let holds = |bundle: &Bundle| call.demand.excess_over(bundle).is_none();
            call.bundle
                .map_or_else(|| group.bundles.iter().any(holds), |index| group.bundles.get(index).is_some_and(holds))
        };
        actor.is_none_or(|demand| has_room(CallInGroup { demand, bundle: Some(0) })) && call.is_none_or(has_room)
    }

    /// The same, with another group in place of the last.
    pub fn with_last(&self, group: &'a Group) -> Self {
        let mut scenario = self.clone();
        scenario.submissions[self.submissions.len() - 1].group = group;
        scenario
    }

    /// How many bundles there are in all.
    pub fn bundles(&self) -> usize {
        self.submissions
            .iter()
            .fold(0, |sum, one| one.group.bundles.len().saturating_mul(one.copies).saturating_add(sum))
    }

    /// Leaves the model that the verdict refers to in the builder.
    pub fn simulate(&self, builder: &mut ModelBuilder<'a>, depth: Depth) -> Result<Simulation, Doubt> {
        self.simulate_on(self.nodes, builder, depth)
    }

    /// The same, on other nodes than its own.
    pub fn simulate_on(
        &self,
        nodes: &[NodeGroup],
        builder: &mut ModelBuilder<'a>,
        depth: Depth,
    ) -> Result<Simulation, Doubt> {
        let bundles = self.bundles();
        let batches: Vec<Batch> = self
            .submissions
            .iter()
            .map(|one| Batch { group: builder.add_group(one.group), copies: one.copies })
            .collect();
        let counts = lay_out(nodes, bundles, builder).ok_or(Doubt::PastLimit)?;
        let cut_short = nodes.iter().zip(&counts).any(|(node, &count)| count < node.count);
        let autoscales = nodes.iter().any(|node| node.min_count < node.count);
        let totals = nodes.iter().any(|node| node.known == Known::Totals);
        let gap = builder.set_nodes(nodes, totals);
        if totals {
            let finding = Finding::Impossible(Prover::new(&builder.model).total(&batches).ok_or(Doubt::TotalsOnly)?);
            return Ok(Simulation { finding, ..Simulation::default() });
        }
        let mut simulation = Simulation::new(&builder.model, &batches, &counts, depth);
        if let Some(capacity) = &mut simulation.capacity {
            capacity.complete &= gap.is_none() && !cut_short;
        }
        if let (Some(gap), false) = (gap, simulation.runs()) {
            // The worst case failed, so only a refusal of the best case is a verdict.
            let gap = builder.set_nodes(nodes, true).unwrap_or(gap);
            if depth != Depth::Full {
                return Err(Doubt::Gap(gap));
            }
            simulation = Simulation::new(&builder.model, &batches, &counts, depth);
            simulation.capacity = None;
            if !matches!(simulation.finding, Finding::Impossible(_)) {
                return Err(Doubt::Gap(gap));
            }
        }
        if autoscales && depth == Depth::Full && simulation.runs() {
            self.grow_no_more_than_needed(
                nodes,
                &builder.model,
                &batches,
                &mut simulation,
                4 + SIZING_WORK / (1 + bundles + counts.iter().sum::<usize>()),
            );
        }
        Ok(simulation)
    }

    /// Replaces a placement on the cluster at its largest with one on as few added nodes as so many tries can find.
    fn grow_no_more_than_needed(
        &self,
        nodes: &[NodeGroup],
        model: &Model,
        batches: &[Batch],
        simulation: &mut Simulation,
        mut tries: usize,
    ) {
        let mut sizes = simulation.counts.clone();
        // An autoscaler spares GPU nodes when it can, and those are mostly listed last.
        for entry in (0..sizes.len()).rev() {
            let floor = nodes[entry].min_count;
            let (mut low, mut high) = (floor, sizes[entry]);
            while low < high && tries > 0 {
                tries -= 1;
                sizes[entry] = if low == floor { floor } else { (low + (high - low) / 2).min(low.max(self.bundles())) };
                let smaller = Simulation::new(model, batches, &sizes, Depth::Whether);
                // A size at which ties decide is no answer if a larger one is certain.
                if smaller.is_placed() || smaller.runs() && !simulation.is_placed() {
                    (simulation.counts, simulation.placed) = (smaller.counts, smaller.placed);
                    high = sizes[entry];
                } else {
                    low = sizes[entry] + 1;
                }
            }
            sizes[entry] = high;
        }
    }
}
