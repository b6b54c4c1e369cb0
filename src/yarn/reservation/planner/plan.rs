use super::pass::Pass;
use super::{Amount, Attempt, Budget, Curve, Evidence, Job, LONGEST_TIME, Load, Planned, Refusal, Scale, average};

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
    /// The most that the sharing policy lets one user hold at once.
    pub at_once: Amount,
    /// The most that it lets one user hold on average over `window`. With a window of 0 there is no such limit.
    pub average: Amount,
    pub window: i64,
}

impl Terms {
    /// False if the job's period does not suit the plan, or a time is too far from zero to plan with.
    pub fn can_plan(&self, job: &Job) -> bool {
        let mut furthest = job.arrival.unsigned_abs().max(job.deadline.unsigned_abs());
        for stage in &job.stages {
            furthest = furthest.max(stage.duration.unsigned_abs());
        }
        furthest <= LONGEST_TIME as u64 && self.takes_period(job.period)
    }

    pub fn takes_period(&self, period: i64) -> bool {
        period >= 0 && self.longest_period.checked_rem(period).unwrap_or(0) == 0
    }

    pub fn limits_users(&self) -> bool {
        self.scale.exceeds(&self.scale.capacity, &self.at_once)
    }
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

    /// Records an allocation over time or, with a period, over offsets into it. `own` is for the same user's.
    pub fn hold(&mut self, allocation: &Curve, period: i64, own: bool, budget: &Budget) {
        self.everyone.add(allocation, period, self.terms.longest_period, budget);
        if own {
            self.own.add(allocation, period, self.terms.longest_period, budget);
        }
    }

    pub fn load(&self, start: i64, end: i64, budget: &Budget) -> Curve {
        self.everyone.around(start, end, self.terms.longest_period, false, budget)
    }

    /// Tries the aligned allocator and then the greedy one, whose refusal is the one that stands.
    pub fn attempt(&self, job: &Job, budget: &Budget) -> Attempt {
        let mut smoothness = self.terms.smoothness;
        loop {
            let mut attempt = Attempt::default();
            let result =
                Pass { plan: self, job, smoothness, budget, attempt: &mut attempt, remaining: Vec::new() }.run();
            attempt.refusal = if budget.is_spent() { Some(Refusal::OutOfSteps) } else { result.err() };
            if smoothness.take().is_none() || attempt.refusal.is_none_or(Refusal::is_final) {
                return attempt;
            }
        }
    }

    /// What this user may still reserve in `start..end`; with a period, the least over its repeats.
    pub(super) fn free(
        &self,
        start: i64,
        end: i64,
        period: i64,
        budget: &Budget,
        evidence: &mut Evidence,
    ) -> Result<Curve, Refusal> {
        let (Terms { scale, at_once, longest_period, .. }, once) = (&self.terms, &self.everyone.once);
        if period > 0 && period < end - start {
            return Err(Refusal::Nothing);
        }
        // Hadoop throws when it looks up a reversed window in which the load changes.
        if once.changes_until(end) < once.changes_until(start) && once.start_or(start) < start {
            return Err(Refusal::ReversedWindow);
        }
        let (mut least, mut shift) = (Curve::flat(start, &scale.smaller(&scale.capacity, at_once)), 0);
        while !self.everyone.is_empty() && shift < *longest_period && budget.spend(8) {
            let (start, end) = (start + shift, end + shift);
            let load = self.load(start, end, budget);
            for held in load.stretches(start, end) {
                if evidence.finds_short(held.start, held.amount, &scale.capacity) {
                    return Err(Refusal::Overbooked);
                }
            }
            let (mut free, mut allowed) = (Curve::flat(start, &scale.capacity), Curve::flat(start, at_once));
            free.subtract(&load, budget);
            if self.terms.window > 0 {
                allowed.subtract(&self.own.around(start, end, *longest_period, false, budget), budget);
                free.combine(&allowed, budget, &|free, allowed| scale.smaller(free, allowed));
            }
            let is_first = shift == 0;
            let lesser = &|least: &Amount, free: &Amount| if is_first { *free } else { scale.smaller(least, free) };
            least.combine(&free.shifted(start, end, -shift), budget, lesser);
            shift += if period > 0 { period } else { *longest_period };
        }
        Ok(least)
    }

    /// The sharing policy, which judges the finished allocation in every resource, whatever the calculator.
    pub(super) fn allow(&self, job: &Job, allocation: &Curve, budget: &Budget, evidence: &mut Evidence) -> Planned {
        let free = self.free(job.arrival, job.deadline, job.period, budget, evidence)?;
        for held in allocation.stretches(job.arrival, job.deadline) {
            for free in free.stretches(held.start, held.end) {
                if !held.amount.is_zero() && evidence.finds_short(free.start, held.amount, free.amount) {
                    return Err(Refusal::Overcommit);
                }
            }
        }
        let Terms { window, longest_period, .. } = self.terms;
        if window == 0 {
            return Ok(());
        }
        let (start, end) = (job.arrival - window, job.deadline + window);
        let mut usage = job.as_recorded(allocation);
        if job.period > 0 {
            usage = usage.repeated(job.period, start, end, budget);
        }
        let held = self.own.around(start, end, longest_period, true, budget);
        let open_ended = !held.is_empty() || self.own.is_marked || (job.period > 0 && allocation.changes() > 2);
        usage.add(&held, budget);
        average::check(&self.terms, &usage, open_ended, start..end, budget, evidence)
    }
}
