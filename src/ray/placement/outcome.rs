//! What a check of a placement group computes, in a form that can be drawn.

use super::judge::{Finding, Judgement};
use super::model::Model;
use super::scenario::{Assessment, Scenario};
use super::scheduler::Homes;
use crate::ray::Bundle;
use crate::ray::quantity::{amount, quantity};
use crate::support::sort_by;
use serde::Serialize;

/// What Ray would do with a group on given nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Placement {
    Placed,
    /// It depends on how Ray breaks a tie.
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
    pub(crate) fn describe(&mut self, scenario: &Scenario, assessment: &Assessment) {
        let Ok(judgement) = &assessment.verdict else { return };
        let model = &assessment.modeller.model;
        let last = scenario.submissions.len() - 1;
        self.placement = match judgement.finding {
            Finding::Placed => Some(Placement::Placed),
            Finding::AfterRetries => Some(Placement::AfterRetries),
            Finding::Busy => Some(Placement::Busy),
            Finding::Missed => Some(Placement::Missed),
            Finding::Impossible(_) => Some(Placement::Impossible),
            Finding::Unplaced => Some(Placement::Unplaced),
            Finding::OutOfSteps => None,
        };
        if self.placement.is_none() || judgement.counts.is_empty() {
            return;
        }
        let mut numbers = vec![];
        let mut first = 0;
        for (node, &count) in scenario.nodes.iter().zip(&judgement.counts) {
            numbers.extend((0..count as u64).map(|offset| first + offset));
            first += node.count as u64;
        }
        let arrangement = if judgement.runs() { &judgement.placed } else { &judgement.witness };
        let homes = arrangement.iter().find(|copy| copy.0 == last);
        self.assignment = homes.map(|copy| copy.1.iter().flatten().map(|&node| numbers[node]).collect());
        self.nodes = Some(draw(scenario, model, judgement, &numbers));
        self.homeless = judgement.failure.as_ref().map(|failure| {
            let homes = failure.homes.iter().zip(0..);
            homes.filter(|home| home.0.is_none()).map(|home| home.1).collect()
        });
        if let Some(census) = &judgement.census {
            let exact = census.complete && !assessment.partial;
            let left = census.left.iter().filter(|left| left.1 > 0);
            self.copies_that_fit = Some(census.copies as u32);
            self.more_may_fit = Some(!exact);
            self.stranded =
                exact.then(|| left.map(|&(column, left)| (model.columns.resolve(column), quantity(left))).collect());
        }
        let sizes = scenario.nodes.iter().zip(&judgement.counts).zip(0..);
        let growth = sizes.filter(|&((node, &count), _)| judgement.runs() && count > node.min_count).map(
            |((node, &to), entry)| Growth {
                entry,
                name: node.name.clone(),
                from: node.min_count as u32,
                to: to as u32,
            },
        );
        self.growth = Some(growth.collect::<Vec<_>>()).filter(|growth| !growth.is_empty());
    }
}

fn draw(scenario: &Scenario, model: &Model, judgement: &Judgement, numbers: &[u64]) -> Vec<NodeUse> {
    let mut seats: Vec<Vec<(usize, usize)>> = vec![vec![]; numbers.len()];
    let mut seat = |job: usize, homes: &Homes| {
        for (bundle, home) in homes.iter().enumerate() {
            home.iter().for_each(|&node| seats[node].push((job, bundle)));
        }
    };
    judgement.placed.iter().for_each(|(job, homes)| seat(*job, homes));
    judgement.failure.iter().for_each(|failure| seat(failure.order, &failure.homes));
    let mut rows: Vec<NodeUse> = vec![];
    let mut hosts = seats.iter_mut().zip(numbers);
    for ((node, &laid_out), entry) in scenario.nodes.iter().zip(&judgement.counts).zip(0..) {
        for (position, (seats, &index)) in hosts.by_ref().take(laid_out).enumerate() {
            let added = position >= node.min_count;
            if let Some(row) = rows.last_mut()
                && (row.entry, row.added) == (entry, added)
                && row.holds.is_empty()
                && seats.is_empty()
            {
                row.count += 1;
                continue;
            }
            let mut free = node.resources.clone();
            let mut take = |name: &str, taken: i64| {
                if let Some(left) = free.get(name) {
                    free.set(name, quantity(amount(left).saturating_sub(taken).max(0)));
                }
            };
            node.used.iter().for_each(|(name, used)| take(name, amount(used)));
            sort_by(seats, Ord::cmp);
            let mut holds = vec![];
            for same in seats.chunk_by(PartialEq::eq) {
                let (job, bundle) = same[0];
                for &(column, ask) in &model.shapes[model.jobs[job].bundles[bundle]].asks {
                    take(model.columns.resolve(column), ask.saturating_mul(same.len() as i64));
                }
                let group = scenario.submissions[job].id as u32;
                holds.push(Held { group, bundle: bundle as u32, count: same.len() as u32 });
            }
            let (name, resources, used) = (node.name.clone(), node.resources.clone(), node.used.clone());
            rows.push(NodeUse { entry, index, count: 1, name, added, resources, used, free, holds });
        }
        // Nodes that are there but were not laid out hold nothing, like the last that was.
        if let Some(row) = rows.last_mut().filter(|row| row.entry == entry && row.holds.is_empty()) {
            row.count += node.min_count.saturating_sub(laid_out) as u32;
        }
    }
    rows
}
