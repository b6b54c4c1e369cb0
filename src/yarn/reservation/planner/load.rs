use super::{Amount, Budget, Curve, Planned, Span};

/// What admitted reservations hold.
#[derive(Clone, Default)]
pub struct Load {
    pub once: Curve,
    /// By offset into the plan's longest period.
    recurring: Curve,
    recurring_spans: usize,
}

impl Load {
    pub fn is_empty(&self) -> bool {
        self.once.is_empty() && self.recurring.is_empty()
    }

    /// Adds spans of time or, with a period, of offsets into it.
    pub fn add(&mut self, spans: &[Span], period: i64, longest_period: i64, budget: &Budget) -> Planned<()> {
        let curve = Curve::total(spans);
        if period == 0 {
            self.once = curve.plus(&self.once, budget)?;
        } else {
            self.recurring =
                self.recurring.combined(&curve.repeated(period, 0, longest_period, budget)?, budget, &Amount::plus)?;
            self.recurring_spans =
                self.recurring_spans.saturating_add(if period < longest_period { 2 } else { spans.len() });
        }
        Ok(())
    }

    pub fn around(&self, start: i64, end: i64, longest_period: i64, budget: &Budget) -> Planned<Curve> {
        self.over(start, end, longest_period, false, budget)
    }

    /// The load over `start..=end`. Hadoop trims it to that time only when it has two kinds to add up, and both the
    /// aligned allocator and the average limit can see the difference. A `marked` recurring load counts though empty.
    pub fn over(&self, start: i64, end: i64, longest_period: i64, marked: bool, budget: &Budget) -> Planned<Curve> {
        let (once, recurring) =
            (self.once.around(start, end), self.recurring.repeated(longest_period, start, end, budget)?);
        budget.spend(once.points.len() + 8)?;
        if once.is_empty() || (recurring.is_empty() && !marked) {
            return Ok(if once.is_empty() { recurring } else { once });
        }
        let mut both = once.plus(&recurring, budget)?.since(start);
        both.set(end, Amount::ZERO);
        Ok(both)
    }

    /// True when Hadoop's record of the recurring load ends in a marker at the end of time, as every sum of its does.
    pub fn is_marked(&self) -> bool {
        self.recurring_spans > 1
    }
}
