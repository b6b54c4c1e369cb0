//! Sorts many records at once: their keys are packed into as few bits as they need, and sorted by counting.

use super::Ordered;
use crate::report::Sorted;
use crate::support::{Interner, sort_by};
use std::cmp::Ordering;

/// A sort key, followed by the record's rank by `tie_break`.
type Key = [i64; COLUMNS];
const COLUMNS: usize = 5;
const RANK: usize = 4;

type TieBreak<'a> = &'a dyn Fn(u32, u32) -> Option<(&'a str, Ordering)>;

#[derive(Default)]
struct List {
    /// A `Key` for each record. An unreadable one has the key of the last before it, so as not to widen the packing.
    keys: Vec<i64>,
    unreadable: Vec<u32>,
    with_tie_break: Vec<u32>,
    /// Any one record that has no tie-break. It ranks for all of them.
    plain: Option<u32>,
}

/// Sorts records, with the unreadable ones last.
pub fn sort<T: Ordered>(records: &[Option<T>]) -> Sorted {
    let mut list = List { keys: vec![0; COLUMNS * records.len()], ..List::default() };
    let mut key = records.iter().flatten().next().map(T::sort_key).unwrap_or_default();
    for ((index, record), slot) in (0..).zip(records).zip(list.keys.as_chunks_mut().0) {
        match record {
            None => list.unreadable.push(index),
            Some(record) if record.has_tie_break() => {
                key = record.sort_key();
                list.with_tie_break.push(index);
            }
            Some(record) => (key, list.plain) = (record.sort_key(), Some(index)),
        }
        let [a, b, c, d] = key;
        *slot = [a, b, c, d, 0];
    }
    let record = |index: u32| records.get(index as usize).and_then(Option::as_ref);
    list.sorted(T::KEY_FIELDS, T::TIE_BREAK_AT, &|a, b| record(a)?.tie_break(record(b)?))
}

impl List {
    fn sorted(mut self, names: [&str; 4], tie_break_at: usize, tie_break: TieBreak) -> Sorted {
        let mut columns = vec![0, 1, 2, 3];
        if !self.with_tie_break.is_empty() {
            self.rank(tie_break);
            columns.insert(tie_break_at.min(RANK), RANK);
        }
        let mut order = self.readable_indexes();
        let mut deciders = sort_keys(self.keys.as_chunks().0, &columns, &mut order);
        let mut fields = Interner::default();
        names.iter().for_each(|name| _ = fields.push(name));
        if !self.with_tie_break.is_empty() {
            for ((decider, &a), &b) in deciders.iter_mut().zip(&order).zip(order.iter().skip(1)) {
                if *decider == RANK as u32 {
                    *decider = tie_break(a, b).map_or(Sorted::TIE, |(field, _)| fields.intern(field) as u32);
                }
            }
        }
        order.append(&mut self.unreadable);
        deciders.resize(order.len().saturating_sub(1), Sorted::TIE);
        Sorted { order, deciders, fields: fields.iter().map(str::to_owned).collect() }
    }

    fn readable_indexes(&self) -> Vec<u32> {
        let mut indexes: Vec<u32> = (0..(self.keys.len() / COLUMNS) as u32).collect();
        if !self.unreadable.is_empty() {
            let mut unreadable = self.unreadable.iter().peekable();
            indexes.retain(|index| unreadable.next_if_eq(&index).is_none());
        }
        indexes
    }

    /// Numbers the records by `tie_break`, so that the plain ones keep rank 0.
    fn rank(&mut self, tie_break: TieBreak) {
        let mut ranked = self.with_tie_break.clone();
        ranked.extend(self.plain);
        sort_by(&mut ranked, |&a, &b| tie_break(a, b).map_or(Ordering::Equal, |(_, ordering)| ordering));
        let (mut rank, mut previous, mut ranks) = (0, None, Vec::new());
        for &index in &ranked {
            rank += i64::from(previous.replace(index).is_some_and(|previous| tie_break(previous, index).is_some()));
            ranks.push(rank);
        }
        let plain =
            ranked.iter().zip(&ranks).find(|&(&index, _)| Some(index) == self.plain).map_or(0, |(_, &rank)| rank);
        for (&index, rank) in ranked.iter().zip(ranks) {
            if let Some(slot) = self.keys.get_mut(index as usize * COLUMNS + RANK) {
                *slot = rank - plain;
            }
        }
    }
}

/// Some bits of one column, counted after its least value is taken off.
#[derive(Clone, Copy)]
struct Piece {
    column: usize,
    least: i64,
    shift: u32,
    width: u32,
}

/// The bits in which the keys differ, least significant first, in pieces that each fit in a word beside an index.
fn pieces(keys: &[Key], columns: &[usize]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for &column in columns.iter().rev() {
        let value = |key: &Key| key.get(column).copied().unwrap_or(0);
        let first = keys.first().map_or(0, value);
        let (mut least, mut most, mut varying) = (first, first, 0);
        for key in keys {
            let value = value(key);
            least = if value < least { value } else { least };
            most = if value > most { value } else { most };
            varying |= value ^ first;
        }
        let (mut shift, top) = (varying.trailing_zeros(), u64::BITS - most.abs_diff(least).leading_zeros());
        while shift < top {
            pieces.push(Piece { column, least, shift, width: (top - shift).min(32) });
            shift += 32;
        }
    }
    pieces
}

/// Sorts `order` by the columns, and gives the column that separates each index in it from the next.
fn sort_keys(keys: &[Key], columns: &[usize], order: &mut [u32]) -> Vec<u32> {
    let index_bits = usize::BITS - keys.len().leading_zeros();
    let key = |index: u32| keys.get(index as usize).unwrap_or(&[0; COLUMNS]);
    let (pieces, mut rounds) = (pieces(keys, columns), 0);
    let mut pieces = pieces.iter().peekable();
    let mut words = vec![0; order.len()];
    // For each count of leading zeros, the column that the first set bit of a word belongs to.
    let mut column_at = [Sorted::TIE; 65];
    while pieces.peek().is_some() {
        words.iter_mut().zip(&*order).for_each(|(word, &index)| *word = u64::from(index));
        let mut bits = index_bits;
        while let Some(&Piece { column, least, shift, width }) = pieces.next_if(|piece| bits + piece.width <= u64::BITS)
        {
            let (mask, index_mask) = ((1 << width) - 1, (1 << index_bits) - 1);
            for word in &mut words {
                let Some(value) = keys.as_flattened().get((*word & index_mask) as usize * COLUMNS + column) else {
                    continue;
                };
                *word |= (value.wrapping_sub(least) as u64 >> shift & mask) << bits;
            }
            column_at.iter_mut().rev().skip(bits as usize + 1).for_each(|slot| *slot = column as u32);
            bits += width;
        }
        radix_sort(&mut words, index_bits, bits);
        order.iter_mut().zip(&words).for_each(|(index, word)| *index = (word & ((1 << index_bits) - 1)) as u32);
        rounds += 1;
    }
    let mut deciders = vec![Sorted::TIE; order.len()];
    for ((decider, word), next) in deciders.iter_mut().zip(&words).zip(words.get(1..).unwrap_or_default()) {
        *decider = column_at.get((word ^ next).leading_zeros() as usize).copied().unwrap_or(Sorted::TIE);
        // The words hold only the last round's columns.
        if *decider == Sorted::TIE && rounds > 1 {
            let [a, b] = [word, next].map(|word| key((word & ((1 << index_bits) - 1)) as u32));
            *decider = columns
                .iter()
                .find(|&&column| a.get(column) != b.get(column))
                .map_or(Sorted::TIE, |&column| column as u32);
        }
    }
    deciders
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
