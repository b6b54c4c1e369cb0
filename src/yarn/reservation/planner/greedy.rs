//! The greedy allocator: walks through the window, and at each stop places as many gangs as there is room for.
//!
//! What is free is fixed when the stage begins, so the stage's own gangs can overlap and overcommit the plan.

use super::{Evidence, Placing, Refusal};

/// Gives a time at which one lot of gangs does not begin just as the lot before it ends, if there is one.
pub fn place(placing: &mut Placing, evidence: &mut Evidence) -> Result<Option<i64>, Refusal> {
    let (stage, duration, length) = (placing.stage, placing.duration, placing.length());
    if duration <= 0 {
        placing.place(stage.gangs, 0, 1);
        return Ok((duration == 0).then_some(placing.start));
    }
    // Walking backwards, Hadoop also heeds a stretch that only touches the gangs.
    let reach = i64::from(!placing.settings.forwards);
    let (mut left, mut walked, mut placed_until) = (stage.gangs, 0, 0);
    let (mut least_room, mut tightest, mut seam) = (i32::MAX, 0, None);
    while left > 0 && walked + duration <= length && placing.budget.spend(8) {
        let (mut room, mut next, mut looked) = (left, walked + duration, walked);
        while room > 0 && looked < length.min(walked + duration + reach) && placing.budget.spend(8) {
            let (free, until) = placing.ahead(&placing.free, looked);
            let here = placing.settings.scale.room(free, &placing.gang);
            if here.min(left) <= room {
                (room, next) = (here.min(left), until.min(walked + duration));
            }
            if here < least_room {
                (least_room, tightest) = (here, placing.time(looked, until - looked));
            }
            looked = until;
        }
        // While what is free does not change, each stop repeats the one before.
        let mut stops = placing.durations_in(placing.ahead(&placing.free, walked).1 - reach - walked).max(1);
        if room > 0 {
            if left < stage.gangs && walked != placed_until {
                seam.get_or_insert(placing.time(walked.min(placed_until), 0));
            }
            stops = stops.min((left / room).into());
            placing.place(room, walked, stops);
            (left, placed_until) = (left - room * stops as i32, walked + stops * duration);
        }
        walked = next + (stops - 1) * duration;
    }
    if left == 0 {
        return Ok(seam);
    }
    (evidence.placed, evidence.room) = (stage.gangs - left, least_room.min(stage.gangs - 1).max(0));
    evidence.finds_short(tightest, &stage.amount_of(evidence.room + 1), placing.free.stretch_at(tightest).amount);
    Err(Refusal::NoRoom)
}

/// Unlike the aligned allocator, this one rounds a duration of -1 up to a whole step.
pub fn rounded_duration(duration: i64, step: i64) -> i64 {
    let whole = super::placing::round_down(duration, step);
    if whole == duration { whole } else { whole + step }
}
