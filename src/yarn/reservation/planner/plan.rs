use super::{Budget, Curve, Evidence, Job, LONGEST_TIME, Load, Planned, Refusal, Resources, Scale, average};

/// What the settings fix about a queue's plan. No time here is beyond `LONGEST_TIME`.
#[derive(Clone, Copy)]
pub struct PlanSettings {
    pub scale: Scale,
    pub largest_container: Resources,
    pub step: i64,
    pub longest_period: i64,
    pub forwards: bool,
    /// The aligned allocator's smoothness, which is not 0, or `None` when only the greedy one runs.
    pub smoothness: Option<i32>,
    /// The most that the sharing policy lets one user hold at once.
    pub at_once: Resources,
    /// The most that it lets one user hold on average over `window`. With a window of 0 there is no such limit.
    pub average: Resources,
    pub window: i64,
}

impl PlanSettings {
    /// False if the job's period does not suit the plan, or a time is too far from zero to plan with.
    pub fn can_plan(&self, job: &Job) -> bool {
        let mut times = job.stages.iter().map(|stage| stage.duration).chain([job.arrival, job.deadline]);
        let takes_period = job.period == 0 || (job.period > 0 && self.longest_period % job.period == 0);
        takes_period && times.all(|time| (-LONGEST_TIME..=LONGEST_TIME).contains(&time))
    }

    pub fn limits_users(&self) -> bool {
        self.scale.exceeds(&self.scale.capacity, &self.at_once)
    }
}

/// A queue's plan, with the reservations that it has admitted.
pub struct Plan {
    pub settings: PlanSettings,
    everyone: Load,
    own: Load,
}

impl Plan {
    pub fn new(settings: PlanSettings) -> Self {
        Self { settings, everyone: Load::default(), own: Load::default() }
    }

    /// Records an allocation over time or, with a period, over offsets into it. `own` is for the same user's.
    pub fn hold(&mut self, allocation: &Curve, period: i64, own: bool, budget: &Budget) {
        self.everyone.add(allocation, period, self.settings.longest_period, budget);
        if own {
            self.own.add(allocation, period, self.settings.longest_period, budget);
        }
    }

    pub fn load(&self, start: i64, end: i64, budget: &Budget) -> Curve {
        self.everyone.around(start, end, self.settings.longest_period, false, budget)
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
        let (PlanSettings { scale, at_once, longest_period, .. }, once) = (&self.settings, &self.everyone.once);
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
            if self.settings.window > 0 {
                allowed.subtract(&self.own.around(start, end, *longest_period, false, budget), budget);
                free.combine(&allowed, budget, |free, allowed| scale.smaller(free, allowed));
            }
            let is_first = shift == 0;
            let lesser =
                |least: &Resources, free: &Resources| if is_first { *free } else { scale.smaller(least, free) };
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
        let PlanSettings { window, longest_period, .. } = self.settings;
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
        average::check(&self.settings.average, self.settings.window, &usage, open_ended, start..end, budget, evidence)
    }
}
