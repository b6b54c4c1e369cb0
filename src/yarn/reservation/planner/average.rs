//! The sharing policy's limit on a user's average use, with the arithmetic that Hadoop really does.

use super::{Amount, Budget, Curve, Planned, Quota, Refusal, Shortage, Span};

/// Memory and vcores multiplied by time, in Java's wrapping arithmetic.
#[derive(Clone, Copy, Default)]
struct Integral([i64; 2]);

impl Integral {
    fn after(self, amount: Amount, time: i64) -> Self {
        let [memory, v_cores] = self.0;
        Self([
            memory.wrapping_add(amount.get(0).wrapping_mul(time)),
            v_cores.wrapping_add(amount.get(1).wrapping_mul(time)),
        ])
    }

    fn averaged(self, window: i64) -> Amount {
        Amount::of(&self.0.map(|total| ((total as f64 / window as f64 + 0.5).floor() as i64 as i32).into()))
    }
}

/// Tests `usage` over `start..=end`. The running total is only brought up to date where the usage changes, and once a
/// window in between.
///
/// With `open_ended`, Hadoop's record of the usage has a last entry at the end of time. Delayed by a window, that entry
/// wraps round to the beginning of time, so the grand total is subtracted throughout the first window. If something is
/// still held at `end`, that total has overflowed too.
pub fn check(quota: &Quota, usage: &Curve, open_ended: bool, start: i64, end: i64, budget: &Budget) -> Planned<()> {
    let (Some(first), Some(&(last, still_held))) = (usage.first_time(), usage.points.last()) else { return Ok(()) };
    let (mut total, mut running) = (Integral::default(), Curve::flat(first, Amount::ZERO));
    for stretch in usage.stretches(first, last) {
        let mut time = stretch.start;
        while time < stretch.end {
            budget.spend_on_spans(1)?;
            let elapsed = (stretch.end - time).min(if stretch.amount.is_zero() { i64::MAX } else { quota.window });
            (time, total) = (time + elapsed, total.after(stretch.amount, elapsed));
            running.set(time, total.averaged(quota.window));
        }
    }
    let mut delayed = running.clone().shifted(quota.window);
    if open_ended {
        let grand_total = total.after(still_held, i64::MAX.wrapping_sub(last));
        delayed.points.insert(0, (i64::MIN, grand_total.averaged(quota.window)));
    }
    for Span { start, end, amount } in running.minus(&delayed, budget)?.stretches(start, end + 1) {
        if let Some(shortage) = Shortage::of(Span { start, end, amount }, quota.average) {
            let overflowed = open_ended && !still_held.is_zero() && start < first + quota.window;
            return Err(if overflowed { Refusal::AverageOverflow } else { Refusal::Average(shortage) });
        }
    }
    Ok(())
}
