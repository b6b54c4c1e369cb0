use super::{Allocations, Budget, Curve, PlanSettings, Resources, Stage};

/// A stage being placed. The allocators walk through its window from the start, or backwards from the end.
pub struct Placing<'a> {
    pub settings: &'a PlanSettings,
    pub stage: &'a Stage,
    /// What one of its gangs needs.
    pub gang: Resources,
    pub start: i64,
    pub end: i64,
    /// The stage's duration, rounded to the step.
    pub duration: i64,
    /// What is free before this stage, which does not change as its gangs are placed.
    pub free: Curve,
    pub placed: Allocations,
    pub budget: &'a Budget,
}

impl Placing<'_> {
    pub fn length(&self) -> i64 {
        self.end - self.start
    }

    /// The start of the span of this length that begins `walked` milliseconds into the walk.
    pub fn time(&self, walked: i64, length: i64) -> i64 {
        if self.settings.forwards { self.start + walked } else { self.end - walked - length }
    }

    /// The value of a curve at `walked`, and how far into the walk it lasts.
    pub fn ahead<'c>(&self, curve: &'c Curve, walked: i64) -> (&'c Resources, i64) {
        let stretch = curve.stretch_at(self.time(walked, 1));
        let (start, end) = (stretch.start.max(self.start), stretch.end.min(self.end));
        (stretch.amount, if self.settings.forwards { end - self.start } else { self.end - start })
    }

    /// How many whole durations there are in a length of time.
    pub fn durations_in(&self, length: i64) -> i64 {
        length.checked_div(self.duration).unwrap_or(0)
    }

    /// Places so many gangs at `walked`, and again straight after, `times` in all.
    pub fn place(&mut self, gangs: i32, walked: i64, times: i64) {
        let length = times * self.duration;
        let start = self.time(walked, length);
        self.placed.add(start, start + length, &self.stage.amount_of(gangs));
        self.budget.spend_on_changes(2);
    }
}

/// Java's division truncates, so this is not the ceiling of a negative time.
pub fn round_up(time: i64, step: i64) -> i64 {
    round_down(time + step - 1, step)
}

pub fn round_down(time: i64, step: i64) -> i64 {
    time - time.checked_rem(step).unwrap_or(0)
}
