use super::pass::{Allocator, Pass};
use super::{Amount, Attempt, Budget, Curve, Job, Load, Planned, Refusal, Scale, Shortage, Span, Stage, average};
use crate::yarn::reservation::Interpreter;

/// What the settings fix about a queue's plan. No time here is beyond `LONGEST_TIME`.
#[derive(Clone, Copy)]
pub struct Terms {
    pub scale: Scale,
    pub largest_container: Amount,
    pub step: i64,
    pub longest_period: i64,
    pub forwards: bool,
    /// The aligned allocator's smoothness, which is not 0, or `None` when only the greedy one runs.
    pub smoothness: Option<i32>,
    pub quota: Option<Quota>,
}

impl Terms {
    /// False if the job's period does not suit the plan, or a time is too far from zero to plan with.
    pub fn can_plan(&self, job: &Job) -> bool {
        let is_near = |time: i64| time.unsigned_abs() <= super::LONGEST_TIME as u64;
        let times_are_near =
            is_near(job.arrival) && is_near(job.deadline) && job.stages.iter().all(|stage| is_near(stage.duration));
        times_are_near && (job.period == 0 || (job.period > 0 && self.longest_period % job.period == 0))
    }

    /// Lengthens the longest period to its least multiple that `period` divides, if there is one within reach.
    pub fn make_room_for_period(&mut self, period: i64) {
        let (mut divisor, mut rest) = (self.longest_period, period);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let multiple = (self.longest_period / divisor).checked_mul(period);
        self.longest_period =
            multiple.filter(|multiple| (1..=super::LONGEST_TIME).contains(multiple)).unwrap_or(self.longest_period);
    }

    /// The most that one user may hold at once, if that is less than the plan has.
    pub fn user_limit(&self) -> Option<Amount> {
        self.quota.map(|quota| quota.at_once).filter(|&limit| self.scale.exceeds(self.scale.capacity, limit))
    }
}

/// The sharing policy's limits on one user.
#[derive(Clone, Copy)]
pub struct Quota {
    pub at_once: Amount,
    pub average: Amount,
    /// The time over which `average` is taken.
    pub window: i64,
}

/// A queue's plan, with the reservations that it has admitted.
pub struct Plan {
    pub terms: Terms,
    everyone: Load,
    own: Load,
}

impl Plan {
    pub fn new(terms: Terms) -> Self {
        Self { terms, everyone: Load::default(), own: Load::default() }
    }

    /// Records a reservation's spans: times or, with a period, offsets into it. `own` is for the same user's.
    pub fn hold(&mut self, spans: &[Span], period: i64, own: bool, budget: &Budget) -> Planned<()> {
        self.everyone.add(spans, period, self.terms.longest_period, budget)?;
        if own { self.own.add(spans, period, self.terms.longest_period, budget) } else { Ok(()) }
    }

    pub fn load(&self, start: i64, end: i64, budget: &Budget) -> Planned<Curve> {
        self.everyone.around(start, end, self.terms.longest_period, budget)
    }

    /// Tries the aligned allocator and then the greedy one, whose refusal is the one that stands.
    pub fn attempt(&self, job: &Job, budget: &Budget) -> Attempt {
        if job.period > 0 && job.period < job.deadline - job.arrival {
            return Attempt { refusal: Some(Refusal::Nothing), ..Attempt::default() };
        }
        if let Some((stage, shortage)) = self.oversized_gang(job) {
            return Attempt {
                refusal: Some(Refusal::GangTooLarge(shortage)),
                stage: Some(stage),
                ..Attempt::default()
            };
        }
        if let Some(smoothness) = self.terms.smoothness {
            let attempt = Pass { plan: self, job, allocator: Allocator::Aligned { smoothness }, budget }.run();
            if attempt.refusal.is_none_or(Refusal::is_final) {
                return attempt;
            }
        }
        Pass { plan: self, job, allocator: Allocator::Greedy, budget }.run()
    }

    /// The validator's one test that needs the plan, which it leaves out under R_ANY.
    fn oversized_gang(&self, job: &Job) -> Option<(usize, Shortage)> {
        let scale = &self.terms.scale;
        let is_oversized =
            |stage: &Stage| job.interpreter != Interpreter::Any && scale.exceeds(stage.amount_of(1), scale.capacity);
        let index = job.stages.iter().position(is_oversized)?;
        let gang = Span { start: job.arrival, end: job.deadline, amount: job.stages.get(index)?.amount_of(1) };
        Some((index, Shortage::of(gang, scale.capacity)?))
    }

    /// What this user may still reserve in `start..end`; with a period, the least over its repeats.
    pub(super) fn free(&self, start: i64, end: i64, period: i64, budget: &Budget) -> Planned<Curve> {
        if period > 0 && period < end - start {
            return Err(Refusal::Nothing);
        }
        // Hadoop throws when it looks up a reversed window in which the load changes.
        let once = &self.everyone.once;
        if once.changes_until(end) < once.changes_until(start) && once.first_time() < Some(start) {
            return Err(Refusal::ReversedWindow);
        }
        let mut least = self.free_once(start, end, budget)?;
        let repeats = if period > 0 && !self.everyone.is_empty() { self.terms.longest_period / period } else { 1 };
        for shift in (1..repeats).map(|repeat| repeat * period) {
            let later = self.free_once(start + shift, end + shift, budget)?.shifted(-shift);
            least = least.combined(&later, budget, &|a, b| self.terms.scale.smaller(a, b))?;
        }
        Ok(least)
    }

    fn free_once(&self, start: i64, end: i64, budget: &Budget) -> Planned<Curve> {
        let Terms { scale, quota, longest_period, .. } = &self.terms;
        if self.everyone.is_empty() {
            return Ok(Curve::flat(
                start,
                quota.map_or(scale.capacity, |quota| scale.smaller(scale.capacity, quota.at_once)),
            ));
        }
        let load = self.load(start, end, budget)?.since(start);
        for held in load.stretches(start, end) {
            if let Some(shortage) = Shortage::of(held, scale.capacity) {
                return Err(Refusal::Overbooked(shortage));
            }
        }
        let free = Curve::flat(start, scale.capacity).minus(&load, budget)?;
        let Some(quota) = quota else { return Ok(free) };
        let own = self.own.around(start, end, *longest_period, budget)?.since(start);
        free.combined(&own, budget, &|free, own| scale.smaller(free, quota.at_once.minus(own)))
    }

    /// The sharing policy, which judges the finished allocation in every resource, whatever the calculator.
    pub(super) fn allow(&self, job: &Job, allocation: &[Span], budget: &Budget) -> Planned<()> {
        let free = self.free(job.arrival, job.deadline, job.period, budget)?;
        for held in allocation {
            for stretch in free.stretches(held.start.max(job.arrival), held.end.min(job.deadline)) {
                if let Some(shortage) = Shortage::of(Span { amount: held.amount, ..stretch }, stretch.amount) {
                    return Err(Refusal::Overcommit(shortage));
                }
            }
        }
        let Some(quota) = &self.terms.quota else { return Ok(()) };
        let (start, end) = (job.arrival - quota.window, job.deadline + quota.window);
        let held = self.own.over(start, end, self.terms.longest_period, self.own.is_marked(), budget)?;
        let mut usage = Curve::total(&job.as_recorded(allocation));
        if job.period > 0 {
            usage = usage.repeated(job.period, start, end, budget)?;
        }
        let open_ended = !held.is_empty() || self.own.is_marked() || (job.period > 0 && allocation.len() > 1);
        usage = if usage.is_empty() { held } else { usage.plus(&held, budget)? };
        average::check(quota, &usage, open_ended, start, end, budget)
    }
}
