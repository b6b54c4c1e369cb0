use crate::yarn::settings::Calculator;
use std::cmp::Ordering;

/// Memory, vcores and two further resource types.
pub const SLOTS: usize = 4;

/// So much of each resource type, by slot. It has a fixed size so that planning does not allocate for it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Resources(pub [i64; SLOTS]);

impl Resources {
    pub const ZERO: Self = Self([0; SLOTS]);

    pub fn from_fn(amount: impl FnMut(usize) -> i64) -> Self {
        Self(std::array::from_fn(amount))
    }

    pub fn get(&self, slot: usize) -> i64 {
        self.0.get(slot).copied().unwrap_or(0)
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    /// Sums wrap, as Java's do.
    pub fn plus(&self, other: &Self) -> Self {
        Self::from_fn(|slot| self.get(slot).wrapping_add(other.get(slot)))
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::from_fn(|slot| self.get(slot).wrapping_sub(other.get(slot)))
    }

    /// The greater of each resource.
    pub fn most(&self, other: &Self) -> Self {
        Self::from_fn(|slot| self.get(slot).max(other.get(slot)))
    }

    /// Hadoop multiplies in floating point, and truncates.
    pub fn scaled(&self, factor: f64) -> Self {
        Self(self.0.map(|amount| (amount as f64 * factor) as i64))
    }

    /// The first slot in which it is more than `limit`.
    pub fn excess_over(&self, limit: &Self) -> Option<usize> {
        (0..SLOTS).find(|&slot| self.get(slot) > limit.get(slot))
    }
}

/// A calculator, with the capacity that it measures shares of.
#[derive(Clone, Copy)]
pub struct Scale {
    pub calculator: Calculator,
    pub capacity: Resources,
    /// How many slots are in use.
    pub types: usize,
}

impl Scale {
    fn used<'a>(&self, amount: &'a Resources) -> &'a [i64] {
        amount.0.get(..self.types).unwrap_or(&amount.0)
    }

    pub fn exceeds(&self, a: &Resources, b: &Resources) -> bool {
        self.calculator.compare(self.used(&self.capacity), self.used(a), self.used(b)) == Ordering::Greater
    }

    /// One of the two as a whole, not the smaller of each resource.
    pub fn smaller(&self, a: &Resources, b: &Resources) -> Resources {
        *if self.exceeds(a, b) { b } else { a }
    }

    /// How many gangs the calculator believes to fit, which may be more than do.
    pub fn room(&self, free: &Resources, gang: &Resources) -> i32 {
        self.calculator.divide(self.used(&self.capacity), self.used(free), self.used(gang)).floor() as i32
    }

    pub fn fullness(&self, load: &Resources) -> f32 {
        self.calculator.ratio(&load.0, &self.capacity.0)
    }
}
