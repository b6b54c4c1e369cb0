use std::cell::Cell;

/// A change in a curve takes memory and ends up in the report, so it counts for more than a step of arithmetic.
const STEPS_PER_CHANGE: usize = 32;

/// The steps that planning may still take. Once they are spent, work stops early and what it gives is to be ignored.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    /// False once nothing is left.
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(steps));
        !self.is_spent()
    }

    pub fn spend_on_changes(&self, changes: usize) -> bool {
        self.spend(changes.saturating_mul(STEPS_PER_CHANGE))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
