//! Takes reservations in turn: the validator's rules, then the queue's planner.

use super::definition::Draft;
use super::existing::{self, Existing, same_queue};
use super::findings::Findings;
use super::planner::{self, Attempt, Budget, Job, LONGEST_TIME, Plan, Refusal, Stage};
use super::venue::{NoPlan, QUEUE, Venue};
use super::{Admission, Interpreter, Planner, ReservationDefinition, ReservationOutcome, Shortage, Span};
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

        let (interpreter, stages) = (draft.interpreter, draft.stages.clone());
        let value = draft.finish();
        let mut attempt = None;
        if let Some(((definition, period), index)) =
            value.as_ref().zip(period).zip(index).filter(|_| self.can_plan() && !findings.stop_planning())
        {
            let job = job_of(definition, period, &self.venue).filter(|job| terms.takes_period(job.period));
            match job {
                Some(job) => {
                    attempt = self
                        .admit(&job, index, keep, &mut outcome)
                        .inspect(|attempt| self.tell(attempt, &job, index, node, &stages, &mut findings))
                }
                None => findings.add(node, "", refusals::unplanned("its times are beyond what is planned here")),
            }
        }
        let first = if terms.forwards { 0 } else { stages.len().saturating_sub(1) };
        findings.report(cx, &|stage| match attempt.as_ref().map(|attempt| (attempt.refusal, attempt.stage)) {
            Some((None, _)) => false,
            Some((Some(Refusal::Malformed | Refusal::TooLarge | Refusal::ZeroDuration), Some(reached)))
                if reached == stage =>
            {
                true
            }
            // Under R_ANY a later stage is only reached if none before it fits.
            _ => interpreter != Some(Interpreter::Any) || stage == first,
        });
        Checked { value, outcome: Some(outcome) }
    }

    pub fn suggest(&mut self, node: Node, cx: &mut Checker) -> Option<Vec<Fix>> {
        let draft = Draft::read(node, cx, &mut Findings::default())?;
        let period = timing::check_recurrence(node, &draft, &self.venue, &mut Findings::default())?;
        let index = self.plan_of(draft.queue?, period, node, cx)?;
        let (stages, (_, plan)) = (draft.stages.clone(), self.plans.get(index)?);
        let job = job_of(&draft.finish()?, period, &self.venue)
            .filter(|job| self.can_plan() && plan.terms.takes_period(job.period))?;
        let is_late = self.venue.now.is_some_and(|now| job.deadline <= now);
        (!is_late).then(|| suggest::fixes(node, &stages, &job, plan))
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

    fn admit(&mut self, job: &Job, index: usize, keep: bool, outcome: &mut ReservationOutcome) -> Option<Attempt> {
        let (venue, budget, (_, plan)) = (&self.venue, &self.budget, self.plans.get_mut(index)?);
        let spans = |spans: &[planner::Span]| -> Vec<Span> {
            spans
                .iter()
                .map(|span| Span { start: span.start, end: span.end, resource: venue.resource(span.amount) })
                .collect()
        };
        outcome.capacity = Some(venue.resource(plan.terms.scale.capacity));
        outcome.user_limit = plan.terms.user_limit().map(|limit| venue.resource(limit));
        outcome.existing =
            plan.load(job.arrival, job.deadline, budget).ok().map(|load| spans(&load.held(job.arrival, job.deadline)));
        let attempt = plan.attempt(job, budget);
        outcome.admission = Some(match attempt.refusal {
            None => Admission::Admitted,
            Some(Refusal::OutOfSteps) => Admission::Unknown,
            Some(_) => Admission::Refused,
        });
        if outcome.admission != Some(Admission::Unknown) && !attempt.stages.is_empty() {
            outcome.planner = Some(if attempt.greedy { Planner::Greedy } else { Planner::Aligned });
            outcome.stages = Some(attempt.stages.iter().map(|own| spans(own)).collect());
        }
        outcome.allocation = attempt.refusal.is_none().then(|| spans(&attempt.allocation));
        outcome.shortage =
            attempt.refusal.and_then(Refusal::shortage).map(|planner::Shortage { time, slot, needed, free }| {
                Shortage {
                    stage: attempt.stage,
                    time,
                    resource: crate::yarn::sizing::field_name(&venue.limits, slot).into(),
                    needed,
                    free,
                }
            });
        if keep && attempt.refusal.is_none() {
            _ = plan.hold(&job.as_recorded(&attempt.allocation), job.period, true, budget);
        }
        Some(attempt)
    }

    fn tell<'n>(
        &self,
        attempt: &Attempt,
        job: &Job,
        index: usize,
        node: Node<'n>,
        stages: &[Node<'n>],
        findings: &mut Findings<'n>,
    ) {
        match (attempt.refusal, attempt.dropped, self.plans.get(index)) {
            (Some(refusal), _, Some((_, plan))) => {
                let stage = attempt
                    .stage
                    .and_then(|stage| stages.get(stage))
                    .filter(|_| !matches!(refusal, Refusal::OutOfSteps));
                let (map, field) = stage.map_or((node, "deadline"), |&stage| (stage, ""));
                refusals::explain(refusal, attempt, job, &plan.terms, &self.venue)
                    .into_iter()
                    .for_each(|problem| findings.add(map, field, problem));
            }
            (None, Some((start, end)), _) => findings.add(node, "recurrence", refusals::cut(start, end)),
            _ => {}
        }
    }
}

/// `None` if a time is too far from zero to plan with.
pub(super) fn job_of(definition: &ReservationDefinition, period: i64, venue: &Venue) -> Option<Job> {
    let plannable = |time: i64| (-LONGEST_TIME..=LONGEST_TIME).contains(&time).then_some(time);
    let mut stages = Vec::with_capacity(definition.requests.len());
    for request in &definition.requests {
        let (containers, concurrency) = (request.num_containers, request.concurrency);
        let gangs =
            (containers > 0 && concurrency > 0 && containers % concurrency == 0).then(|| containers / concurrency);
        stages.push(Stage {
            capability: venue.amount(&request.capability),
            concurrency,
            gangs,
            duration: plannable(request.duration)?,
        });
    }
    let (arrival, deadline) = (plannable(definition.arrival)?, plannable(definition.deadline)?);
    Some(Job { arrival, deadline, interpreter: definition.interpreter, period, stages })
}
