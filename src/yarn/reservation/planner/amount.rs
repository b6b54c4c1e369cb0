use crate::yarn::settings::Calculator;
use std::cmp::Ordering;

/// Memory, vcores and two further resource types.
pub const SLOTS: usize = 4;

/// So much of each resource type, by slot. It has a fixed size so that planning does not allocate for it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Amount(pub [i64; SLOTS]);

impl Amount {
    pub const ZERO: Self = Self([0; SLOTS]);

    pub fn of(slots: &[i64]) -> Self {
        Self(std::array::from_fn(|slot| slots.get(slot).copied().unwrap_or(0)))
    }

    pub fn get(self, slot: usize) -> i64 {
        self.0.get(slot).copied().unwrap_or(0)
    }

    pub fn is_zero(self) -> bool {
        self.0.iter().fold(0, |bits, amount| bits | amount) == 0
    }

    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|slot| self.get(slot).wrapping_add(other.get(slot))))
    }

    pub fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|slot| self.get(slot).wrapping_sub(other.get(slot))))
    }

    /// Hadoop multiplies in floating point, and truncates.
    pub fn scaled(self, factor: f64) -> Self {
        Self(self.0.map(|amount| (amount as f64 * factor) as i64))
    }

    /// The first slot in which it is more than `limit`.
    pub fn excess_over(self, limit: Self) -> Option<usize> {
        self.0.iter().zip(limit.0).position(|(&amount, limit)| amount > limit)
    }
}

/// A calculator, with the capacity that it measures shares of.
#[derive(Clone, Copy)]
pub struct Scale {
    pub calculator: Calculator,
    pub capacity: Amount,
    /// How many slots are in use.
    pub types: usize,
}

impl Scale {
    fn used<'a>(&self, amount: &'a Amount) -> &'a [i64] {
        amount.0.get(..self.types).unwrap_or(&amount.0)
    }

    pub fn exceeds(&self, a: Amount, b: Amount) -> bool {
        self.calculator.compare(self.used(&self.capacity), self.used(&a), self.used(&b)) == Ordering::Greater
    }

    /// One of the two as a whole, not the smaller of each resource.
    pub fn smaller(&self, a: Amount, b: Amount) -> Amount {
        if self.exceeds(a, b) { b } else { a }
    }

    /// How many gangs the calculator believes to fit, which may be more than do.
    pub fn room(&self, free: Amount, gang: Amount) -> i32 {
        self.calculator.divide(self.used(&self.capacity), self.used(&free), self.used(&gang)).floor() as i32
    }

    pub fn fullness(&self, load: Amount) -> f32 {
        self.calculator.ratio(self.used(&load), self.used(&self.capacity))
    }

    /// The slot that holds the fewest gangs, among those that the calculator looks at.
    pub fn scarcest(&self, free: Amount, gang: Amount) -> usize {
        let seen = if self.calculator == Calculator::Default { 1 } else { self.types };
        let gangs = |slot: usize| if gang.get(slot) > 0 { free.get(slot) / gang.get(slot) } else { i64::MAX };
        (1..seen).fold(0, |scarcest, slot| if gangs(slot) < gangs(scarcest) { slot } else { scarcest })
    }
}
