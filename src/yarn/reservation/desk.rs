//! Takes a reservation through the validator's rules, and then to its queue's planner.

use super::draft::Draft;
use super::findings::Findings;
use super::planner::{Budget, Plan, Refusal};
use super::refusals::{NOT_KNOWN, TOO_MANY_STEPS};
use super::venue::{QUEUE, Venue};
use super::{Admission, Interpreter, ReservationDefinition, ReservationOutcome};
use super::{existing, refusals, stages, suggest, timing};
use crate::check::{Checker, sort};
use crate::report::Fix;
use crate::tape::Node;
use crate::yarn::read;
use crate::yarn::sizing::Setup;
use crate::yarn::wording::complaint;

/// Enough for hundreds of overlapping stages, or a thousand existing reservations, and spent in a fraction of a second.
const STEPS: usize = 16_000_000;
/// Looking a queue up lays out the whole tree.
const STEPS_PER_QUEUE: usize = STEPS / 200;

pub(super) struct Desk<'a> {
    venue: Venue<'a>,
    existing: Option<Node<'a>>,
    /// False without a cluster, or if any of the context is unreadable or not known.
    can_plan: bool,
    /// By the name that reservations give their queue.
    plans: Vec<(String, Plan)>,
    budget: Budget,
}

impl Desk<'_> {
    /// Reads the context, once for all the reservations that `work` brings.
    pub fn open(cx: &mut Checker, work: &mut dyn FnMut(&mut Desk, &mut Checker)) {
        Setup::open(cx, &mut |setup, cx| {
            let errors = cx.errors();
            let (venue, opened) = (Venue::read(setup, cx), cx.open(&read::EXISTING));
            let existing = opened.as_ref().map(|opened| opened.root());
            existing.into_iter().for_each(|list| existing::check(list, cx));
            let can_plan = setup.is_sound && venue.cluster.is_some() && cx.errors() == errors;
            venue.check_enabled(cx);
            work(&mut Desk { venue, existing, can_plan, plans: Vec::new(), budget: Budget::new(STEPS) }, cx);
        });
    }
    pub fn check(
        &mut self,
        node: Node,
        outcome: &mut ReservationOutcome,
        cx: &mut Checker,
    ) -> Option<ReservationDefinition> {
        let mut findings = Findings::default();
        let mut draft = Draft::read(node, cx, &mut findings)?;
        let sorted = sort(&draft.requests);
        stages::warn_of_twins(&draft, &sorted, &mut findings);
        outcome.sort(sorted);
        timing::check_window(&draft, &self.venue, &mut findings);
        timing::check_recurrence(&draft, &self.venue, &mut findings);
        let index = self.plan_of(&draft, &mut findings, cx);
        let (venue, plan) = (&self.venue, self.plans.get(index).map(|(_, plan)| plan));
        match plan {
            Some(plan) => stages::check(&draft, venue, &plan.terms, &mut findings),
            None => stages::check(&draft, venue, &venue.open_terms(0), &mut findings),
        }

        let (mut is_admitted, mut stopped_at) = (false, None);
        if let Some(plan) = plan.filter(|_| self.can_plan && !findings.stop_planning)
            && let Some(job) = &draft.job(venue).filter(|job| job.period >= 0)
        {
            if plan.terms.can_plan(job) {
                let attempt = plan.attempt(job, &self.budget);
                is_admitted = attempt.refusal.is_none();
                if is_admitted && job.repeats_backwards(&attempt, plan.terms.step) {
                    outcome.admission = Some(Admission::Unknown);
                    findings.add(node, "recurrence", NOT_KNOWN, &[], &["it repeats a stage of negative duration"]);
                } else {
                    outcome.record(&attempt, job, plan, venue, &self.budget);
                    refusals::report(&attempt, job, &plan.terms, &venue.setup.limits, &draft, &mut findings);
                }
                stopped_at = attempt.stage.filter(|_| attempt.refusal.is_some_and(Refusal::is_a_fault));
            } else {
                findings.add(node, "", NOT_KNOWN, &[], &["its times are beyond what is planned here"]);
            }
        }
        // Under R_ANY a later stage is only reached if none before it fits.
        let first = if venue.forwards { 0 } else { draft.nodes.len().wrapping_sub(1) };
        let reaches_all = draft.interpreter != Some(Interpreter::Any);
        findings.report(cx, &|stage| !is_admitted && (reaches_all || stage == first || Some(stage) == stopped_at));
        draft.finish()
    }

    pub fn suggest(&mut self, node: Node, fixes: &mut Vec<Fix>, cx: &mut Checker) {
        let mut findings = Findings::default();
        let Some(draft) = &Draft::read(node, cx, &mut findings) else { return };
        let index = self.plan_of(draft, &mut findings, cx);
        if let (Some(job), Some((_, plan))) = (&mut draft.job(&self.venue), self.plans.get(index))
            && self.can_plan
            && plan.terms.can_plan(job)
            && job.deadline > self.venue.now
        {
            suggest::search(draft, job, plan, fixes);
        }
    }

    /// The index of the plan of a reservation's queue, which is made when it is first named. Past the end for none.
    fn plan_of<'n>(&mut self, draft: &Draft<'n>, findings: &mut Findings<'n>, cx: &mut Checker) -> usize {
        let (count, binds) = (self.plans.len(), self.venue.setup.binds);
        let Some(queue) = draft.queue else { return count };
        if queue.is_empty() && !draft.node.get("queue").is_some_and(|node| node.site().computed) {
            findings.add(
                draft.node,
                "queue",
                complaint!(QUEUE, Rejects, "The queue has no name.", "Name a reservable queue."),
                &[],
                &[],
            );
            return count;
        }
        let known = self.plans.iter().position(|(name, _)| name == queue);
        if known.is_some() || !(binds || self.can_plan) {
            return known.unwrap_or(count);
        }
        if !self.budget.spend(STEPS_PER_QUEUE) {
            findings.add(draft.node, "queue", NOT_KNOWN, &[], &[TOO_MANY_STEPS]);
            return count;
        }
        let mut plan = Plan::new(self.venue.open_terms(draft.period()));
        let path =
            if binds { self.venue.narrow(&mut plan.terms, queue, draft, findings, cx) } else { Some(queue.into()) };
        if let Some(path) = &path {
            if let Some(list) = self.existing.filter(|_| self.can_plan)
                && !existing::replay(list, path, &mut plan, &self.venue, &self.budget, cx)
            {
                findings.add(
                    draft.node,
                    "queue",
                    NOT_KNOWN,
                    &[],
                    &["an existing one repeats a stage of negative duration"],
                );
                return count;
            }
            self.plans.push((queue.into(), plan));
        }
        count
    }
}
