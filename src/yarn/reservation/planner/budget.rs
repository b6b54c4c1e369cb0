use super::{Planned, Refusal};
use std::cell::Cell;

/// A span takes memory and ends up in the report, so it counts for more than a step of arithmetic.
const STEPS_PER_SPAN: usize = 32;

/// The steps that planning may still take.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub fn spend(&self, steps: usize) -> Planned<()> {
        self.0.set(self.0.get().saturating_sub(steps));
        if self.is_spent() { Err(Refusal::OutOfSteps) } else { Ok(()) }
    }

    pub fn spend_on_spans(&self, spans: usize) -> Planned<()> {
        self.spend(spans.saturating_mul(STEPS_PER_SPAN))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
