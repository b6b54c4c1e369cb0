//! Sorts a list of records as they are read, keeping only their keys.

use super::Ordered;
use super::radix::{Key, sort_keys};
use crate::report::Sorted;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::marker::PhantomData;

/// The column that follows the sort key: a record's rank by `tie_break`.
const RANK: usize = 4;

/// Sorts records, with the unreadable ones last.
pub fn sort<T: Ordered>(records: &[Option<T>]) -> Sorted {
    let mut sorter = Sorter::<T, &T>::new(records.len());
    for record in records {
        sorter.add(record.as_ref());
    }
    sorter.finish()
}

/// `Held` is a record, or a reference to one.
pub struct Sorter<T, Held = T> {
    /// One for each readable record.
    keys: Vec<Key>,
    /// The indexes in the list of the readable records, and of the others.
    readable: Vec<u32>,
    unreadable: Vec<u32>,
    /// Each record that has a tie-break, with the place of its key.
    with_tie_break: Vec<(usize, Held)>,
    /// The first record that has none, which ranks for all of those.
    plain: Option<Held>,
    order: PhantomData<T>,
}

impl<T: Ordered, Held: Borrow<T>> Sorter<T, Held> {
    /// For a list of this many records.
    pub fn new(len: usize) -> Self {
        Self {
            keys: Vec::with_capacity(len),
            readable: Vec::with_capacity(len),
            unreadable: Vec::new(),
            with_tie_break: Vec::new(),
            plain: None,
            order: PhantomData,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, record: Option<Held>) {
        let index = (self.readable.len() + self.unreadable.len()) as u32;
        let Some(held) = record else { return self.unreadable.push(index) };
        let [a, b, c, d] = held.borrow().sort_key();
        if held.borrow().has_tie_break() {
            self.with_tie_break.push((self.keys.len(), held));
        } else if self.plain.is_none() {
            self.plain = Some(held);
        }
        self.keys.push([a, b, c, d, 0]);
        self.readable.push(index);
    }

    pub fn finish(mut self) -> Sorted {
        let ranked = rank::<T, Held>(&mut self.keys, &self.with_tie_break, self.plain.as_ref());
        let mut columns = [0, 1, 2, 3, RANK];
        if let Some(from_tie_break) = columns.get_mut(T::TIE_BREAK_AT..) {
            from_tie_break.rotate_right(1);
        }
        let (mut order, mut deciders) = sort_keys(&self.keys, columns);

        let mut tie_breaks = IndexSet::<&str, FxBuildHasher>::default();
        if ranked.len() > 1 {
            let record = |place: u32| ranked.get(self.keys.get(place as usize)?[RANK] as usize);
            for (decider, &[a, b]) in deciders.iter_mut().zip(order.array_windows()) {
                if *decider == RANK as u32 {
                    let field = record(a).zip(record(b)).and_then(|(a, b)| a.tie_break(b));
                    *decider = field.map_or(Sorted::TIE, |(field, _)| (RANK + tie_breaks.insert_full(field).0) as u32);
                }
            }
        }
        if !self.unreadable.is_empty() {
            let readable = order.iter().filter_map(|&place| self.readable.get(place as usize));
            order = readable.chain(&self.unreadable).copied().collect();
        }
        deciders.resize(order.len().saturating_sub(1), Sorted::TIE);
        let fields = T::KEY_FIELDS.into_iter().chain(tie_breaks).map(str::to_owned).collect();
        Sorted { order, deciders, fields }
    }
}

/// Fills in the column of ranks, and gives one record of each rank.
fn rank<'a, T: Ordered, Held: Borrow<T>>(
    keys: &mut [Key],
    with_tie_break: &'a [(usize, Held)],
    plain: Option<&'a Held>,
) -> Vec<&'a T> {
    if with_tie_break.is_empty() {
        return Vec::new();
    }
    let compare = |a: &T, b: &T| a.tie_break(b).map_or(Ordering::Equal, |(_, ordering)| ordering);
    let mut ranked: Vec<&T> = with_tie_break.iter().map(|(_, held)| held).chain(plain).map(Held::borrow).collect();
    ranked.sort_unstable_by(|a, b| compare(a, b));
    ranked.dedup_by(|a, b| compare(a, b).is_eq());
    let rank_of = |held: &Held| ranked.partition_point(|other| compare(other, held.borrow()).is_lt()) as i64;
    let plain_rank = plain.map_or(0, rank_of);
    for key in keys.iter_mut() {
        key[RANK] = plain_rank;
    }
    for (place, held) in with_tie_break {
        if let Some(key) = keys.get_mut(*place) {
            key[RANK] = rank_of(held);
        }
    }
    ranked
}
