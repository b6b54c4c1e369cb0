//! Places groups on nodes as Ray does, and says why not.
//!
//! A [`Scenario`] becomes a numeric model. `trials` runs Ray's `scheduler` on it under each way that ties can fall.
//! If none succeeds, `proof` and `search` tell a group that cannot fit from one that Ray misses. `explain` words the
//! result, `outcome` draws it, and `remedies` tries changes.
#![allow(
    clippy::indexing_slicing,
    reason = "every index is made by the model that it is used with, never by the input"
)]

mod census;
mod explain;
mod judge;
mod misfit;
mod model;
mod modelling;
mod outcome;
mod pool;
mod proof;
mod ranking;
mod remedies;
pub(super) mod rules;
mod scenario;
mod scheduler;
mod search;
mod ties;
mod trials;

pub(super) use explain::About;
pub use outcome::{GroupOutcome, Growth, Held, NodeUse, Placement};
pub(super) use remedies::{Alteration, Remedy};
pub(super) use scenario::{Scenario, Submission};

use judge::{Depth, Finding};
use modelling::Modeller;
use scenario::Verdict;

/// A scenario that has been judged.
pub(super) struct Case<'a> {
    /// Up to the group that the verdict is about: the first that Ray does not place, or else the last.
    pub scenario: Scenario<'a>,
    modeller: Box<Modeller<'a>>,
    verdict: Verdict,
}

impl<'a> Case<'a> {
    pub fn new(scenario: &Scenario<'a>) -> Self {
        let mut modeller = Modeller::new();
        let mut case =
            Self { verdict: scenario.assess(&mut modeller, Depth::Full), scenario: scenario.clone(), modeller };
        let Ok(judgement) = &mut case.verdict else { return case };
        if let Some(failure) = &judgement.failure {
            case.scenario.submissions.truncate(failure.order + 1);
        }
        // Where the search ran out of steps, the other of PACK and SPREAD may still show that a placement exists.
        let group = case.scenario.last().group;
        if let (Finding::Unplaced, Some((sibling, _))) = (&judgement.finding, group.strategy.sibling())
            && let Ok(other) = &mut case.scenario.tried_with(&group.with_strategy(sibling))
            && other.runs()
            && other.counts == judgement.counts
        {
            judgement.finding = Finding::Missed;
            std::mem::swap(&mut judgement.witness, &mut other.placed);
        }
        case
    }

    /// How many copies of a refused group are placed before Ray stops.
    pub fn copies_placed(&self) -> usize {
        self.verdict.as_ref().map_or(0, |judgement| judgement.failure.as_ref().map_or(0, |failure| failure.copy))
    }

    /// Hands over every change that was tried and gets the group placed. There are none if it is placed already.
    pub fn remedies(&self, take: &mut dyn FnMut(&Remedy)) {
        if let Ok(judgement) = &self.verdict
            && !judgement.is_placed()
        {
            let copies = judgement.census.as_ref().map_or(0, |census| census.copies);
            self.scenario.remedies(self.stuck(judgement), copies, take);
        }
    }
}
