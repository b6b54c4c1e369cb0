use super::{Amount, Budget};
use crate::support::sorted_indexes;

type Point = (i64, Amount);

/// An amount over time, as the times at which it changes. It is zero before the first, and keeps its last value.
#[derive(Default)]
pub struct Curve {
    points: Vec<Point>,
}

/// An amount that holds from `start` until just before `end`.
pub struct Stretch<'a> {
    pub start: i64,
    pub end: i64,
    pub amount: &'a Amount,
}

impl Curve {
    pub fn flat(start: i64, amount: &Amount) -> Self {
        let mut curve = Self::default();
        curve.set(start, amount);
        curve
    }

    /// Gives it a value from `at` on, where `at` is no earlier than its last change.
    pub fn set(&mut self, at: i64, amount: &Amount) {
        self.points.pop_if(|last| last.0 == at);
        if !self.points.last().is_some_and(|last| last.1.equals(amount)) {
            push(&mut self.points, at, amount);
        }
    }

    pub fn changes(&self) -> usize {
        self.points.len()
    }

    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// The time of its first change, or else `otherwise`.
    pub fn start_or(&self, otherwise: i64) -> i64 {
        self.points.first().map_or(otherwise, |point| point.0)
    }

    /// The time of its last change, or else `otherwise`.
    pub fn end_or(&self, otherwise: i64) -> i64 {
        self.points.last().map_or(otherwise, |point| point.0)
    }

    /// How many changes there are up to and including `time`.
    pub fn changes_until(&self, time: i64) -> usize {
        self.points.partition_point(|point| point.0 <= time)
    }

    /// The unbroken stretch that follows the first `changes` changes.
    fn stretch(&self, changes: usize) -> Stretch<'_> {
        let (start, amount) = match self.points.get(changes.wrapping_sub(1)) {
            Some(point) => (point.0, &point.1),
            None => (i64::MIN, &Amount::ZERO),
        };
        Stretch { start, end: self.points.get(changes).map_or(i64::MAX, |point| point.0), amount }
    }
    pub fn stretch_at(&self, time: i64) -> Stretch<'_> {
        self.stretch(self.changes_until(time))
    }

    /// The stretches that make up `start..end`, cut to fit it.
    pub fn stretches(&self, start: i64, end: i64) -> Stretches<'_> {
        Stretches { curve: self, changes: self.changes_until(start), start, end }
    }

    /// The changes that bear on `start..=end`: those within it, and the one that is in force at its start.
    pub fn around(&self, start: i64, end: i64) -> Self {
        self.shifted(start, end, 0)
    }

    /// As `around`, with each time later by `shift`.
    pub fn shifted(&self, start: i64, end: i64, shift: i64) -> Self {
        let mut curve = Self::default();
        curve.append(self, start, end, shift);
        curve
    }

    /// The first change that is appended stays even if it changes nothing: the average limit is tested at each one.
    fn append(&mut self, other: &Self, start: i64, end: i64, shift: i64) {
        let changes = other.changes_until(start).saturating_sub(1)..other.changes_until(end);
        let Some(points @ [(first, _), ..]) = other.points.get(changes) else { return };
        self.points.pop_if(|last| last.0 == first + shift);
        let kept = self.changes();
        self.points.extend_from_slice(points);
        if shift != 0 {
            self.points.iter_mut().skip(kept).for_each(|point| point.0 += shift);
        }
    }

    /// Takes its times as offsets into a period, and gives what `around` would of its endless repetition.
    pub fn repeated(&self, period: i64, start: i64, end: i64, budget: &Budget) -> Self {
        let mut curve = Self::default();
        let mut origin = period_start(start, period);
        while origin <= end && !self.is_empty() {
            let before = curve.changes();
            curve.append(self, start - origin, end - origin, origin);
            origin += period;
            if !budget.spend_on_changes(curve.changes() + 1 - before) {
                break;
            }
        }
        curve
    }

    /// The same within `start..end`, and zero outside it. Its first change is then to something other than zero.
    pub fn cut(&self, start: i64, end: i64) -> Self {
        let mut curve = Self::default();
        for stretch in self.stretches(start, end) {
            if !curve.is_empty() || !stretch.amount.is_zero() {
                curve.set(stretch.start, stretch.amount);
                curve.set(stretch.end, &Amount::ZERO);
            }
        }
        curve
    }
    pub fn combine(&mut self, other: &Self, budget: &Budget, combine: &dyn Fn(&Amount, &Amount) -> Amount) {
        let most = self.changes() + other.changes();
        if other.is_empty() || !budget.spend(most + 8) {
            return;
        }
        let before = std::mem::replace(self, Self { points: Vec::with_capacity(most) });
        let (mut ours, mut theirs) = (0, 0);
        while ours + theirs < most {
            let (our_next, their_next) = (before.stretch(ours).end, other.stretch(theirs).end);
            ours += usize::from(our_next <= their_next);
            theirs += usize::from(their_next <= our_next);
            let amount = combine(before.stretch(ours).amount, other.stretch(theirs).amount);
            if self.is_empty() || !self.stretch(self.changes()).amount.equals(&amount) {
                push(&mut self.points, our_next.min(their_next), &amount);
            }
        }
    }

    pub fn add(&mut self, other: &Self, budget: &Budget) {
        self.combine(other, budget, &Amount::plus);
    }

    /// As `add`, with no pass over this curve if `other` only follows it, as an ordered stage does.
    pub fn stack(&mut self, other: &Self, budget: &Budget) {
        let last = self.stretch(self.changes());
        if last.start > other.start_or(0) || !last.amount.is_zero() {
            return self.add(other, budget);
        }
        other.points.iter().for_each(|(at, amount)| self.set(*at, amount));
    }

    pub fn subtract(&mut self, other: &Self, budget: &Budget) {
        self.combine(other, budget, &Amount::minus);
    }
}
fn push(points: &mut Vec<Point>, at: i64, amount: &Amount) {
    // Copied whole, an amount would go through a call into the wasm engine.
    let &[a, b, c, d] = &amount.0;
    points.push((at, Amount([a, b, c, d])));
}

/// Periods are counted from the epoch. Everything is in the one period of a reservation that does not recur.
pub fn period_start(time: i64, period: i64) -> i64 {
    time - time.checked_rem_euclid(period).unwrap_or(time)
}

pub struct Stretches<'a> {
    curve: &'a Curve,
    changes: usize,
    start: i64,
    end: i64,
}

impl<'a> Iterator for Stretches<'a> {
    type Item = Stretch<'a>;
    fn next(&mut self) -> Option<Stretch<'a>> {
        self.advance()
    }
}

impl<'a> Stretches<'a> {
    /// `next`, copied into a loop that cannot afford a call.
    pub fn advance(&mut self) -> Option<Stretch<'a>> {
        if self.start >= self.end {
            return None;
        }
        let whole = self.curve.stretch(self.changes);
        let cut = Stretch { start: self.start, end: whole.end.min(self.end), ..whole };
        (self.start, self.changes) = (cut.end, self.changes + 1);
        Some(cut)
    }
}

/// Amounts that are held for a time each, in any order and perhaps overlapping.
#[derive(Default)]
pub struct Pile(Vec<Point>);

impl Pile {
    /// As in Hadoop, one that ends before it starts is never given back.
    pub fn add(&mut self, start: i64, end: i64, amount: &Amount) {
        if !amount.is_zero() {
            push(&mut self.0, start, amount);
            push(&mut self.0, end, &Amount::ZERO.minus(if end < start { &Amount::ZERO } else { amount }));
        }
    }
    pub fn total(&self) -> Curve {
        let time = |index: usize| self.0.get(index).map_or(0, |change| change.0);
        let (mut curve, mut level) = (Curve::default(), Amount::ZERO);
        for &index in &sorted_indexes(self.0.len(), &|a, b| time(a).cmp(&time(b))) {
            if let Some((at, change)) = self.0.get(index) {
                level = level.plus(change);
                curve.set(*at, &level);
            }
        }
        curve
    }
}
