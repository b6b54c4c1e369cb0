use crate::yarn::settings::Calculator;
use std::cmp::Ordering;

/// Memory, vcores and two further resource types.
pub const SLOTS: usize = 4;

/// So much of each resource type, by slot. It has a fixed size so that planning does not allocate for it.
#[derive(Clone, Copy, Default)]
pub struct Amount(pub [i64; SLOTS]);

impl Amount {
    pub const ZERO: Self = Self([0; SLOTS]);
    pub fn from_fn(amount: &dyn Fn(usize) -> i64) -> Self {
        Self([amount(0), amount(1), amount(2), amount(3)])
    }

    pub fn get(&self, slot: usize) -> i64 {
        self.0.get(slot).copied().unwrap_or(0)
    }
    pub fn equals(&self, other: &Self) -> bool {
        let (&[a, b, c, d], &[w, x, y, z]) = (&self.0, &other.0);
        a == w && b == x && c == y && d == z
    }
    pub fn is_zero(&self) -> bool {
        self.equals(&Self::ZERO)
    }
    pub fn plus(&self, other: &Self) -> Self {
        let (&[a, b, c, d], &[w, x, y, z]) = (&self.0, &other.0);
        Self([a.wrapping_add(w), b.wrapping_add(x), c.wrapping_add(y), d.wrapping_add(z)])
    }
    pub fn minus(&self, other: &Self) -> Self {
        let (&[a, b, c, d], &[w, x, y, z]) = (&self.0, &other.0);
        Self([a.wrapping_sub(w), b.wrapping_sub(x), c.wrapping_sub(y), d.wrapping_sub(z)])
    }

    /// The greater of each resource.
    pub fn most(&self, other: &Self) -> Self {
        let (&[a, b, c, d], &[w, x, y, z]) = (&self.0, &other.0);
        Self([a.max(w), b.max(x), c.max(y), d.max(z)])
    }

    /// Hadoop multiplies in floating point, and truncates.
    pub fn scaled(&self, factor: f64) -> Self {
        let (&[a, b, c, d], scale) = (&self.0, |amount: i64| (amount as f64 * factor) as i64);
        Self([scale(a), scale(b), scale(c), scale(d)])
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
    pub capacity: Amount,
    /// How many slots are in use.
    pub types: usize,
}

impl Scale {
    fn used<'a>(&self, amount: &'a Amount) -> &'a [i64] {
        amount.0.get(..self.types).unwrap_or(&amount.0)
    }
    pub fn exceeds(&self, a: &Amount, b: &Amount) -> bool {
        self.calculator.compare(self.used(&self.capacity), self.used(a), self.used(b)) == Ordering::Greater
    }

    /// One of the two as a whole, not the smaller of each resource.
    pub fn smaller(&self, a: &Amount, b: &Amount) -> Amount {
        *if self.exceeds(a, b) { b } else { a }
    }

    /// How many gangs the calculator believes to fit, which may be more than do.
    pub fn room(&self, free: &Amount, gang: &Amount) -> i32 {
        self.calculator.divide(self.used(&self.capacity), self.used(free), self.used(gang)).floor() as i32
    }
    pub fn fullness(&self, load: &Amount) -> f32 {
        self.calculator.ratio(&load.0, &self.capacity.0)
    }
}
