//! Replays a plan on the simulator of `placement`, over the orders, ties and paces that Ray leaves open.
//!
//! `run` takes the plan's steps, `queues` decides what is placed next, and `nodes` where. `snapshot` is what is kept.
//! `pace` says who is slow, and `guarantee` makes the other runs needless, where it can.

mod classes;
#[cfg(test)]
mod draws;
mod guarantee;
mod nodes;
mod pace;
mod queues;
mod run;
mod setting;
mod snapshot;

pub use setting::{Bound, Setting, head_entry};
pub use snapshot::Snapshot;

use crate::ray::placement::ties::Ties;
use guarantee::Proof;
use pace::Pace;
use queues::Preference;
use run::{Abandoned, Event, Run};

/// Steps for one run.
const RUN_STEPS: usize = 20_000_000;
/// Steps for walking through the other orders and ties in turn.
const WALK_STEPS: usize = 150_000;
/// The same where the order of the processes is a tie too.
const TIED_WALK_STEPS: usize = 2_000_000;
/// Steps for all the walks at an uneven pace.
const PACE_STEPS: usize = 20_000_000;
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

/// The run that a walk begins with.
#[derive(Default)]
struct FirstRun {
    events: Vec<Event>,
    /// Whether the proof holds for it, once that has been asked.
    is_proven: Option<bool>,
}

/// The first run that finishes and the first that does not. With neither, the steps ran out.
#[derive(Default)]
pub struct Replay {
    pub finished: Option<Snapshot>,
    pub stuck: Option<Snapshot>,
    /// Every order, tie and pace was tried, or was shown to make no difference.
    pub is_complete: bool,
    pub steps: usize,
}

impl Replay {
    /// Tries orders and ties until it has seen a run of each sort.
    pub fn explore(setting: &Setting) -> Self {
        let mut replay = Self::walk_each_pace(setting, Goal::BothEnds);
        let limit = replay.steps + SAMPLE_STEPS;
        for (seed, preference) in (0..).zip(SAMPLES) {
            let has_one = replay.finished.is_some() != replay.stuck.is_some();
            if has_one && !replay.is_complete && replay.steps < limit {
                replay.run(setting, &Pace::default(), &mut Ties::drawn(seed), preference);
            }
        }
        replay
    }

    /// Follows the program's own order, and the first option at each tie.
    pub fn once(setting: &Setting) -> Self {
        let mut replay = Self::default();
        replay.run(setting, &Pace::default(), &mut Ties::default(), Preference::Any);
        replay
    }

    /// Goes only as far as it takes to tell whether every run finishes.
    pub fn until_stuck(setting: &Setting) -> Self {
        Self::walk_each_pace(setting, Goal::Certainty)
    }

    /// A job that surely finishes at an even pace is walked again at each pace that may keep a request out.
    fn walk_each_pace(setting: &Setting, goal: Goal) -> Self {
        let (mut replay, mut even) = Self::walk(setting, &Pace::default(), goal);
        if !replay.surely_finishes() {
            return replay;
        }
        let placed =
            even.events.iter().filter_map(|&event| if let Event::Placed(work) = event { Some(work) } else { None });
        let (late, long) = (Pace::with_each_late(setting.plan), Pace::with_long_tasks(setting.plan, placed));
        if late.is_empty() && long.is_none() {
            return replay;
        }
        let crowded = replay.prove(setting, |proof| proof.crowded(&even.events));
        if crowded.is_empty() {
            return replay;
        }
        let limit = replay.steps + PACE_STEPS;
        let mut has_room_anywhere = replay.is_proven(setting, &mut even);
        for pace in late.iter().filter(|(holder, _)| crowded.contains(holder)).map(|(_, pace)| pace).chain(&long) {
            replay.is_complete &= replay.steps < limit;
            if !replay.surely_finishes() {
                return replay;
            }
            let mut uneven = replay.walk_again(setting, pace);
            has_room_anywhere = has_room_anywhere && replay.is_proven(setting, &mut uneven);
        }
        // Where the layout matters, so does the moment at which any other request comes.
        if replay.surely_finishes() && !has_room_anywhere && !late.is_empty() {
            replay.walk_again(setting, &Pace::in_any_order(late.values().chain(&long)));
        }
        replay
    }

    fn surely_finishes(&self) -> bool {
        self.is_complete && self.stuck.is_none()
    }

    fn prove<T>(&mut self, setting: &Setting, ask: impl FnOnce(&mut Proof) -> T) -> T {
        let mut proof = Proof::new(setting);
        let answer = ask(&mut proof);
        self.steps += proof.steps;
        answer
    }

    fn is_proven(&mut self, setting: &Setting, FirstRun { events, is_proven }: &mut FirstRun) -> bool {
        *is_proven.get_or_insert_with(|| self.prove(setting, |proof| proof.holds_for(events)))
    }

    fn walk_again(&mut self, setting: &Setting, pace: &Pace) -> FirstRun {
        let (again, first) = Self::walk(setting, pace, Goal::Certainty);
        (self.stuck, self.is_complete) = (again.stuck, again.is_complete);
        self.steps += again.steps;
        first
    }

    fn walk(setting: &Setting, pace: &Pace, goal: Goal) -> (Self, FirstRun) {
        let (mut replay, mut ties) = (Self::default(), Ties::default());
        let Some(mut run) = replay.run(setting, pace, &mut ties, Preference::Any) else {
            return (replay, FirstRun::default());
        };
        let mut first = FirstRun { events: std::mem::take(&mut run.events), is_proven: None };
        let mut has_more = ties.advance();
        if has_more && run.has_finished() && !pace.is_tied {
            replay.is_complete = replay.is_proven(setting, &mut first);
        }
        let steps = if pace.is_tied { TIED_WALK_STEPS } else { WALK_STEPS };
        // Each tie takes one more run at the least, and the walk makes just one that goes past its steps.
        let is_too_long = run.ties_met.saturating_sub(1).saturating_mul(run.steps()) > steps;
        let is_enough = |replay: &Self| match goal {
            Goal::BothEnds => replay.stuck.is_some() && replay.finished.is_some(),
            Goal::Certainty => replay.stuck.is_some() || is_too_long,
        };
        let limit = replay.steps + steps;
        while has_more && !replay.is_complete && !is_enough(&replay) && replay.steps < limit {
            if replay.run(setting, pace, &mut ties, Preference::Any).is_none() {
                break;
            }
            has_more = ties.advance();
        }
        replay.is_complete |= !has_more && !ties.sampled;
        (replay, first)
    }

    /// Follows one path. `None` if there were not steps enough.
    fn run<'a>(
        &mut self,
        setting: &'a Setting,
        pace: &'a Pace,
        ties: &mut Ties,
        preference: Preference,
    ) -> Option<Run<'a>> {
        let mut run = Run::new(setting, pace, RUN_STEPS);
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
