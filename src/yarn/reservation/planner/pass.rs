//! One allocator's pass over the stages of a reservation.

use super::placing::{round_down, round_up};
use super::{Attempt, Budget, Curve, Job, LONGEST_TIME, Pile, Placing, Plan, Planned, Refusal, Stage};
use super::{aligned, greedy, period_start};
use crate::yarn::reservation::Interpreter;

pub struct Pass<'a> {
    pub plan: &'a Plan,
    pub job: &'a Job,
    /// The aligned allocator's, or `None` for the greedy one.
    pub smoothness: Option<i32>,
    pub budget: &'a Budget,
    /// Its allocation holds the stages placed so far.
    pub attempt: &'a mut Attempt,
    /// The weight and the duration of the ordered stages that remain at each turn, with the next turn's last.
    pub remaining: Vec<(f64, i64)>,
}

impl<'a> Pass<'a> {
    pub fn run(&mut self) -> Planned {
        let (job, terms) = (self.job, &self.plan.terms);
        self.attempt.stages.resize_with(job.stages.len(), Curve::default);
        self.validate()?;
        let load = self.plan.load(round_up(job.arrival, terms.step), round_down(job.deadline, terms.step), self.budget);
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
        let (job, scale) = (self.job, &self.plan.terms.scale);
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
        if self.plan.terms.forwards { turn } else { self.job.stages.len() - 1 - turn }
    }

    fn sum_remaining(&mut self) {
        let (mut weight, mut duration) = (0.0, 0i64);
        for turn in (0..self.job.stages.len()).rev() {
            let Some(stage) = self.job.stages.get(self.index(turn)) else { return };
            weight += stage.weight();
            duration = duration.saturating_add(round_up(stage.duration, self.plan.terms.step));
            self.remaining.push((weight, duration));
        }
    }

    /// An ordered stage has what the stages before it left. The aligned allocator gives it only its share of the slack.
    fn window(&mut self, stage: &Stage) -> (i64, i64) {
        let (job, placed, step) = (self.job, &self.attempt.allocation, self.plan.terms.step);
        let (start, end) = match (job.interpreter.is_ordered(), self.plan.terms.forwards) {
            (false, _) => return (job.arrival, job.deadline),
            (true, true) => (placed.end_or(job.arrival), job.deadline),
            (true, false) => (job.arrival, placed.start_or(job.deadline)),
        };
        let Some((weight, needed)) = self.remaining.pop() else { return (start, end) };
        let slack = (end - start).saturating_sub(needed);
        // With no memory in the remaining stages the share is NaN, and the time becomes 0, as it does in Java.
        let (share, duration) = (slack as f64 * (stage.weight() / weight), round_up(stage.duration, step));
        let time = |time: f64| (time as i64).clamp(-LONGEST_TIME, LONGEST_TIME);
        if self.plan.terms.forwards {
            (start, round_down(time((start + duration) as f64 + share), step))
        } else {
            (round_up(time((end - duration) as f64 - share), step), end)
        }
    }
    fn place(&mut self, turn: usize, load: &Curve) -> Planned {
        let (terms, budget, index) = (&self.plan.terms, self.budget, self.index(turn));
        self.attempt.stage = Some(index);
        let stage = self.job.stages.get(index).filter(|stage| stage.gangs > 0).ok_or(Refusal::Malformed)?;
        if terms.scale.exceeds(&stage.capability, &terms.largest_container) {
            return Err(Refusal::TooLarge);
        }
        let (start, end) = self.window(stage);
        let round = if self.smoothness.is_some() { round_up } else { greedy::rounded_duration };
        let (duration, evidence) = (round(stage.duration, terms.step), &mut self.attempt.evidence);
        (evidence.time, evidence.until) = (start, end);
        if !budget.spend_on_changes(1) {
            return Err(Refusal::OutOfSteps);
        }
        if self.smoothness.is_none() && duration > end - start {
            return Err(Refusal::NoTime);
        }
        let free = self.plan.free(start, end, self.job.period, budget, evidence)?;
        let gang = stage.amount_of(1);
        let mut placing = Placing { terms, stage, gang, start, end, duration, free, placed: Pile::default(), budget };
        let (mut earlier, mut seam) = (self.attempt.allocation.around(start, end), None);
        match self.smoothness {
            None => {
                placing.free.subtract(&earlier, budget);
                greedy::place(&mut placing, evidence, &mut seam)
            }
            Some(_) if duration == 0 => Err(Refusal::ZeroDuration),
            Some(smoothness) => {
                // One curve of all that is held then tells both how full a slot is and what is left in it.
                let others = load.around(start, end);
                earlier.add(&others, budget);
                placing.free.add(&others, budget);
                aligned::place(&mut placing, &earlier, smoothness)
            }
        }?;
        let own = self.attempt.stages.get_mut(index).ok_or(Refusal::Nothing)?;
        *own = placing.placed.total();
        if self.job.interpreter == Interpreter::OrderNoGap
            && let Some(time) = seam.or(gap(own, &self.attempt.allocation, terms.forwards, start))
        {
            evidence.time = time;
            return Err(Refusal::Gap);
        }
        self.attempt.allocation.stack(own, budget);
        Ok(())
    }

    /// Of a recurring reservation, Hadoop keeps only what comes before the end of the period in which it starts.
    fn finish(&mut self) -> Planned {
        let (attempt, period) = (&mut *self.attempt, self.job.period);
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
