use super::{Budget, Resources};

type Point = (i64, Resources);

/// An amount over time, as the times at which it changes. It is zero before the first, and keeps its last value.
#[derive(Default)]
pub struct Curve {
    points: Vec<Point>,
}

/// An amount that holds from `start` until just before `end`.
pub struct Stretch<'a> {
    pub start: i64,
    pub end: i64,
    pub amount: &'a Resources,
}

impl Curve {
    pub fn flat(start: i64, amount: &Resources) -> Self {
        let mut curve = Self::default();
        curve.set(start, amount);
        curve
    }

    /// Gives it a value from `at` on, where `at` is no earlier than its last change.
    pub fn set(&mut self, at: i64, amount: &Resources) {
        self.points.pop_if(|last| last.0 == at);
        if self.points.last().is_none_or(|last| last.1 != *amount) {
            self.points.push((at, *amount));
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
        let (start, amount) = match changes.checked_sub(1).and_then(|last| self.points.get(last)) {
            Some(point) => (point.0, &point.1),
            None => (i64::MIN, &Resources::ZERO),
        };
        Stretch { start, end: self.points.get(changes).map_or(i64::MAX, |point| point.0), amount }
    }

    pub fn stretch_at(&self, time: i64) -> Stretch<'_> {
        self.stretch(self.changes_until(time))
    }

    /// The stretches that make up `start..end`, cut to fit it.
    pub fn stretches(&self, mut start: i64, end: i64) -> impl Iterator<Item = Stretch<'_>> {
        (self.changes_until(start)..).map_while(move |changes| {
            let whole = self.stretch(changes);
            let cut = Stretch { start, end: whole.end.min(end), ..whole };
            start = cut.end;
            (cut.start < end).then_some(cut)
        })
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
        self.points.extend(points.iter().map(|&(at, amount)| (at + shift, amount)));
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
                curve.set(stretch.end, &Resources::ZERO);
            }
        }
        curve
    }

    /// Becomes `combine` of itself and the other curve, at every time.
    pub fn combine(&mut self, other: &Self, budget: &Budget, combine: impl Fn(&Resources, &Resources) -> Resources) {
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
            if self.points.last().is_none_or(|last| last.1 != amount) {
                self.points.push((our_next.min(their_next), amount));
            }
        }
    }

    pub fn add(&mut self, other: &Self, budget: &Budget) {
        self.combine(other, budget, Resources::plus);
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
        self.combine(other, budget, Resources::minus);
    }
}

/// Periods are counted from the epoch. Everything is in the one period of a reservation that does not recur.
pub fn period_start(time: i64, period: i64) -> i64 {
    time - time.checked_rem_euclid(period).unwrap_or(time)
}

/// Amounts that are held for a time each, in any order and perhaps overlapping.
#[derive(Default)]
pub struct Allocations(Vec<Point>);

impl Allocations {
    /// As in Hadoop, one that ends before it starts is never given back.
    pub fn add(&mut self, start: i64, end: i64, amount: &Resources) {
        if !amount.is_zero() {
            self.0.push((start, *amount));
            self.0.push((end, if end < start { Resources::ZERO } else { Resources::ZERO.minus(amount) }));
        }
    }

    pub fn total(mut self) -> Curve {
        self.0.sort_by_key(|&(at, _)| at);
        let (mut curve, mut level) = (Curve::default(), Resources::ZERO);
        for (at, change) in self.0 {
            level = level.plus(&change);
            curve.set(at, &level);
        }
        curve
    }
}
