//! The order in which Ray takes the bundles of a group: the largest first, resource by resource.

use crate::ray::model::quantity::Amount;
use std::cmp::Ordering;

/// Where a resource comes when Ray compares two bundles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Gpu,
    /// With the id that Ray gives the resource.
    Custom(i64),
    ObjectStoreMemory,
    Memory,
    Cpu,
}

impl Priority {
    pub fn of(name: &str) -> Self {
        match name {
            "GPU" => Self::Gpu,
            "object_store_memory" => Self::ObjectStoreMemory,
            "memory" => Self::Memory,
            "CPU" => Self::Cpu,
            _ => Self::Custom(custom_id(name)),
        }
    }
}

/// The id that Ray's Linux builds give a custom resource: MurmurHash64A of its name, with libstdc++'s seed.
fn custom_id(name: &str) -> i64 {
    const FACTOR: u64 = 0xc6a4_a793_5bd1_e995;
    let fold = |bits: u64| bits ^ bits >> 47;
    let mut hash = 0xc70f_6907 ^ (name.len() as u64).wrapping_mul(FACTOR);
    for chunk in name.as_bytes().chunks(8) {
        let word = chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let word = if chunk.len() == 8 { fold(word.wrapping_mul(FACTOR)).wrapping_mul(FACTOR) } else { word };
        hash = (hash ^ word).wrapping_mul(FACTOR);
    }
    fold(fold(hash).wrapping_mul(FACTOR)) as i64
}

/// The first resource in which two bundles differ, and which of them Ray takes first for it.
/// Each bundle lists its amounts other than 0, in the order of their resources.
pub fn first_difference<R: Ord + Copy>(
    mut left: impl Iterator<Item = (R, Amount)>,
    mut right: impl Iterator<Item = (R, Amount)>,
) -> Option<(R, Ordering)> {
    loop {
        let (a, b) = (left.next(), right.next());
        let resource = a.into_iter().chain(b).map(|(resource, _)| resource).min()?;
        let amount = |ask: Option<(R, Amount)>| ask.filter(|ask| ask.0 == resource).map_or(0, |ask| ask.1);
        if amount(a) != amount(b) {
            return Some((resource, amount(b).cmp(&amount(a))));
        }
    }
}
