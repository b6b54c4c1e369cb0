//! Code that may not run, and loops whose length is not known.

use super::Ray;
use crate::ray::job::plan::{Cause, Mark, Needs, Plan, Role, Work, WorkId};
use crate::syntax::python::{Doubt, DoubtKind, Place, Reason};

const TASK_MAY_STAY: Cause = Cause::Timing(
    "This task may run until others have started, or for ever, and it keeps its resources meanwhile.",
    "Make room for all such tasks at once, beside the rest of the job.",
);

/// A loop that is not followed to its end. Its first round is taken to run, since data is seldom empty.
pub struct OpenLoop {
    /// The start of its latest round, and how many actors and groups were alive before that.
    round: (Mark, usize),
    /// Whether the rounds that may not run have begun.
    is_in_doubt: bool,
}

impl Ray<'_> {
    fn now(&self) -> (Mark, usize) {
        let plan = self.plan();
        (plan.mark(), plan.alive.len())
    }

    pub fn enter_doubt(&self, doubt: &Doubt) {
        match doubt.kind {
            DoubtKind::Loop { may_be_empty, .. } => {
                self.loops.borrow_mut().push(OpenLoop { round: self.now(), is_in_doubt: may_be_empty });
                if may_be_empty {
                    self.plan().begin_doubt(self.cause_of(&doubt.cause), self.location(doubt.cause.place));
                }
            }
            _ => self.plan().begin_doubt(self.cause_of(&doubt.cause), self.location(doubt.cause.place)),
        }
    }

    pub fn begin_round(&self, doubt: &Doubt) {
        let mut loops = self.loops.borrow_mut();
        let Some(open) = loops.last_mut() else { return };
        open.round = self.now();
        if matches!(doubt.kind, DoubtKind::Loop { rounds_left: None, .. }) && !open.is_in_doubt {
            open.is_in_doubt = true;
            self.plan().begin_further_rounds(self.cause_of(&doubt.cause), self.location(doubt.cause.place));
        }
    }

    /// Notes that the last handle of an actor may be gone. The evaluator only tells so at the end of a loop's round,
    /// which may have let go of it at any point.
    pub fn perhaps_drop(&self, actor: WorkId, place: Place) {
        let cause = Cause::Unmodelled("Whether this actor is still alive could not be worked out.".into());
        let round = self.loops.borrow().last().map(|open| open.round.0).filter(|round| actor < round.work);
        self.plan()
            .perhaps(cause, &self.location(place), |plan| plan.drop_handle_at(actor, round.unwrap_or(plan.mark())));
    }

    /// Notes that the running task, if it is one, may not end in time to make room for others.
    pub fn perhaps_stay(&self, place: Place) {
        let mut plan = self.plan();
        if plan.is_task(plan.current()) {
            plan.perhaps(TASK_MAY_STAY, &self.location(place), Plan::stay);
        }
    }

    pub fn leave_doubt(&self, doubt: &Doubt) {
        let DoubtKind::Loop { rounds_left, .. } = doubt.kind else { return self.plan().end_doubt() };
        let Some(OpenLoop { round: (first, alive), is_in_doubt }) = self.loops.borrow_mut().pop() else { return };
        let mut plan = self.plan();
        if is_in_doubt {
            plan.end_doubt();
        }
        // A loop that only computes is taken to end, but not one that polls, nor `while True`.
        let polls = plan.work.len() > first.work || self.program.written(doubt.place) == "True";
        let asks_an_actor = plan.work[first.work..].iter().any(|work| matches!(work.role, Role::Method(_)));
        let waits_for_news = asks_an_actor && plan.has_paused_since(first);
        if rounds_left.is_none() && (doubt.cause.reason == Reason::NotFollowed && polls || waits_for_news) {
            drop(plan);
            self.perhaps_stay(doubt.place);
            plan = self.plan();
        }
        // A loop on a bound is taken to reach it, but nothing may ever clear a flag.
        let has_bound = self.program.written(doubt.place).contains(['<', '>', '=']);
        if rounds_left.is_none() && doubt.cause.reason == Reason::NotFollowed && !has_bound {
            self.blocking.borrow_mut().note_endless_loop(&plan, self.location(doubt.place), false);
        }
        // More rounds change the verdict only if each leaves something behind, or starts a task that holds on as it waits.
        let holds_on = |work: WorkId| match plan.needs(work) {
            Some(Needs::Task(demand)) => {
                !plan.work[work].body.is_empty()
                    && demand.resources.iter().any(|(name, asked)| name != "CPU" && asked > 0.0)
            }
            _ => false,
        };
        if plan.alive.len() > alive || (first.work..plan.work.len()).any(holds_on) {
            let (cause, place) = match rounds_left {
                Some(_) => {
                    (Cause::Unmodelled("This loop is too long to count all that it starts.".into()), doubt.place)
                }
                None => (self.cause_of(&doubt.cause), doubt.cause.place),
            };
            let holders: Vec<_> = plan.work[first.work..].iter().filter_map(Work::holder).collect();
            plan.of_unknown_number.extend(holders);
            plan.leave_uncounted(cause, &self.location(place));
        }
    }
}
