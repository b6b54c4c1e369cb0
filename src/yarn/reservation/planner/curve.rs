use super::{Amount, Budget, Planned};
use crate::support::sorted_indexes;

/// An amount that is held from `start` until just before `end`.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: i64,
    pub end: i64,
    pub amount: Amount,
}

/// An amount over time, as the times at which it changes. It is zero before the first, and keeps its last value.
#[derive(Clone, Default)]
pub struct Curve {
    pub points: Vec<(i64, Amount)>,
}

impl Curve {
    pub fn flat(start: i64, amount: Amount) -> Self {
        Self { points: vec![(start, amount)] }
    }

    /// The total of spans that may overlap. As in Hadoop, one that ends before it starts is never given back.
    pub fn total(spans: &[Span]) -> Self {
        let mut changes = Vec::with_capacity(2 * spans.len());
        for &Span { start, end, amount } in spans.iter().filter(|span| !span.amount.is_zero()) {
            changes.push((start, amount));
            changes.push((end, if end < start { Amount::ZERO } else { Amount::ZERO.minus(amount) }));
        }
        let time = |index: usize| changes.get(index).map(|change| change.0);
        let (mut curve, mut level) = (Self::default(), Amount::ZERO);
        for index in sorted_indexes(changes.len(), &|a, b| time(a).cmp(&time(b))) {
            let (at, change) = changes.get(index).copied().unwrap_or_default();
            level = level.plus(change);
            curve.set(at, level);
        }
        curve
    }

    /// Gives it a value from `at` on, where `at` is no earlier than its last change.
    pub fn set(&mut self, at: i64, amount: Amount) {
        self.points.pop_if(|last| last.0 == at);
        if self.points.last().is_none_or(|last| last.1 != amount) {
            self.points.push((at, amount));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub fn first_time(&self) -> Option<i64> {
        self.points.first().map(|point| point.0)
    }

    pub fn last_time(&self) -> Option<i64> {
        self.points.last().map(|point| point.0)
    }

    /// How many changes there are up to and including `time`.
    pub fn changes_until(&self, time: i64) -> usize {
        self.points.partition_point(|point| point.0 <= time)
    }

    /// The unbroken stretch that follows the first `changes` changes.
    fn stretch(&self, changes: usize) -> Span {
        let before = changes.checked_sub(1).and_then(|index| self.points.get(index));
        let (start, amount) = before.copied().unwrap_or((i64::MIN, Amount::ZERO));
        Span { start, end: self.points.get(changes).map_or(i64::MAX, |point| point.0), amount }
    }

    pub fn stretch_at(&self, time: i64) -> Span {
        self.stretch(self.changes_until(time))
    }

    /// The stretches that make up `start..end`, cut to fit it.
    pub fn stretches(&self, start: i64, end: i64) -> Stretches<'_> {
        Stretches { curve: self, changes: self.changes_until(start), start, end }
    }

    /// The stretches between its first and last change in which something is held.
    pub fn spans(&self) -> Vec<Span> {
        self.held(self.first_time().unwrap_or(0), self.last_time().unwrap_or(0))
    }

    pub fn held(&self, start: i64, end: i64) -> Vec<Span> {
        let mut spans = Vec::new();
        for stretch in self.stretches(start, end) {
            if !stretch.amount.is_zero() {
                spans.push(stretch);
            }
        }
        spans
    }

    /// The changes that bear on `start..=end`: those within it, and the one that is in force at its start.
    pub fn around(&self, start: i64, end: i64) -> Self {
        let changes = self.changes_until(start).saturating_sub(1)..self.changes_until(end);
        Self { points: self.points.get(changes).unwrap_or_default().to_vec() }
    }

    /// The same from `start` on, with its first change no earlier than that.
    pub fn since(mut self, start: i64) -> Self {
        self.points.drain(..self.changes_until(start).saturating_sub(1));
        if let Some(first) = self.points.first_mut() {
            first.0 = first.0.max(start);
        }
        self
    }

    pub fn shifted(mut self, by: i64) -> Self {
        self.points.iter_mut().for_each(|point| point.0 += by);
        self
    }

    /// Takes its times as offsets into a period, and gives what `around` would of its endless repetition.
    pub fn repeated(&self, period: i64, start: i64, end: i64, budget: &Budget) -> Planned<Self> {
        let mut curve = Self::default();
        let mut origin = start - start.rem_euclid(period);
        while origin <= end && !self.is_empty() {
            let part = self.around(start - origin, end - origin).shifted(origin);
            budget.spend_on_spans(part.points.len() + 1)?;
            // A repetition's first change stays even if nothing changes: the average limit is tested at each one.
            curve.points.pop_if(|last| Some(last.0) == part.first_time());
            curve.points.extend(part.points);
            origin += period;
        }
        Ok(curve)
    }

    pub fn combined(&self, other: &Self, budget: &Budget, combine: &dyn Fn(Amount, Amount) -> Amount) -> Planned<Self> {
        let most = self.points.len() + other.points.len();
        budget.spend(most + 8)?;
        let mut curve = Self { points: Vec::with_capacity(most) };
        let (mut ours, mut theirs) = (0, 0);
        while ours + theirs < most {
            let (our_next, their_next) = (self.stretch(ours).end, other.stretch(theirs).end);
            ours += usize::from(our_next <= their_next);
            theirs += usize::from(their_next <= our_next);
            curve.set(our_next.min(their_next), combine(self.stretch(ours).amount, other.stretch(theirs).amount));
        }
        Ok(curve)
    }

    pub fn plus(self, other: &Self, budget: &Budget) -> Planned<Self> {
        if other.is_empty() { Ok(self) } else { self.combined(other, budget, &Amount::plus) }
    }

    pub fn minus(self, other: &Self, budget: &Budget) -> Planned<Self> {
        if other.is_empty() { Ok(self) } else { self.combined(other, budget, &Amount::minus) }
    }
}

pub struct Stretches<'a> {
    curve: &'a Curve,
    changes: usize,
    start: i64,
    end: i64,
}

impl Iterator for Stretches<'_> {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        if self.start >= self.end {
            return None;
        }
        let whole = self.curve.stretch(self.changes);
        let cut = Span { start: self.start, end: whole.end.min(self.end), ..whole };
        (self.start, self.changes) = (cut.end, self.changes + 1);
        Some(cut)
    }
}
