//! What a check of a placement group computes, in a form that can be drawn.

use super::Case;
use super::judge::{Finding, Judgement};
use crate::ray::Bundle;
use crate::ray::model::quantity::{quantity, to_amount};
use crate::support::sort_by;
use serde::Serialize;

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
    pub(in crate::ray) fn describe(&mut self, case: &Case) {
        let (Ok(judgement), nodes) = (&case.verdict, case.scenario.nodes) else { return };
        self.placement = match judgement.finding {
            Finding::Placed => Some(Placement::Placed),
            Finding::AfterRetries { .. } => Some(Placement::AfterRetries),
            Finding::Busy => Some(Placement::Busy),
            Finding::Missed => Some(Placement::Missed),
            Finding::Impossible(_) => Some(Placement::Impossible),
            Finding::Unplaced => Some(Placement::Unplaced),
            Finding::OutOfSteps => None,
        };
        if self.placement.is_none() || judgement.counts.is_empty() {
            return;
        }
        let (mut numbers, mut first, mut growth) = (vec![], 0, vec![]);
        for (entry, node) in nodes.iter().enumerate() {
            let (from, to) = (node.min_count as u32, judgement.counts[entry] as u32);
            (first..first + u64::from(to)).for_each(|number| numbers.push(number));
            first += node.count as u64;
            if judgement.runs() && to > from {
                growth.push(Growth { entry: entry as u32, name: node.name.clone(), from, to });
            }
        }
        self.growth = (!growth.is_empty()).then_some(growth);
        self.nodes = Some(draw(case, judgement, &numbers));
        let arrangement = if judgement.runs() { &judgement.placed } else { &judgement.witness };
        if let Some((_, homes)) = arrangement.iter().find(|copy| copy.0 + 1 == case.scenario.submissions.len()) {
            let assignment = self.assignment.insert(vec![]);
            homes.iter().for_each(|home| assignment.push(numbers[home.unwrap_or(0)]));
        }
        if let Some(failure) = &judgement.failure {
            let homeless = self.homeless.insert(vec![]);
            for (bundle, home) in failure.homes.iter().enumerate() {
                if home.is_none() {
                    homeless.push(bundle as u32);
                }
            }
        }
        if let Some(census) = &judgement.census {
            (self.copies_that_fit, self.more_may_fit) = (Some(census.copies as u32), Some(!census.complete));
            self.stranded = census.complete.then(|| census.left.clone());
        }
    }
}

impl NodeUse {
    fn take(&mut self, name: &str, taken: i64) {
        if let Some(left) = self.free.get(name) {
            self.free.set(name, quantity(to_amount(left).saturating_sub(taken).max(0)));
        }
    }
}

fn draw(case: &Case, judgement: &Judgement, numbers: &[u64]) -> Vec<NodeUse> {
    let model = case.model();
    // Each bundle that has a node, as that node, its job and its index.
    let mut seats = vec![];
    let mut seat = |job: usize, homes: &[Option<usize>]| {
        for (bundle, &home) in homes.iter().enumerate() {
            if let Some(node) = home {
                seats.push((node, job, bundle));
            }
        }
    };
    judgement.placed.iter().for_each(|(job, homes)| seat(*job, homes));
    judgement.failure.iter().for_each(|failure| seat(failure.order, &failure.homes));
    sort_by(&mut seats, Ord::cmp);
    let (mut rows, mut seats, mut host): (Vec<NodeUse>, _, _) = (vec![], &seats[..], 0);
    for (entry, node) in case.scenario.nodes.iter().enumerate() {
        let laid_out = judgement.counts[entry];
        for position in 0..laid_out {
            let (added, idle) = (position >= node.min_count, seats.first().is_none_or(|seat| seat.0 != host));
            let joins = |row: &NodeUse| position > 0 && idle && row.holds.is_empty() && row.added == added;
            if !rows.last().is_some_and(joins) {
                let (name, resources, used) = (node.name.clone(), node.resources.clone(), node.used.clone());
                let (entry, index, free) = (entry as u32, numbers[host], resources.clone());
                let mut row = NodeUse { entry, index, count: 0, name, added, resources, used, free, holds: vec![] };
                node.used.iter().for_each(|(name, used)| row.take(name, to_amount(used)));
                rows.push(row);
            }
            let Some(row) = rows.last_mut() else { break };
            // Nodes that are there but were not laid out hold nothing, like the last that was.
            row.count +=
                1 + if idle && position + 1 == laid_out { node.min_count.saturating_sub(laid_out) as u32 } else { 0 };
            while let [(at, job, bundle), ref rest @ ..] = *seats
                && at == host
            {
                for &(column, ask) in &model.shapes[model.jobs[job].bundles[bundle]].asks {
                    row.take(model.columns.resolve(column), ask);
                }
                let (group, bundle) = (case.scenario.submissions[job].id as u32, bundle as u32);
                match row.holds.last_mut() {
                    Some(held) if (held.group, held.bundle) == (group, bundle) => held.count += 1,
                    _ => row.holds.push(Held { group, bundle, count: 1 }),
                }
                seats = rest;
            }
            host += 1;
        }
    }
    rows
}
