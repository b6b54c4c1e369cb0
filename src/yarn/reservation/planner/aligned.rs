//! The aligned allocator: cuts the window into slots of one duration, and keeps adding gangs to the emptiest.
//!
//! Slots in a row that are alike are served one after another, so they are kept as one run and served at once. The work
//! then follows the number of changes in the plan, not the length of the window or the number of gangs.

use super::placing::quotient;
use super::{Curve, Placing, Planned, Refusal};
use std::collections::BinaryHeap;

/// Neighbouring slots with the same load, which have been given the same number of gangs each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    /// The cost and then the first slot, as one number that is greatest for the run that is served next.
    priority: i128,
    slots: i64,
    gangs: i32,
    room: i32,
}

impl Run {
    fn first(&self) -> i64 {
        -self.priority as i64
    }

    fn cost(&self) -> i64 {
        (-self.priority >> 64) as i64
    }
}

/// `load` is what the plan holds, with this reservation's earlier stages.
#[inline(never)]
pub fn place(placing: &mut Placing, load: &Curve, smoothness: i32) -> Planned {
    let slots = placing.durations_in(placing.length());
    // Hadoop counts the slots in an int.
    let counted = slots as i32;
    if counted <= 0 || placing.duration < 0 {
        return Err(Refusal::NoTime);
    }
    let (mut waiting, mut first) = (BinaryHeap::new(), 0);
    while first < slots {
        let walked = first * placing.duration;
        let alike_until = placing.ahead(load, walked).1.min(placing.ahead(&placing.free, walked).1);
        let alike = placing.durations_in(alike_until - walked).max(1);
        queue(&mut waiting, &measure(placing, load, first, 0)?, alike);
        first += alike;
    }
    let mut left = placing.stage.gangs;
    let helping = quotient(quotient(left, counted).max(1), smoothness).max(1);
    while left > 0 {
        let mut run = waiting.pop().ok_or(Refusal::NoRoom)?;
        let taken = helping.min(left).min(run.room);
        let served = measure(placing, load, run.first(), run.gangs + taken)?;
        // A slot that has grown no dearer is served again before its neighbours are.
        let again = served.room > 0 && served.cost() <= run.cost();
        let slots = if again { 1 } else { run.slots.min(quotient(left, taken).into()) };
        placing.place(taken, run.first() * placing.duration, slots);
        left -= taken * slots as i32;
        queue(&mut waiting, &served, slots);
        run.priority -= i128::from(slots);
        queue(&mut waiting, &run, run.slots - slots);
    }
    Ok(())
}

#[inline(never)]
fn queue(waiting: &mut BinaryHeap<Run>, run: &Run, slots: i64) {
    if slots > 0 && run.room > 0 {
        waiting.push(Run { slots, ..*run });
    }
}

/// The cost and room of a slot with so many gangs in it. Gangs that do not really fit end the whole aligned pass.
#[inline(never)]
fn measure(placing: &Placing, load: &Curve, slot: i64, gangs: i32) -> Result<Run, Refusal> {
    let start = placing.time(slot * placing.duration, placing.duration);
    let (end, scale) = (start + placing.duration, &placing.terms.scale);
    let (added, gang) = (placing.stage.amount_of(gangs), placing.stage.amount_of(1));
    let (mut cost, mut room, mut steps) = (0.0, i32::MAX, 8);
    for load in load.stretches(start, end) {
        let fullness = f64::from(scale.fullness(&load.amount.plus(&added)));
        cost += fullness * (load.end - load.start) as f64 / placing.terms.step as f64;
        steps += 2;
    }
    for free in placing.free.stretches(start, end) {
        if gangs > 0 && added.excess_over(free.amount).is_some() {
            return Err(Refusal::Overcommit);
        }
        room = room.min(scale.room(&free.amount.minus(&added), &gang));
        steps += 2;
    }
    // The bits of a float's size order as the size does.
    let cost = cost.abs().to_bits() as i64 * if cost < 0.0 { -1 } else { 1 };
    let run = Run { priority: -(i128::from(cost) << 64 | i128::from(slot)), slots: 1, gangs, room };
    if placing.budget.spend(steps) { Ok(run) } else { Err(Refusal::OutOfSteps) }
}
