//! Where the processes of a job are slow. No text tells how long a task takes, so a job has to finish at any pace.

use crate::ray::job::plan::{Action, DRIVER, HolderId, Plan, WorkId};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// By default it is even: no process is slow.
#[derive(Default)]
pub struct Pace {
    /// Each process with the step before which it stalls until nothing else moves. Its end counts as a last step.
    stalls: FxHashSet<(WorkId, usize)>,
    /// Which of the stalled goes on is a tie. Otherwise it is one that the job is held up by.
    pub is_tied: bool,
}

impl Pace {
    pub fn is_even(&self) -> bool {
        self.stalls.is_empty()
    }

    pub fn stalls_before(&self, work: WorkId, step: usize) -> bool {
        self.stalls.contains(&(work, step))
    }

    /// For each holder, the pace at which its requests come as late as they can, when most may be in their way.
    /// There are none if the driver alone decides when each request is made.
    pub fn with_each_late(plan: &Plan) -> BTreeMap<HolderId, Self> {
        let mut paces = BTreeMap::<_, Self>::new();
        let mut requests = plan.work.iter().filter(|work| work.holder().is_some());
        if requests.all(|work| work.submitter == DRIVER && work.after.is_empty()) {
            return paces;
        }
        for (process, work) in plan.work.iter().enumerate() {
            // Like requests that are made in a row arrive together.
            let mut in_a_row = FxHashSet::default();
            for (index, step) in work.body.iter().enumerate() {
                match step.action {
                    Action::Wait(_) | Action::Pause => in_a_row.clear(),
                    Action::Submit(request) => {
                        let Some(holder) = plan.work[request].holder() else { continue };
                        let stalls = &mut paces.entry(holder).or_default().stalls;
                        stalls.extend(in_a_row.insert(holder).then_some((process, index)));
                        stalls.extend(plan.work[request].after.iter().map(|&needed| end_of(needed, plan)));
                    }
                    _ => {}
                }
            }
        }
        paces
    }

    /// The pace at which tasks keep their room as long as they can, which moves what is placed after them.
    /// There is none if nothing that may keep its room comes after a task among what is `placed`.
    pub fn with_long_tasks(plan: &Plan, placed: impl Iterator<Item = WorkId>) -> Option<Self> {
        let may_keep_room = |work: WorkId| plan.is_lasting(work) || !plan.work[work].body.is_empty();
        if !placed.skip_while(|&work| !plan.is_task(work)).skip(1).any(may_keep_room) {
            return None;
        }
        let mut pace = Self::default();
        for task in (0..plan.work.len()).filter(|&work| plan.is_task(work)) {
            pace.stalls.insert(end_of(task, plan));
            for (index, step) in plan.work[task].body.iter().enumerate() {
                // A task lends its CPU as it waits, so both the start of a wait and its end may be late.
                if let Action::Wait(wait) = &step.action {
                    pace.stalls.extend(wait.on.iter().map(|&awaited| end_of(awaited, plan)).chain([(task, index)]));
                }
            }
        }
        Some(pace)
    }

    /// The pace whose ties go through every order of the stalls of these.
    pub fn in_any_order<'a>(paces: impl Iterator<Item = &'a Self>) -> Self {
        Self { stalls: paces.flat_map(|pace| &pace.stalls).copied().collect(), is_tied: true }
    }
}

fn end_of(work: WorkId, plan: &Plan) -> (WorkId, usize) {
    (work, plan.work[work].body.len())
}

#[cfg(test)]
mod tests {
    use super::Pace;
    use crate::ray::job::replay::draws::Draws;
    use crate::ray::job::replay::queues::Preference;
    use crate::ray::job::replay::{Bound, Goal, Replay, Setting};
    use crate::ray::placement::ties::Ties;

    #[test]
    fn a_job_that_surely_finishes_does_so_wherever_its_processes_stall() {
        let (mut sure, mut pace_decides) = (0, 0);
        for seed in (0..200).chain([1493, 7548, 10926, 28307, 37834, 45731]) {
            let mut draws = Draws(seed);
            let (plan, nodes) = (draws.plan_with_late_requests(), draws.nodes());
            let setting = Setting::new(&plan, &nodes, Bound::Most).unwrap();
            let replay = Replay::until_stuck(&setting);
            if !replay.surely_finishes() {
                let (even, _) = Replay::walk(&setting, &Pace::default(), Goal::Certainty);
                pace_decides += usize::from(replay.stuck.is_some() && even.surely_finishes());
                continue;
            }
            sure += 1;
            let mut drawn = Replay::default();
            for round in 0..20 {
                let steps = (0..).zip(&plan.work).flat_map(|(id, work)| (0..=work.body.len()).map(move |at| (id, at)));
                let pace = Pace { stalls: steps.filter(|_| draws.pick(&[false, true])).collect(), is_tied: true };
                drawn.run(&setting, &pace, &mut Ties::drawn(round), Preference::Any);
            }
            assert!(drawn.stuck.is_none(), "seed {seed}");
        }
        assert!(sure > 50 && pace_decides > 3, "{sure} finish surely, and {pace_decides} rest on a pace");
    }
}
