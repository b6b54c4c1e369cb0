//! Takes reservations in turn: the validator's rules, then the queue's planner.

use super::definition::Draft;
use super::existing::{self, Existing, same_queue};
use super::findings::Findings;
use super::planner::{Budget, Plan};
use super::venue::{NoPlan, QUEUE, Venue};
use super::{Interpreter, ReservationDefinition, ReservationOutcome};
use super::{refusals, stages, suggest, timing};
use crate::check::{Checked, Checker, sort};
use crate::report::{Effect, Fix};
use crate::syntax::Node;
use crate::yarn::formats;
use crate::yarn::settings::Settings;

/// Enough for thousands of stages or existing reservations, and spent in a fraction of a second.
const STEPS: usize = 16_000_000;
/// Looking a queue up lays out the whole tree.
const STEPS_PER_QUEUE: usize = STEPS / 200;

pub(super) struct Desk<'a> {
    venue: Venue<'a>,
    /// `None` if they cannot be read.
    existing: Option<Vec<Existing<'a>>>,
    /// By queue.
    plans: Vec<(String, Plan)>,
    /// Each name that has been looked up, with the index of its plan.
    names: Vec<(String, usize)>,
    budget: Budget,
}

impl Desk<'_> {
    /// Reads the context, once for all the reservations that `work` brings.
    pub fn open(cx: &mut Checker, work: &mut dyn FnMut(&mut Desk, &mut Checker)) {
        let opened = Settings::open(cx);
        let settings = opened.as_ref().map(|opened| Settings::of(opened, cx));
        let venue = Venue::open(settings.as_ref(), cx);
        let list = cx.open(&formats::EXISTING);
        let existing = match &list {
            Some(list) => existing::read(list.root(), &venue, cx),
            None => cx.context("existing").is_none().then(Vec::new),
        };
        work(&mut Desk { venue, existing, plans: Vec::new(), names: Vec::new(), budget: Budget::new(STEPS) }, cx);
    }

    /// With `keep`, an admitted reservation stays in its plan.
    pub fn check(&mut self, node: Node, keep: bool, cx: &mut Checker) -> Checked<ReservationDefinition> {
        let mut findings = Findings::default();
        let Some(draft) = Draft::read(node, cx, &mut findings) else { return None.into() };
        let mut outcome = ReservationOutcome::default();
        if let Some(requests) = &draft.requests {
            let sorted = sort(requests);
            stages::warn_of_twins(&draft, &sorted, &mut findings);
            outcome.decided_by = sorted.decided_by().map(|field| field.map(str::to_owned)).collect();
            outcome.order = sorted.order;
        }
        timing::check_window(node, &draft, &self.venue, &mut findings);
        let period = timing::check_recurrence(node, &draft, &self.venue, &mut findings);
        let index = draft.queue.and_then(|queue| self.plan_of(queue, period.unwrap_or(0), node, cx));
        let terms = index
            .and_then(|index| self.plans.get(index))
            .map_or_else(|| self.venue.open_terms(), |(_, plan)| plan.terms);
        stages::check(node, &draft, &self.venue, &terms, &mut findings);

        let job = period.and_then(|period| draft.job(period, &self.venue));
        let plan =
            index.filter(|_| self.can_plan() && !findings.stop_planning()).and_then(|index| self.plans.get_mut(index));
        let (mut is_admitted, mut stopped_at) = (false, None);
        match (plan, job) {
            (Some((_, plan)), Some(job)) if plan.terms.can_plan(&job) => {
                let attempt = outcome.plan(&job, plan, &self.venue, &self.budget);
                refusals::report(&attempt, &job, &terms, &self.venue, (node, &draft.stages), &mut findings);
                (is_admitted, stopped_at) = (attempt.refusal.is_none(), attempt.faulty_stage());
                if keep && is_admitted {
                    // If this runs out of steps, so does whatever is planned next.
                    _ = plan.hold(&job.as_recorded(&attempt.allocation), job.period, true, &self.budget);
                }
            }
            (Some(_), Some(_)) => {
                findings.add(node, "", refusals::unplanned("its times are beyond what is planned here"))
            }
            _ => {}
        }
        // Under R_ANY a later stage is only reached if none before it fits.
        let first = if terms.forwards { 0 } else { draft.stages.len().saturating_sub(1) };
        let is_reached =
            |stage| draft.interpreter != Some(Interpreter::Any) || stage == first || Some(stage) == stopped_at;
        findings.report(cx, &|stage| !is_admitted && is_reached(stage));
        Checked { value: draft.finish(), outcome: Some(outcome) }
    }

    pub fn suggest(&mut self, node: Node, cx: &mut Checker) -> Option<Vec<Fix>> {
        let draft = Draft::read(node, cx, &mut Findings::default())?;
        let period = timing::check_recurrence(node, &draft, &self.venue, &mut Findings::default())?;
        let index = self.plan_of(draft.queue?, period, node, cx)?;
        let (job, (_, plan)) = (draft.job(period, &self.venue)?, self.plans.get(index)?);
        let is_late = self.venue.now.is_some_and(|now| job.deadline <= now);
        (self.can_plan() && plan.terms.can_plan(&job) && !is_late)
            .then(|| suggest::fixes(node, &draft.stages, &job, plan))
    }

    fn can_plan(&self) -> bool {
        self.venue.is_sound && self.venue.cluster.is_some() && self.existing.is_some()
    }

    /// The index of a queue's plan, which is made when it is first named.
    fn plan_of(&mut self, queue: &str, period: i64, record: Node, cx: &mut Checker) -> Option<usize> {
        let node = record.get("queue").unwrap_or(record);
        if queue.is_empty() && !node.site().computed {
            cx.report(node, QUEUE.problem(Effect::Rejects, "The queue has no name.", "Name a reservable queue."));
            return None;
        }
        if !self.venue.binds() && !self.can_plan() {
            return None;
        }
        if let Some(&(_, index)) = self.names.iter().find(|(name, _)| name == queue) {
            return Some(index);
        }
        let found = match self.budget.spend(STEPS_PER_QUEUE) {
            Ok(()) => self.venue.terms_of(queue, node, cx),
            Err(_) => Err(NoPlan::Unknown(refusals::TOO_MANY_STEPS)),
        };
        let (path, mut terms) = match found {
            Ok(found) => found,
            Err(NoPlan::Reported) => return None,
            Err(NoPlan::Unknown(reason)) => {
                cx.report(node, refusals::unplanned(reason));
                return None;
            }
        };
        let same = self
            .plans
            .iter()
            .position(|(other, _)| if self.venue.binds() { *other == path } else { same_queue(other, &path) });
        let index = same.unwrap_or(self.plans.len());
        self.names.push((queue.into(), index));
        if same.is_none() {
            if !self.venue.binds() {
                terms.make_room_for_period(period);
            }
            let mut plan = Plan::new(terms);
            // If this runs out of steps, so does whatever is planned next.
            _ = existing::replay(
                self.existing.as_deref().filter(|_| self.can_plan()).unwrap_or_default(),
                &path,
                &mut plan,
                &self.budget,
                cx,
            );
            self.plans.push((path, plan));
        }
        Some(index)
    }
}
