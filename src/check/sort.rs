//! Sorts many records at once: their keys are packed into as few bits as they need, and sorted by counting.

use super::Ordered;
use super::order::SortKey;
use crate::report::Sorted;
use crate::support::{Interner, sort_by};
use std::cmp::Ordering;

type TieBreak<'a> = &'a dyn Fn(u32, u32) -> Option<(&'a str, Ordering)>;

/// Sorts records, with the unreadable ones last.
pub fn sort<T: Ordered>(records: &[Option<T>]) -> Sorted {
    let (mut keys, mut unreadable, mut tie_breaks) = (vec![(SortKey::default(), 0); records.len()], Vec::new(), false);
    let mut slots = keys.iter_mut();
    for (index, record) in (0..).zip(records) {
        match record.as_ref().and_then(|record| Some((record, slots.next()?))) {
            Some((record, slot)) => {
                (*slot, tie_breaks) = ((record.sort_key(), index), tie_breaks | record.has_tie_break())
            }
            None => unreadable.push(index),
        }
    }
    keys.truncate(records.len() - unreadable.len());
    let record = |index: u32| records.get(index as usize).and_then(Option::as_ref);
    let tie_break = |a, b| record(a)?.tie_break(record(b)?);
    sort_keys(keys, unreadable, T::KEY_FIELDS, tie_breaks.then_some(&tie_break))
}

fn sort_keys(
    keys: Vec<(SortKey, u32)>,
    mut unreadable: Vec<u32>,
    names: [&str; 4],
    tie_break: Option<TieBreak>,
) -> Sorted {
    let (mut order, mut deciders) = by_packing(&keys).unwrap_or_else(|| by_comparing(keys));
    let mut fields = Interner::default();
    names.iter().for_each(|name| _ = fields.push(name));
    if let Some(tie_break) = tie_break {
        break_ties(&mut order, &mut deciders, &mut fields, tie_break);
    }
    order.append(&mut unreadable);
    deciders.resize(order.len().saturating_sub(1), Sorted::TIE);
    Sorted { order, deciders, fields: fields.iter().map(str::to_owned).collect() }
}

/// How one column is packed: its least value is taken off, and then the low bits in which all values agree.
#[derive(Clone, Copy, Default)]
struct Packing {
    least: i64,
    agreeing: u32,
    /// The bits of the packed word that are below it.
    below: u32,
}

impl Packing {
    #[inline(always)]
    fn pack(self, value: i64) -> u64 {
        (value.wrapping_sub(self.least) as u64).wrapping_shr(self.agreeing).wrapping_shl(self.below)
    }
}

/// The order and its deciding columns, unless the keys and an index need more than 64 bits.
fn by_packing(keys: &[(SortKey, u32)]) -> Option<(Vec<u32>, Vec<u32>)> {
    let (first, last) = (keys.first()?, keys.last()?);
    let index_bits = u32::BITS - last.1.leading_zeros();
    let (mut packings, mut bits) = ([Packing::default(); 4], index_bits);
    // For each count of leading zeros, the column that the first set bit belongs to.
    let mut column_at = [Sorted::TIE; 65];
    for (column, (packing, &first)) in packings.iter_mut().zip(&first.0).enumerate().rev() {
        let (mut least, mut most, mut varying) = (first, first, 0);
        for (key, _) in keys {
            let value = *key.get(column)?;
            (least, most, varying) = (least.min(value), most.max(value), varying | value ^ first);
        }
        *packing = Packing { least, agreeing: varying.trailing_zeros(), below: bits };
        bits += u64::BITS - most.abs_diff(least).wrapping_shr(packing.agreeing).leading_zeros();
        column_at.get_mut(64usize.checked_sub(bits as usize)?..64 - packing.below as usize)?.fill(column as u32);
    }
    let mut packed = vec![0; keys.len()];
    let [w, x, y, z] = packings;
    for (word, &([a, b, c, d], index)) in packed.iter_mut().zip(keys) {
        *word = w.pack(a) | x.pack(b) | y.pack(c) | z.pack(d) | u64::from(index);
    }
    radix_sort(&mut packed, index_bits, bits);
    let (mut order, mut deciders) = (vec![0; keys.len()], vec![Sorted::TIE; keys.len()]);
    let mut next = *packed.last()?;
    for ((index, decider), &word) in order.iter_mut().zip(&mut deciders).zip(&packed).rev() {
        *index = (word & ((1 << index_bits) - 1)) as u32;
        *decider = *column_at.get((word ^ next).leading_zeros() as usize)?;
        next = word;
    }
    Some((order, deciders))
}

/// A stable sort by the bits from `low` up to `high`, in passes of equal width.
fn radix_sort(words: &mut Vec<u64>, low: u32, high: u32) {
    let passes = (high - low).div_ceil(words.len().max(16).ilog2().min(11));
    let width = (high - low).div_ceil(passes.max(1));
    let mut spare = vec![0; words.len()];
    for shift in (0..passes).map(|pass| low + pass * width) {
        let mut starts = vec![0u32; 1 << width];
        let digit = |word: u64| word.wrapping_shr(shift) as usize & ((1 << width) - 1);
        for &word in words.iter() {
            if let Some(count) = starts.get_mut(digit(word)) {
                *count += 1;
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for &word in words.iter() {
            if let Some(start) = starts.get_mut(digit(word))
                && let Some(slot) = spare.get_mut(*start as usize)
            {
                (*slot, *start) = (word, *start + 1);
            }
        }
        std::mem::swap(words, &mut spare);
    }
}

fn by_comparing(mut keys: Vec<(SortKey, u32)>) -> (Vec<u32>, Vec<u32>) {
    sort_by(&mut keys, |a, b| a.0.cmp(&b.0));
    let (mut order, mut deciders) = (Vec::new(), Vec::new());
    for (at, (key, index)) in keys.iter().enumerate() {
        let column = keys.get(at + 1).and_then(|(next, _)| key.iter().zip(next).position(|(a, b)| a != b));
        order.push(*index);
        deciders.push(column.map_or(Sorted::TIE, |column| column as u32));
    }
    (order, deciders)
}

/// Sorts each run of equal keys by the later fields.
fn break_ties(mut order: &mut [u32], deciders: &mut [u32], fields: &mut Interner, tie_break: TieBreak) {
    for deciders in deciders.split_inclusive_mut(|&decider| decider != Sorted::TIE) {
        let Some(run) = order.split_off_mut(..deciders.len()) else { return };
        sort_by(run, |&a, &b| tie_break(a, b).map_or(Ordering::Equal, |(_, ordering)| ordering));
        for (decider, (&a, &b)) in deciders.iter_mut().zip(run.iter().zip(run.iter().skip(1))) {
            *decider = tie_break(a, b).map_or(Sorted::TIE, |(field, _)| fields.intern(field) as u32);
        }
    }
}
