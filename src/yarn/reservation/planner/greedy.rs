//! The greedy allocator: walks through the window, and at each stop places as many gangs as there is room for.
//!
//! What is free is fixed when the stage begins, so the stage's own gangs can overlap and overcommit the plan.

use super::{Amount, Budget, Curve, Planned, Refusal, Shortage, Span, Stage, Terms, Window};

pub fn place(
    terms: &Terms,
    stage: &Stage,
    gangs: i32,
    window: Window,
    free: &Curve,
    budget: &Budget,
) -> Planned<Vec<Span>> {
    let duration = rounded_duration(stage.duration, terms.step);
    if duration <= 0 {
        return Ok(vec![window.span(0, duration, stage.amount_of(gangs))]);
    }
    let gang = stage.amount_of(1);
    // Walking backwards, Hadoop also heeds a stretch that only touches the gangs.
    let reach = i64::from(!window.forwards);
    let (mut spans, mut left, mut walked) = (Vec::new(), gangs, 0);
    let mut tightest = (i32::MAX, 0, Amount::ZERO);
    while left > 0 && walked + duration <= window.length() {
        let (mut room, mut next, mut looked) = (left, walked + duration, walked);
        while room > 0 && looked < window.length().min(walked + duration + reach) {
            budget.spend(8)?;
            let (amount, until) = window.ahead(free, looked);
            let here = terms.scale.room(amount, gang);
            if here.min(left) <= room {
                (room, next) = (here.min(left), until.min(walked + duration));
            }
            if here < tightest.0 {
                tightest = (here, window.span(looked, until - looked, amount).start, amount);
            }
            looked = until;
        }
        // While what is free does not change, each stop repeats the one before.
        let mut stops = ((window.ahead(free, walked).1 - reach - walked) / duration).max(1);
        if room > 0 {
            budget.spend_on_spans(1)?;
            stops = stops.min((left / room).into());
            left -= room * stops as i32;
            spans.push(window.span(walked, stops * duration, stage.amount_of(room)));
        }
        walked = next + (stops - 1) * duration;
    }
    if left == 0 {
        return Ok(spans);
    }
    let (room, time, amount) = (tightest.0.clamp(0, gangs - 1), tightest.1, tightest.2);
    let slot = terms.scale.scarcest(amount, gang);
    let shortage = Shortage { time, slot, needed: stage.amount_of(room + 1).get(slot), free: amount.get(slot) };
    Err(Refusal::NoRoom { window, placed: gangs - left, room, shortage })
}

/// Unlike the aligned allocator, this one rounds a duration of -1 up to a whole step.
pub fn rounded_duration(duration: i64, step: i64) -> i64 {
    if duration % step == 0 { duration } else { duration + step - duration % step }
}
