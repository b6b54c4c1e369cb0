//! Replays a plan on the simulator of `placement`, over the orders and ties that Ray leaves open.
//!
//! `run` takes the plan's steps, `queues` decides what is placed next, and `nodes` where. `snapshot` is what is kept.

mod nodes;
mod queues;
mod run;
mod setting;
mod snapshot;

pub use setting::{Bound, Setting, head_entry};
pub use snapshot::Snapshot;

use crate::ray::placement::ties::Ties;
use queues::Preference;
use run::{Abandoned, Run};

/// Steps for one run.
const RUN_STEPS: usize = 20_000_000;
/// Steps for walking through the other orders and ties in turn.
const WALK_STEPS: usize = 150_000;
/// Steps for the runs that stand in for the rest, where there are too many to walk.
const SAMPLE_STEPS: usize = 4_000_000;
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

/// The first run that finishes and the first that does not. With neither, the steps ran out.
#[derive(Default)]
pub struct Replay {
    pub finished: Option<Snapshot>,
    pub stuck: Option<Snapshot>,
    pub steps: usize,
}

impl Replay {
    /// Tries orders and ties until it has seen a run of each sort.
    pub fn explore(setting: &Setting) -> Self {
        Self::until(setting, |replay| replay.finished.is_some() && replay.stuck.is_some())
    }

    /// Tries orders and ties until a run is stuck.
    pub fn until_stuck(setting: &Setting) -> Self {
        Self::until(setting, |replay| replay.stuck.is_some())
    }

    fn until(setting: &Setting, is_enough: impl Fn(&Self) -> bool) -> Self {
        let (mut replay, mut ties) = (Self::default(), Ties::default());
        if !replay.run(setting, &mut ties, Preference::Any) {
            return replay;
        }
        let limit = replay.steps + WALK_STEPS;
        let mut is_exhausted = false;
        while !is_enough(&replay) && !is_exhausted {
            is_exhausted = !ties.advance();
            if is_exhausted || replay.steps > limit || !replay.run(setting, &mut ties, Preference::Any) {
                break;
            }
        }
        if !is_exhausted || ties.sampled {
            let limit = replay.steps + SAMPLE_STEPS;
            for (seed, preference) in (0..).zip(SAMPLES) {
                if !is_enough(&replay) && replay.steps < limit {
                    replay.run(setting, &mut Ties::drawn(seed), preference);
                }
            }
        }
        replay
    }

    /// Follows one path, and tells whether there were steps enough.
    fn run(&mut self, setting: &Setting, ties: &mut Ties, preference: Preference) -> bool {
        let mut run = Run::new(setting, RUN_STEPS);
        let ended = run.until_nothing_moves(ties, preference);
        self.steps += run.steps();
        match ended {
            Ok(()) if run.has_finished() => _ = self.finished.get_or_insert_with(|| Snapshot::of(&run)),
            Ok(()) => _ = self.stuck.get_or_insert_with(|| Snapshot::of(&run)),
            Err(Abandoned::Repeated) => {}
            Err(Abandoned::OutOfSteps) => return false,
        }
        true
    }
}
