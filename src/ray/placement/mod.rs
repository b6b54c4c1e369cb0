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
mod complaint;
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

pub(super) use complaint::{About, Complaint};
pub use outcome::{GroupOutcome, Growth, Held, NodeUse, Placement};
pub(super) use remedies::{Remedy, Target};
pub(super) use scenario::{Scenario, Submission};

use explain::Explainer;
use judge::{Depth, Finding};
use remedies::Remedies;
use scenario::Assessment;

/// A scenario that has been judged.
pub(super) struct Case<'a> {
    /// Up to the group that the verdict is about: the first that Ray does not place, or else the last.
    pub scenario: Scenario<'a>,
    assessment: Assessment<'a>,
}

impl<'a> Case<'a> {
    /// The scenario has at least one group, and each group at least one bundle.
    pub fn new(scenario: &Scenario<'a>) -> Self {
        let mut case = Self { assessment: scenario.assess(Depth::Full), scenario: scenario.clone() };
        let Ok(judgement) = &mut case.assessment.verdict else { return case };
        if let Some(failure) = &judgement.failure {
            case.scenario.submissions.truncate(failure.order + 1);
        }
        // Where the search ran out of steps, the other of PACK and SPREAD may still show that a placement exists.
        let remedies = Remedies::of(&case.scenario);
        if matches!(judgement.finding, Finding::Unplaced)
            && let Some((_, other)) = remedies.group.strategy().sibling().and_then(|sibling| remedies.strategy(sibling))
        {
            (judgement.finding, judgement.witness) = (Finding::Missed, other.placed_among(&judgement.counts));
        }
        case
    }

    /// `call` says what to call the one bundle of a group that stands for a task or an actor.
    pub fn complaints(&self, call: Option<&'static str>) -> Vec<Complaint> {
        self.explainer(call).complaints()
    }

    pub fn outcome(&self) -> GroupOutcome {
        let mut outcome = GroupOutcome::default();
        outcome.describe(&self.scenario, &self.assessment);
        outcome
    }

    /// Every change that was tried and gets the group placed. There are none if it is placed already.
    pub fn remedies(&self) -> Vec<Remedy> {
        let Ok(judgement) = &self.assessment.verdict else { return vec![] };
        let explainer = self.explainer(None);
        let copies = judgement.census.as_ref().map_or(0, |census| census.copies);
        if judgement.is_placed() { vec![] } else { explainer.remedies.all(explainer.stuck(judgement), copies) }
    }

    fn explainer(&self, call: Option<&'static str>) -> Explainer<'_> {
        let (scenario, assessment, model) = (&self.scenario, &self.assessment, &self.assessment.modeller.model);
        let job = &model.jobs[scenario.submissions.len() - 1];
        Explainer { scenario, assessment, model, job, remedies: Remedies::of(scenario), call }
    }
}
