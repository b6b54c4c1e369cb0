//! The aligned allocator: cuts the window into slots of one duration, and keeps adding gangs to the emptiest.
//!
//! Slots in a row that are alike are served one after another, so they are kept as one run and served at once. The work
//! then follows the number of changes in the plan, not the length of the window or the number of gangs.

use super::{Amount, Budget, Curve, Planned, Refusal, Span, Stage, Terms, Window};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// Neighbouring slots with the same load, which have been given the same number of gangs each.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    first: i64,
    slots: i64,
    gangs: i32,
    cost: f64,
    room: i32,
}

impl Eq for Run {}

/// The greatest is served first: the cheapest, and among those the first to be cut.
impl Ord for Run {
    fn cmp(&self, other: &Self) -> Ordering {
        other.cost.total_cmp(&self.cost).then(other.first.cmp(&self.first))
    }
}

impl PartialOrd for Run {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub struct Aligned<'a> {
    pub terms: &'a Terms,
    pub stage: &'a Stage,
    pub window: Window,
    /// The stage's duration, rounded to the step and not zero.
    pub duration: i64,
    /// What the plan holds, with this reservation's earlier stages.
    pub load: &'a Curve,
    pub free: &'a Curve,
    pub budget: &'a Budget,
}

impl Aligned<'_> {
    /// The stage's spans, or `None` if its gangs do not all fit.
    pub fn place(&self, gangs: i32, smoothness: i32) -> Planned<Option<Vec<Span>>> {
        let slots = self.window.length() / self.duration;
        // Hadoop counts the slots in an int.
        let counted = slots as i32;
        if counted <= 0 || self.duration < 0 {
            return Ok(None);
        }
        let helping = ((gangs / counted).max(1) / smoothness).max(1);
        let (mut waiting, mut full) = (self.cut(slots)?, Vec::new());
        let mut left = gangs;
        while left > 0 {
            let Some(run) = waiting.pop() else { return Ok(None) };
            let taken = helping.min(left).min(run.room);
            let mut served = self.measured(Run { gangs: run.gangs + taken, ..run })?;
            // A slot that has grown no dearer is served again before its neighbours are.
            let again = served.room > 0 && served.cost <= run.cost;
            served.slots = if again { 1 } else { run.slots.min((left / taken).into()) };
            left -= taken * served.slots as i32;
            if served.slots < run.slots {
                self.budget.spend_on_spans(1)?;
                waiting.push(Run { first: run.first + served.slots, slots: run.slots - served.slots, ..run });
            }
            if served.room > 0 { waiting.push(served) } else { full.push(served) }
        }
        full.append(&mut waiting.into_vec());
        Ok(Some(full.iter().filter(|run| run.gangs > 0).map(|run| self.span(run, run.slots)).collect()))
    }

    /// The runs of slots that have room.
    fn cut(&self, slots: i64) -> Planned<BinaryHeap<Run>> {
        let mut runs = BinaryHeap::new();
        let mut first = 0;
        while first < slots {
            let walked = first * self.duration;
            let alike_until = self.window.ahead(self.load, walked).1.min(self.window.ahead(self.free, walked).1);
            let alike = ((alike_until - walked) / self.duration).max(1);
            let run = self.measured(Run { first, slots: alike, gangs: 0, cost: 0.0, room: 0 })?;
            if run.room > 0 {
                runs.push(run);
            }
            first += alike;
        }
        Ok(runs)
    }

    fn span(&self, run: &Run, slots: i64) -> Span {
        self.window.span(run.first * self.duration, slots * self.duration, self.stage.amount_of(run.gangs))
    }

    /// Fills in the cost and room of each slot of a run. Gangs that do not really fit end the whole aligned pass.
    fn measured(&self, run: Run) -> Planned<Run> {
        let Span { start, end, amount } = self.span(&run, 1);
        let (scale, gang) = (&self.terms.scale, self.stage.amount_of(1));
        let (mut cost, mut room, mut steps) = (0.0, i32::MAX, 8);
        for load in self.load.stretches(start, end) {
            let fullness = f64::from(scale.fullness(load.amount.plus(amount)));
            cost += fullness * (load.end - load.start) as f64 / self.terms.step as f64;
            steps += 2;
        }
        for free in self.free.stretches(start, end) {
            if amount != Amount::ZERO && amount.excess_over(free.amount).is_some() {
                return Err(Refusal::Nothing);
            }
            room = room.min(scale.room(free.amount.minus(amount), gang));
            steps += 2;
        }
        self.budget.spend(steps)?;
        Ok(Run { cost, room, ..run })
    }
}
