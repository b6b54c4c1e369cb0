//! Places groups on nodes as Ray does, and says why not.
//!
//! `builder` turns a [`Scenario`] into a numeric `model`. `runs` lets Ray's `scheduler` place it on a `cluster` under
//! each way that `ties` can fall. If none succeeds, `proof` and `search` tell a group that cannot fit from one that Ray
//! misses. `explain` words the result, `outcome` draws it, and `remedies` puts changes to `trials`.
#![allow(
    clippy::indexing_slicing,
    reason = "every index is made by the model that it is used with, never by the input"
)]

pub(super) mod builder;
mod busy;
mod capacity;
mod caveats;
mod ceilings;
pub(super) mod cluster;
mod explain;
mod frontier;
mod misfit;
pub(super) mod model;
pub(super) mod order;
pub(super) mod outcome;
mod proof;
mod ranking;
pub(super) mod remedies;
pub(super) mod rules;
mod runs;
pub(super) mod scenario;
pub(super) mod scheduler;
mod search;
mod simulation;
pub(super) mod ties;
mod trials;

pub(super) use caveats::devices_partly_used;
pub(super) use frontier::Frontiers;
pub use outcome::{GroupOutcome, Growth, Held, NodeUse, Placement};
pub(super) use remedies::{Alteration, Remedy};
pub(super) use scenario::{CallInGroup, Scenario, Submission};

use crate::report::Problem;
use builder::ModelBuilder;
use frontier::Frontier;
use model::{GroupSpec, Model};
use proof::Proof;
use scenario::Doubt;
use simulation::{Depth, Finding, Simulation};
use trials::Trials;

/// The part of a group that a problem is about.
#[derive(Clone, Copy)]
pub(super) enum About<'a> {
    Field(&'static str),
    /// A bundle by its index, and the resource at fault if there is just one.
    Bundle(usize, Option<&'a str>),
    Selector(usize),
}

/// A problem with a group, and a change that the simulation has placed.
pub(super) struct Explanation<'a> {
    pub about: About<'a>,
    pub problem: Problem,
    pub remedy: Option<Remedy>,
}

/// A scenario that has been simulated.
pub(super) struct Case<'a> {
    /// Up to the group that the verdict is about: the first that Ray does not place, or else the last.
    pub scenario: Scenario<'a>,
    builder: ModelBuilder<'a>,
    verdict: Result<Simulation, Doubt>,
}

impl<'a> Case<'a> {
    pub fn new(scenario: &Scenario<'a>) -> Self {
        let mut builder = ModelBuilder::new();
        let mut case =
            Self { verdict: scenario.simulate(&mut builder, Depth::Full), scenario: scenario.clone(), builder };
        let Ok(simulation) = &mut case.verdict else { return case };
        if let Some(failure) = &simulation.failure {
            case.scenario.submissions.truncate(failure.batch + 1);
        }
        // Where the search ran out of steps, the other of PACK and SPREAD may still show that a placement exists.
        let group = case.scenario.last().group;
        if let (Finding::Unplaced, Some((sibling, _))) = (&simulation.finding, group.strategy.sibling())
            && let Ok(other) = case
                .scenario
                .with_last(&group.with_strategy(sibling))
                .simulate(&mut ModelBuilder::new(), Depth::Whether)
            && other.runs()
            && other.counts == simulation.counts
        {
            simulation.finding = Finding::Missed;
            simulation.witness = other.placed;
        }
        case
    }

    /// For a group of one bundle, for which no node has room now. Only the frontier of the nodes is simulated.
    pub fn without_room(scenario: &Scenario<'a>, frontier: &Frontier) -> Self {
        let mut builder = ModelBuilder::new();
        let mut verdict = scenario.simulate_on(&frontier.nodes, &mut builder, Depth::Full);
        if let Err(Doubt::Gap(gap)) = &mut verdict {
            gap.entry = frontier.entries[gap.entry];
        }
        Self { scenario: scenario.clone(), builder, verdict }
    }

    /// How many copies of a refused group are placed before Ray stops.
    pub fn copies_placed(&self) -> usize {
        let failure = self.verdict.as_ref().ok().and_then(|simulation| simulation.failure.as_ref());
        failure.map_or(0, |failure| failure.copy)
    }

    /// Every change that was tried and gets the group placed. There are none if it is placed already.
    /// `whole` also has the groups before it that are refused, which added nodes would go to first.
    pub fn remedies(&self, whole: &Scenario) -> Vec<Remedy> {
        match &self.verdict {
            Ok(simulation) if !simulation.is_placed() => {
                Trials::new(&self.scenario).remedies(self.stuck_bundle(simulation), simulation.copies_that_fit(), whole)
            }
            _ => Vec::new(),
        }
    }

    fn model(&self) -> &Model {
        &self.builder.model
    }

    /// The group that the verdict is about.
    fn group(&self) -> &GroupSpec {
        &self.model().groups[self.scenario.submissions.len() - 1]
    }

    /// The bundle at which Ray's attempt stops.
    fn stuck_bundle(&self, simulation: &Simulation) -> usize {
        let (group, Some(failure)) = (self.group(), &simulation.failure) else { return 0 };
        let is_stuck = |&bundle: &usize| match simulation.finding {
            Finding::Impossible(Proof::NoNode { shape }) if shape != group.sum => group.bundles[bundle] == shape,
            _ => failure.assignment[bundle].is_none(),
        };
        // Devices are handed out in the written order, and nodes in Ray's own.
        let stuck = if failure.devices {
            (0..group.bundles.len()).find(is_stuck)
        } else {
            group.order.iter().copied().find(is_stuck)
        };
        stuck.unwrap_or(0)
    }
}
