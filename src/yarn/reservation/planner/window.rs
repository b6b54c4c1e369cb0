use super::{Amount, Curve, Span};

/// The time in which a stage may run, and the direction in which the planner walks through it.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: i64,
    pub end: i64,
    pub forwards: bool,
}

impl Window {
    pub fn length(self) -> i64 {
        self.end - self.start
    }

    /// The span that begins `walked` milliseconds into the walk.
    pub fn span(self, walked: i64, length: i64, amount: Amount) -> Span {
        let start = if self.forwards { self.start + walked } else { self.end - walked - length };
        Span { start, end: start + length, amount }
    }

    /// The value of a curve at `walked`, and how far into the walk it lasts.
    pub fn ahead(self, curve: &Curve, walked: i64) -> (Amount, i64) {
        let stretch = curve.stretch_at(self.span(walked, 1, Amount::ZERO).start);
        let until = if self.forwards {
            stretch.end.min(self.end) - self.start
        } else {
            self.end - stretch.start.max(self.start)
        };
        (stretch.amount, until)
    }
}

/// Java's division truncates, so this is not the ceiling of a negative time.
pub fn round_up(time: i64, step: i64) -> i64 {
    round_down(time + step - 1, step)
}

pub fn round_down(time: i64, step: i64) -> i64 {
    time / step * step
}
