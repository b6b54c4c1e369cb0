//! Tune: each trial is a group, and as many start as fit.

use super::Origin;
use crate::ray::job::plan::{HolderKind, Needs, Plan, Role, WorkId};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use std::cell::RefCell;

/// Further trials that start nothing themselves only take their turns.
const MOST_PLAIN_TRIALS: usize = 4096;

/// The trials of one run, as they are added.
pub struct Trials<'a> {
    origin: &'a Origin,
    plan: &'a RefCell<Plan>,
    all: Vec<WorkId>,
}

impl<'a> Trials<'a> {
    pub fn new(origin: &'a Origin, plan: &'a RefCell<Plan>) -> Self {
        Self { origin, plan, all: vec![] }
    }

    /// Adds so many like trials. `run` is given the trial's group, which captures what it starts.
    pub fn add(&mut self, count: usize, group: Group, run: impl FnOnce(WorkId)) {
        if count == 0 {
            return;
        }
        let mut plan = self.plan.borrow_mut();
        let holder = self.origin.holder(HolderKind::Trial, Needs::Group(group), &mut plan);
        let mark = plan.mark();
        let trial = plan.submit(Role::Process, vec![]);
        plan.enter(trial);
        let group = plan.ask(holder);
        plan.wait_for_all(vec![group], &self.origin.location);
        drop(plan);
        run(group);
        let mut plan = self.plan.borrow_mut();
        plan.clean_up([group]);
        plan.leave();
        let count = if plan.work.len() == group + 1 { count.min(MOST_PLAIN_TRIALS) } else { count };
        self.all.extend(plan.repeat(mark, count - 1, &self.origin.location).into_iter().map(|offset| trial + offset));
    }

    /// Waits for them all, of which at most `max_concurrent` run at once.
    pub fn finish(self, max_concurrent: Option<usize>) {
        let mut plan = self.plan.borrow_mut();
        for (&earlier, &later) in self.all.iter().zip(self.all.iter().skip(max_concurrent.unwrap_or(usize::MAX))) {
            plan.work[later].after.push(earlier);
        }
        plan.wait_for_all(self.all, &self.origin.location);
    }
}
