//! A resource laid out in slots, for arithmetic.

use std::ops::Deref;

/// Amounts by slot: memory, vcores, then the custom types. Slots past the end hold 0.
#[derive(Clone, Default)]
pub(crate) struct Amounts(pub Vec<i64>);

pub(super) fn slot_of(amounts: &[i64], slot: usize) -> i64 {
    amounts.get(slot).copied().unwrap_or(0)
}

impl Amounts {
    pub fn from_fn(slots: usize, amount: impl Fn(usize) -> i64) -> Self {
        Self((0..slots).map(amount).collect())
    }

    pub fn get(&self, slot: usize) -> i64 {
        slot_of(self, slot)
    }

    pub fn set(&mut self, slot: usize, amount: i64) {
        self.0.resize(self.len().max(slot + 1), 0);
        if let Some(held) = self.0.get_mut(slot) {
            *held = amount;
        }
    }

    pub fn memory(&self) -> i64 {
        self.get(0)
    }

    pub fn v_cores(&self) -> i64 {
        self.get(1)
    }

    pub fn is_zero(&self) -> bool {
        self.iter().all(|&amount| amount == 0)
    }

    /// A new amount for each slot, from the slot and its amount.
    pub fn map(&self, change: impl Fn(usize, i64) -> i64) -> Self {
        Self(self.iter().enumerate().map(|(slot, &amount)| change(slot, amount)).collect())
    }

    /// The smaller of the two in each slot.
    pub fn min_each(&self, other: &Self) -> Self {
        self.map(|slot, amount| amount.min(other.get(slot)))
    }

    /// Multiplies and truncates, as Hadoop does.
    pub fn scaled(&self, factor: f64) -> Self {
        self.map(|_, amount| (amount as f64 * factor) as i64)
    }

    pub fn add(&mut self, other: &Self) {
        for (slot, amount) in other.iter().enumerate() {
            self.set(slot, self.get(slot).wrapping_add(*amount));
        }
    }

    /// The first slot in which this is more than `limit`.
    pub fn first_above(&self, limit: &Self) -> Option<usize> {
        (0..self.len().max(limit.len())).find(|&slot| self.get(slot) > limit.get(slot))
    }

    pub fn fits_in(&self, limit: &Self) -> bool {
        self.first_above(limit).is_none()
    }
}

impl PartialEq for Amounts {
    fn eq(&self, other: &Self) -> bool {
        self.fits_in(other) && other.fits_in(self)
    }
}

impl Deref for Amounts {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.0
    }
}
