//! Takes a reservation through the validator's rules, and then to its queue's planner.

use super::manager::ResourceManager;
use super::misreading::report_with_cause;
use super::outcome::{Admission, ReservationOutcome};
use super::planner::{Budget, Plan};
use super::queue::{self, NoPlan};
use super::refusals::{self, TOO_MANY_STEPS, unplanned};
use super::stages::{self, Reach};
use super::submission::Submission;
use super::{existing, suggest, timing};
use crate::check::{Checker, ContextText, Opened, sort};
use crate::report::{Effect, Fix};
use crate::tape::Node;
use crate::yarn::model::ReservationDefinition;
use crate::yarn::setup::Setup;
use rustc_hash::FxHashMap;

/// Enough for hundreds of overlapping stages, or a thousand existing reservations, and spent in a fraction of a second.
const STEPS: usize = 16_000_000;
/// Looking a queue up lays out the whole tree.
const STEPS_PER_QUEUE: usize = STEPS / 200;

pub(crate) struct ReservationSystem<'a> {
    manager: ResourceManager<'a>,
    existing: Option<Opened<'a>>,
    /// False without a cluster, or if any of the context is unreadable or not known.
    can_plan: bool,
    /// By the name that reservations give their queue.
    plans: FxHashMap<String, Plan>,
    /// False once an existing reservation is left out, since a plan may then have less room than it shows.
    holds_all_existing: bool,
    budget: Budget,
}

impl<'a> ReservationSystem<'a> {
    pub fn read<'c: 'a>(setup: &'a Setup<'a>, existing: &ContextText, cx: &mut Checker<'c>) -> Self {
        let errors = cx.errors();
        let manager = ResourceManager::read(setup, cx);
        let existing = cx.open(existing);
        if let Some(list) = &existing {
            existing::check(list.root(), cx);
        }
        let can_plan = setup.is_sound && manager.cluster.is_some() && cx.errors() == errors;
        manager.check_enabled(cx);
        let (plans, budget) = (FxHashMap::default(), Budget::new(STEPS));
        Self { manager, existing, can_plan, plans, holds_all_existing: true, budget }
    }

    pub fn check(&mut self, node: Node, cx: &mut Checker) -> (Option<ReservationDefinition>, ReservationOutcome) {
        let Some(submission) = Submission::read(node, cx) else { return Default::default() };
        let (mut outcome, is_held_whole) = self.judge(&submission, cx);
        // The planner may admit what an error elsewhere keeps from ever reaching it.
        if outcome.allocation.is_some() && cx.errors() > 0 {
            (outcome.admission, outcome.allocation) = (None, None);
        }
        let can_run = submission.requests().all(|request| self.manager.grants(&request.capability));
        if is_held_whole && can_run && self.holds_all_existing && !submission.is_misread {
            cx.judged_on_cluster();
        }
        (submission.into_definition(), outcome)
    }

    /// Checks an item of a list. Each is planned by itself, so the list is never known to fit together.
    pub fn check_item(&mut self, node: Node, cx: &mut Checker) -> Option<ReservationDefinition> {
        let submission = Submission::read(node, cx)?;
        self.judge(&submission, cx);
        submission.into_definition()
    }

    pub fn suggest(&mut self, node: Node, cx: &mut Checker) -> Vec<Fix> {
        if let Some(submission) = Submission::read(node, cx)
            && self.open_plan(&submission, cx).is_ok()
            && let Some(plan) = self.plan_of(&submission).filter(|_| self.can_plan)
            && let Some(job) = submission.job(&self.manager)
            && plan.settings.can_plan(&job)
            && job.deadline > self.manager.now
        {
            return suggest::search(&submission, job, plan, self.manager.offset);
        }
        Vec::new()
    }

    /// Gives the outcome, and whether the plan admits the reservation and keeps all of it.
    fn judge(&mut self, submission: &Submission, cx: &mut Checker) -> (ReservationOutcome, bool) {
        let no_plan = self.open_plan(submission, cx).err();
        let (node, manager, plan) = (submission.node, &self.manager, self.plan_of(submission));
        let queue = no_plan.and_then(|cause| cause.problem(node, submission.queue.unwrap_or_default()));
        let validated = [
            timing::window_problem(submission, manager),
            timing::recurrence_problem(submission, manager).map(|problem| ("recurrence", problem)),
            queue.map(|problem| ("queue", problem)),
        ];
        let emptiness = stages::emptiness(submission, manager);
        let is_refused = validated.iter().flatten().any(|(_, problem)| problem.effect == Effect::Rejects);

        // How much a stage's problem weighs depends on how far the planner gets, so it runs before any is reported.
        let job = submission.job(manager).filter(|job| job.period >= 0);
        let planned = plan.zip(job).filter(|_| self.can_plan && !is_refused && emptiness.is_none());
        let attempt = planned
            .as_ref()
            .filter(|(plan, job)| plan.settings.can_plan(job))
            .map(|(plan, job)| plan.attempt(job, &self.budget));
        let reach = Reach::of(submission, attempt.as_ref(), manager.forwards);

        let sorted = sort(&submission.stages.iter().map(|stage| stage.request.clone()).collect::<Vec<_>>());
        stages::check_counts(submission, &reach, cx);
        stages::warn_of_twins(submission, &sorted, cx);
        for (field, problem) in validated.into_iter().flatten() {
            report_with_cause(node, field, problem, cx);
        }
        let settings = plan.map_or_else(|| manager.whole_cluster_plan(0), |plan| plan.settings);
        stages::check(submission, manager, &settings, &reach, cx);
        if let Some(problem) = emptiness {
            cx.report_field(node, "requests", problem);
        }

        let mut outcome = ReservationOutcome::in_order(sorted);
        let Some((plan, job)) = planned else { return (outcome, false) };
        let Some(attempt) = attempt else {
            cx.report(node, unplanned("its times are beyond what is planned here"));
            return (outcome, false);
        };
        let is_admitted = attempt.refusal.is_none();
        if is_admitted && job.repeats_backwards(&attempt, plan.settings.step) {
            outcome.admission = Some(Admission::Unknown);
            cx.report_field(node, "recurrence", unplanned("it repeats a stage of negative duration"));
        } else {
            outcome.record(&attempt, &job, plan, manager, &self.budget);
            refusals::report(&attempt, &job, &plan.settings, manager, submission, cx);
        }
        (outcome, is_admitted && attempt.dropped.is_empty())
    }

    fn plan_of(&self, submission: &Submission) -> Option<&Plan> {
        self.plans.get(submission.queue?)
    }

    /// Makes the plan of a reservation's queue when it is first named, if the context says anything of it.
    fn open_plan(&mut self, submission: &Submission, cx: &mut Checker) -> Result<(), NoPlan> {
        let (name, binds) = (submission.queue.ok_or(NoPlan::Reported)?, self.manager.setup.binds);
        // An entry of a REST list has no queue to name.
        if name.is_empty() && !submission.node.get("queue").is_some_and(|node| node.site().computed) {
            return Err(NoPlan::Unnamed);
        }
        if self.plans.contains_key(name) || !(binds || self.can_plan) {
            return Ok(());
        }
        if !self.budget.spend(STEPS_PER_QUEUE) {
            return Err(NoPlan::Unknown(TOO_MANY_STEPS));
        }
        let mut settings = self.manager.whole_cluster_plan(submission.period().unwrap_or(0));
        let path = if binds { queue::narrow(&mut settings, name, &self.manager, cx)? } else { name.into() };
        let mut plan = Plan::new(settings);
        if let Some(list) = self.existing.as_ref().filter(|_| self.can_plan) {
            self.holds_all_existing &=
                existing::replay(list.root(), &path, &mut plan, &self.manager, &self.budget, cx)?;
        }
        self.plans.insert(name.into(), plan);
        Ok(())
    }
}
