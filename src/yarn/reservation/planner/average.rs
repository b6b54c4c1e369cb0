//! The sharing policy's limit on a user's average use, with the arithmetic that Hadoop really does.

use super::{Budget, Curve, Evidence, Planned, Refusal, Resources};

/// Memory and vcores multiplied by time, in Java's wrapping arithmetic.
#[derive(Default)]
struct Integral([i64; 2]);

impl Integral {
    /// Adds an amount that is held for a time, and gives the total as an average over the window.
    fn add(&mut self, amount: &Resources, time: i64, window: i64) -> Resources {
        let mut average = Resources::ZERO;
        for ((total, average), held) in self.0.iter_mut().zip(&mut average.0).zip(&amount.0) {
            *total = total.wrapping_add(held.wrapping_mul(time));
            *average = ((*total as f64 / window as f64 + 0.5).floor() as i64 as i32).into();
        }
        average
    }
}

/// Tests `usage` over `times` and at their end. The running total is only brought up to date where the usage changes,
/// and once a window in between.
///
/// With `open_ended`, Hadoop's record of the usage has a last entry at the end of time. Delayed by a window, that entry
/// wraps round to the beginning of time, so the grand total is subtracted throughout the first window. If something is
/// still held at the end, that total has overflowed too.
pub fn check(
    limit: &Resources,
    window: i64,
    usage: &Curve,
    open_ended: bool,
    times: std::ops::Range<i64>,
    budget: &Budget,
    evidence: &mut Evidence,
) -> Planned {
    let (first, last) = (usage.start_or(0), usage.end_or(0));
    let (mut total, mut running) = (Integral::default(), Curve::flat(first, &Resources::ZERO));
    for stretch in usage.stretches(first, last) {
        let mut time = stretch.start;
        while time < stretch.end && budget.spend_on_changes(1) {
            let elapsed = (stretch.end - time).min(if stretch.amount.is_zero() { i64::MAX } else { window });
            time += elapsed;
            running.set(time, &total.add(stretch.amount, elapsed, window));
        }
    }
    running.subtract(&running.shifted(first, last, window), budget);
    let still_held = usage.stretch_at(last).amount;
    if open_ended {
        let mut wrapped = Curve::flat(i64::MIN, &total.add(still_held, i64::MAX.wrapping_sub(last), window));
        wrapped.set(first + window, &Resources::ZERO);
        running.subtract(&wrapped, budget);
    }
    for average in running.stretches(times.start, times.end + 1) {
        if evidence.finds_short(average.start, average.amount, limit) {
            let overflowed = open_ended && !still_held.is_zero() && average.start < first + window;
            return Err(if overflowed { Refusal::AverageOverflow } else { Refusal::Average });
        }
    }
    Ok(())
}
