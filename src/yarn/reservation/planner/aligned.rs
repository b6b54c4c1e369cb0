//! The aligned allocator: cuts the window into slots of one duration, and keeps adding gangs to the emptiest.
//!
//! Slots in a row that are alike are served one after another, so they are kept as one run and served at once. The work
//! then follows the number of changes in the plan, not the length of the window or the number of gangs.

use super::{Curve, Placing, Planned, Refusal, Resources};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

const STEPS_PER_SLOT: usize = 24;
const STEPS_PER_ROOM: usize = 2;

/// Neighbouring slots with the same load, which have been given the same number of gangs each.
#[derive(Clone, Copy, PartialEq)]
struct Run {
    /// How full each slot is, summed over its time.
    cost: f64,
    first: i64,
    slots: i64,
    gangs: i32,
    /// How many more gangs each takes when it is next served.
    room: i32,
}

/// The greatest is served next: the cheapest, and of those the first.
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

impl Eq for Run {}

/// `load` is what the plan holds, with this reservation's earlier stages. It is yet to be taken from `placing.free`.
pub fn place(placing: &mut Placing, load: &Curve, smoothness: i32) -> Planned {
    let (slots, mut left) = (placing.durations_in(placing.length()), placing.stage.gangs);
    // Hadoop counts the slots in an int.
    let counted = slots as i32;
    if counted <= 0 || placing.duration < 0 {
        return Err(Refusal::NoTime);
    }
    let helping = ((left / counted).max(1) / smoothness).max(1);
    let (mut waiting, mut first) = (BinaryHeap::new(), 0);
    while first < slots {
        let walked = first * placing.duration;
        let alike_until = placing.ahead(load, walked).1.min(placing.ahead(&placing.free, walked).1);
        let alike = placing.durations_in(alike_until - walked).max(1);
        queue(&mut waiting, &measure(placing, load, first, 0, helping)?, alike, placing);
        first += alike;
    }
    while left > 0 {
        let mut run = waiting.pop().ok_or(Refusal::NoRoom)?;
        let taken = run.room.min(left);
        let served = measure(placing, load, run.first, run.gangs + taken, helping)?;
        // A slot that has grown no dearer is served again before its neighbours are.
        let again = served.room > 0 && served.cost.total_cmp(&run.cost).is_le();
        let slots = if again { 1 } else { run.slots.min((left / taken).into()) };
        left -= taken * slots as i32;
        queue(&mut waiting, &served, slots, placing);
        run.first += slots;
        queue(&mut waiting, &run, run.slots - slots, placing);
    }
    waiting.iter().for_each(|run| settle(run, run.slots, placing));
    Ok(())
}

/// A run waits for as long as it has room.
fn queue(waiting: &mut BinaryHeap<Run>, run: &Run, slots: i64, placing: &mut Placing) {
    if slots > 0 && run.room > 0 { waiting.push(Run { slots, ..*run }) } else { settle(run, slots, placing) }
}

fn settle(run: &Run, slots: i64, placing: &mut Placing) {
    if slots > 0 && run.gangs > 0 {
        placing.place(run.gangs, run.first * placing.duration, slots);
    }
}

/// A slot with so many gangs in it. Gangs that do not really fit end the whole aligned pass.
fn measure(placing: &Placing, load: &Curve, slot: i64, gangs: i32, helping: i32) -> Result<Run, Refusal> {
    let start = placing.time(slot * placing.duration, placing.duration);
    let (end, scale, added) = (start + placing.duration, &placing.settings.scale, placing.stage.amount_of(gangs));
    // Each term of the cost is rounded, and its last bit decides between two slots. So it cannot be kept up to date,
    // and takes this pass over all that earlier stages have put in the slot.
    let (mut cost, mut peak, mut steps) = (0.0_f64, Resources::ZERO, STEPS_PER_SLOT);
    for held in load.stretches(start, end) {
        let fullness = f64::from(scale.fullness(&held.amount.plus(&added)));
        cost += fullness * (held.end - held.start) as f64 / placing.settings.step as f64;
        (peak, steps) = (peak.most(held.amount), steps + 1);
    }
    let mut room = helping;
    for free in placing.free.stretches(start, end) {
        let beside = |held: &Resources| {
            let free = free.amount.minus(held);
            (added.excess_over(&free).is_none(), scale.room(&free.minus(&added), &placing.gang))
        };
        steps += STEPS_PER_ROOM;
        // What fits beside the peak of the load fits beside all of it.
        if matches!(beside(&peak), (true, spare) if spare >= room.max(1)) {
            continue;
        }
        for held in load.stretches(free.start, free.end) {
            let (fits, spare) = beside(held.amount);
            if gangs > 0 && !fits {
                return Err(Refusal::Overcommit);
            }
            (room, steps) = (room.min(spare), steps + STEPS_PER_ROOM);
        }
    }
    // The sign of a NaN differs between machines, and would decide the order.
    let cost = if cost.is_nan() { cost.abs() } else { cost };
    let run = Run { cost, first: slot, slots: 1, gangs, room };
    if placing.budget.spend(steps) { Ok(run) } else { Err(Refusal::OutOfSteps) }
}
