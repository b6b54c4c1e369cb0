//! Replays a plan on the simulator of `placement`, over the orders and ties that Ray leaves open.
//!
//! `run` takes the plan's steps, `queues` decides what is placed next, and `nodes` where. `snapshot` is what is kept.
//! `guarantee` makes the other runs needless, where it can.

mod classes;
mod guarantee;
mod nodes;
mod queues;
mod run;
mod setting;
mod snapshot;

pub use setting::{Bound, Setting, head_entry};
pub use snapshot::Snapshot;

use crate::ray::placement::ties::Ties;
use guarantee::Proof;
use queues::Preference;
use run::{Abandoned, Run};

/// Steps for one run.
const RUN_STEPS: usize = 20_000_000;
/// Steps for walking through the other orders and ties in turn.
const WALK_STEPS: usize = 150_000;
/// Steps for the runs that look for another end, where there are too many to walk.
const SAMPLE_STEPS: usize = 2_000_000;
/// Those runs. Small things that are placed first break up the room that large ones need, and the reverse.
const SAMPLES: [Preference; 7] = [
    Preference::Smallest,
    Preference::Largest,
    Preference::Latest,
    Preference::Any,
    Preference::Smallest,
    Preference::Any,
    Preference::Any,
];

/// What a walk through the ties is after.
#[derive(Clone, Copy)]
enum Goal {
    /// A run that finishes, and one that does not.
    BothEnds,
    /// Only whether every run finishes.
    Certainty,
}

/// The first run that finishes and the first that does not. With neither, the steps ran out.
#[derive(Default)]
pub struct Replay {
    pub finished: Option<Snapshot>,
    pub stuck: Option<Snapshot>,
    /// Every order and tie was tried, or was shown to make no difference.
    pub is_complete: bool,
    pub steps: usize,
}

impl Replay {
    /// Tries orders and ties until it has seen a run of each sort.
    pub fn explore(setting: &Setting) -> Self {
        let mut replay = Self::walk(setting, Goal::BothEnds);
        let limit = replay.steps + SAMPLE_STEPS;
        for (seed, preference) in (0..).zip(SAMPLES) {
            let has_one = replay.finished.is_some() != replay.stuck.is_some();
            if has_one && !replay.is_complete && replay.steps < limit {
                replay.run(setting, &mut Ties::drawn(seed), preference);
            }
        }
        replay
    }

    /// Follows the program's own order, and the first option at each tie.
    pub fn once(setting: &Setting) -> Self {
        let mut replay = Self::default();
        replay.run(setting, &mut Ties::default(), Preference::Any);
        replay
    }

    /// Goes only as far as it takes to tell whether every run finishes.
    pub fn until_stuck(setting: &Setting) -> Self {
        Self::walk(setting, Goal::Certainty)
    }

    fn walk(setting: &Setting, goal: Goal) -> Self {
        let (mut replay, mut ties) = (Self::default(), Ties::default());
        let Some(first) = replay.run(setting, &mut ties, Preference::Any) else { return replay };
        let mut has_more = ties.advance();
        if has_more && first.has_finished() {
            let mut proof = Proof::new(setting);
            replay.is_complete = proof.holds_for(&first.events);
            replay.steps += proof.steps;
        }
        // Each tie takes one more run at the least, and the walk makes just one that goes past its steps.
        let is_too_long = first.ties_met.saturating_sub(1).saturating_mul(first.steps()) > WALK_STEPS;
        let is_enough = |replay: &Self| match goal {
            Goal::BothEnds => replay.stuck.is_some() && replay.finished.is_some(),
            Goal::Certainty => replay.stuck.is_some() || is_too_long,
        };
        let limit = replay.steps + WALK_STEPS;
        while has_more && !replay.is_complete && !is_enough(&replay) && replay.steps < limit {
            if replay.run(setting, &mut ties, Preference::Any).is_none() {
                break;
            }
            has_more = ties.advance();
        }
        replay.is_complete |= !has_more && !ties.sampled;
        replay
    }

    /// Follows one path. `None` if there were not steps enough.
    fn run<'a>(&mut self, setting: &'a Setting, ties: &mut Ties, preference: Preference) -> Option<Run<'a>> {
        let mut run = Run::new(setting, RUN_STEPS);
        let ended = run.until_nothing_moves(ties, preference);
        self.steps += run.steps();
        match ended {
            Ok(()) if run.has_finished() => _ = self.finished.get_or_insert_with(|| Snapshot::of(&run)),
            Ok(()) => _ = self.stuck.get_or_insert_with(|| Snapshot::of(&run)),
            Err(Abandoned::Repeated) => {}
            Err(Abandoned::OutOfSteps) => return None,
        }
        Some(run)
    }
}
