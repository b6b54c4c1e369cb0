use super::{Budget, Curve};

/// What admitted reservations hold.
#[derive(Default)]
pub struct Load {
    pub once: Curve,
    /// By offset into the plan's longest period.
    recurring: Curve,
    /// Hadoop's record of the recurring load ends in a marker at the end of time, once it is a sum of two spans.
    pub is_marked: bool,
}

impl Load {
    pub fn is_empty(&self) -> bool {
        self.once.is_empty() && self.recurring.is_empty()
    }

    /// Adds a curve over time or, with a period, over offsets into it.
    pub fn add(&mut self, curve: &Curve, period: i64, longest_period: i64, budget: &Budget) {
        if period == 0 {
            return self.once.add(curve, budget);
        }
        self.is_marked |=
            !curve.is_empty() && (period < longest_period || self.recurring.changes() + curve.changes() > 2);
        self.recurring.add(&curve.repeated(period, 0, longest_period, budget), budget);
    }

    /// The load over `start..=end`. Hadoop trims it to that time only when it has two kinds to add up, and both the
    /// aligned allocator and the average limit can see the difference. For the latter, a mere marker is such a kind.
    pub fn around(&self, start: i64, end: i64, longest_period: i64, heeds_marker: bool, budget: &Budget) -> Curve {
        let recurring = self.recurring.repeated(longest_period, start, end, budget);
        let mut load = self.once.around(start, end);
        budget.spend(load.changes() + 8);
        if load.is_empty() {
            return recurring;
        }
        if recurring.is_empty() && !(heeds_marker && self.is_marked) {
            return load;
        }
        load.add(&recurring, budget);
        let mut trimmed = Curve::default();
        for stretch in load.stretches(load.start_or(start).max(start), end) {
            trimmed.set(stretch.start, stretch.amount);
        }
        trimmed.set(end, &super::Resources::ZERO);
        trimmed
    }
}
