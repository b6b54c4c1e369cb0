//! One allocator's pass over the stages of a reservation.

use super::placing::{round_down, round_up};
use super::{Allocations, Attempt, Budget, Curve, Job, LONGEST_TIME, Placing, Plan, Planned, Refusal, Stage};
use super::{aligned, greedy, period_start};
use crate::yarn::model::Interpreter;

impl Plan {
    /// Tries the aligned allocator and then the greedy one, whose refusal is the one that stands.
    pub fn attempt(&self, job: &Job, budget: &Budget) -> Attempt {
        let aligned = self.settings.smoothness.map(|smoothness| self.pass(job, Some(smoothness), budget));
        aligned
            .filter(|attempt| attempt.refusal.is_none_or(Refusal::is_final))
            .unwrap_or_else(|| self.pass(job, None, budget))
    }

    fn pass(&self, job: &Job, smoothness: Option<i32>, budget: &Budget) -> Attempt {
        let mut pass = Pass { plan: self, job, smoothness, budget, attempt: Attempt::default(), remaining: Vec::new() };
        let result = pass.run();
        Attempt { refusal: if budget.is_spent() { Some(Refusal::OutOfSteps) } else { result.err() }, ..pass.attempt }
    }
}

struct Pass<'a> {
    plan: &'a Plan,
    job: &'a Job,
    /// The aligned allocator's, or `None` for the greedy one.
    smoothness: Option<i32>,
    budget: &'a Budget,
    /// Its allocation holds the stages placed so far.
    attempt: Attempt,
    /// The weight and the duration of the ordered stages that remain at each turn, with the next turn's last.
    remaining: Vec<(f64, i64)>,
}

impl Pass<'_> {
    fn run(&mut self) -> Planned {
        let (job, settings) = (self.job, &self.plan.settings);
        self.attempt.stages.resize_with(job.stages.len(), Curve::default);
        self.validate()?;
        let load =
            self.plan.load(round_up(job.arrival, settings.step), round_down(job.deadline, settings.step), self.budget);
        if self.smoothness.is_some() && job.interpreter.is_ordered() {
            self.sum_remaining();
        }
        let mut miss = Refusal::Nothing;
        for turn in 0..job.stages.len() {
            match self.place(turn, &load) {
                Err(refusal) if job.interpreter == Interpreter::Any && refusal.is_a_miss() => miss = refusal,
                Ok(()) if job.interpreter != Interpreter::Any => {}
                Ok(()) => {
                    miss = Refusal::Nothing;
                    break;
                }
                refused => return refused,
            }
        }
        if self.attempt.allocation.is_empty() { Err(miss) } else { self.finish() }
    }

    /// The validator's one test that needs the plan, which it leaves out under R_ANY.
    fn validate(&mut self) -> Planned {
        let (job, scale) = (self.job, &self.plan.settings.scale);
        for (index, stage) in job.stages.iter().enumerate() {
            let gang = stage.amount_of(1);
            if job.interpreter != Interpreter::Any && scale.exceeds(&gang, &scale.capacity) {
                self.attempt.stage = Some(index);
                self.attempt.evidence.finds_short(job.arrival, &gang, &scale.capacity);
                return Err(Refusal::GangTooLarge);
            }
        }
        Ok(())
    }

    /// The index of the stage that is placed in this turn.
    fn index(&self, turn: usize) -> usize {
        if self.plan.settings.forwards { turn } else { self.job.stages.len() - 1 - turn }
    }

    fn sum_remaining(&mut self) {
        let (mut weight, mut duration) = (0.0, 0i64);
        for turn in (0..self.job.stages.len()).rev() {
            let Some(stage) = self.job.stages.get(self.index(turn)) else { return };
            weight += stage.weight();
            duration = duration.saturating_add(round_up(stage.duration, self.plan.settings.step));
            self.remaining.push((weight, duration));
        }
    }

    /// An ordered stage has what the stages before it left. The aligned allocator gives it only its share of the slack.
    fn window(&mut self, stage: &Stage) -> (i64, i64) {
        let (job, placed, step) = (self.job, &self.attempt.allocation, self.plan.settings.step);
        let (start, end) = match (job.interpreter.is_ordered(), self.plan.settings.forwards) {
            (false, _) => return (job.arrival, job.deadline),
            (true, true) => (placed.end_or(job.arrival), job.deadline),
            (true, false) => (job.arrival, placed.start_or(job.deadline)),
        };
        let Some((weight, needed)) = self.remaining.pop() else { return (start, end) };
        let slack = (end - start).saturating_sub(needed);
        // With no memory in the remaining stages the share is NaN, and the time becomes 0, as it does in Java.
        let (share, duration) = (slack as f64 * (stage.weight() / weight), round_up(stage.duration, step));
        let time = |time: f64| (time as i64).clamp(-LONGEST_TIME, LONGEST_TIME);
        if self.plan.settings.forwards {
            (start, round_down(time((start + duration) as f64 + share), step))
        } else {
            (round_up(time((end - duration) as f64 - share), step), end)
        }
    }

    fn place(&mut self, turn: usize, load: &Curve) -> Planned {
        let (settings, budget, index) = (&self.plan.settings, self.budget, self.index(turn));
        self.attempt.stage = Some(index);
        let stage = self.job.stages.get(index).filter(|stage| stage.gangs > 0).ok_or(Refusal::Malformed)?;
        if settings.scale.exceeds(&stage.capability, &settings.largest_container) {
            return Err(Refusal::TooLarge);
        }
        let (start, end) = self.window(stage);
        let round = if self.smoothness.is_some() { round_up } else { greedy::rounded_duration };
        let (duration, evidence) = (round(stage.duration, settings.step), &mut self.attempt.evidence);
        (evidence.time, evidence.until) = (start, end);
        if !budget.spend_on_changes(1) {
            return Err(Refusal::OutOfSteps);
        }
        if self.smoothness.is_none() && duration > end - start {
            return Err(Refusal::NoTime);
        }
        let free = self.plan.free(start, end, self.job.period, budget, evidence)?;
        let gang = stage.amount_of(1);
        let mut placing =
            Placing { settings, stage, gang, start, end, duration, free, placed: Allocations::default(), budget };
        let mut earlier = self.attempt.allocation.around(start, end);
        let seam = match self.smoothness {
            None => {
                placing.free.subtract(&earlier, budget);
                greedy::place(&mut placing, evidence)?
            }
            Some(_) if duration == 0 => return Err(Refusal::ZeroDuration),
            Some(smoothness) => {
                // One curve of all that is held then tells both how full a slot is and what is left in it.
                let others = load.around(start, end);
                earlier.add(&others, budget);
                placing.free.add(&others, budget);
                aligned::place(&mut placing, &earlier, smoothness)?;
                None
            }
        };
        let own = self.attempt.stages.get_mut(index).ok_or(Refusal::Nothing)?;
        *own = placing.placed.total();
        if self.job.interpreter == Interpreter::OrderNoGap
            && let Some(time) = seam.or(gap(own, &self.attempt.allocation, settings.forwards, start))
        {
            evidence.time = time;
            return Err(Refusal::Gap);
        }
        self.attempt.allocation.stack(own, budget);
        Ok(())
    }

    /// Of a recurring reservation, Hadoop keeps only what comes before the end of the period in which it starts.
    fn finish(&mut self) -> Planned {
        let (attempt, period) = (&mut self.attempt, self.job.period);
        let (first, last) = (attempt.allocation.start_or(0), attempt.allocation.end_or(0));
        let end = if period > 0 { last.min(period_start(first, period) + period) } else { last };
        (attempt.allocation, attempt.dropped, attempt.stage) = (attempt.allocation.cut(first, end), end..last, None);
        let allowed = self.plan.allow(self.job, &attempt.allocation, self.budget, &mut attempt.evidence);
        if allowed == Err(Refusal::Overcommit) {
            attempt.stage =
                attempt.stages.iter().rposition(|own| !own.stretch_at(attempt.evidence.time).amount.is_zero());
        }
        allowed
    }
}

/// A time at which nothing runs, within a stage or between it and those before it. An empty stage is all gap.
fn gap(stage: &Curve, earlier: &Curve, forwards: bool, otherwise: i64) -> Option<i64> {
    let (start, end) = (stage.start_or(otherwise), stage.end_or(otherwise));
    let between = if forwards { earlier.end_or(start)..start } else { end..earlier.start_or(end) };
    if stage.is_empty() || !between.is_empty() {
        return Some(between.start);
    }
    let within = stage.stretches(start, end).find(|stretch| stretch.start > start && stretch.amount.is_zero());
    within.map(|stretch| stretch.start)
}
