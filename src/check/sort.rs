//! Sorts a list of records as they are read, keeping only their keys.

use super::Ordered;
use super::radix::{Key, sort_keys};
use crate::report::Sorted;
use crate::support::{Interner, sorted_indexes};
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::marker::PhantomData;

/// The column that follows the sort key: a record's rank by `tie_break`.
const RANK: usize = 4;

/// Compares two of the records that were kept.
type TieBreak<'a> = &'a dyn Fn(usize, usize) -> Option<(&'a str, Ordering)>;

/// Sorts records, with the unreadable ones last.
pub fn sort<T: Ordered>(records: &[Option<T>]) -> Sorted {
    let mut sorter = Sorter::<T, &T>::new(records.len());
    records.iter().for_each(|record| sorter.add(record.as_ref()));
    sorter.finish()
}

pub struct Sorter<T, Held = T> {
    list: List,
    /// Each record that has a tie-break, and the first that has none, which ranks for all of those.
    kept: Vec<Held>,
    order: PhantomData<T>,
}

#[derive(Default)]
struct List {
    keys: Vec<Key>,
    readable: Vec<u32>,
    unreadable: Vec<u32>,
    /// How many of the keys and of the readable indexes are filled in.
    count: usize,
    /// For each record that was kept, the place of its key.
    kept: Vec<usize>,
    /// Which of the kept records has no tie-break.
    plain: Option<usize>,
}

impl<T: Ordered, Held: Borrow<T>> Sorter<T, Held> {
    /// For a list of this many records.
    pub fn new(len: usize) -> Self {
        Self { list: List::new(len), kept: Vec::new(), order: PhantomData }
    }
    pub fn add(&mut self, record: Option<Held>) {
        let Some(held) = record else { return self.list.skip() };
        let has_tie_break = held.borrow().has_tie_break();
        self.list.add(held.borrow().sort_key());
        if has_tie_break || self.list.plain.is_none() {
            self.list.keep_last(has_tie_break);
            self.kept.push(held);
        }
    }

    pub fn finish(self) -> Sorted {
        let kept = |index: usize| self.kept.get(index).map(Held::borrow);
        self.list.sorted(T::KEY_FIELDS, T::TIE_BREAK_AT, &|a, b| kept(a)?.tie_break(kept(b)?))
    }
}

impl List {
    fn new(len: usize) -> Self {
        Self { keys: vec![Key::default(); len], readable: vec![0; len], ..Self::default() }
    }
    fn add(&mut self, [a, b, c, d]: [i64; 4]) {
        if let (Some(key), Some(index)) = (self.keys.get_mut(self.count), self.readable.get_mut(self.count)) {
            (*key, *index) = ([a, b, c, d, 0], (self.count + self.unreadable.len()) as u32);
        }
        self.count += 1;
    }
    fn skip(&mut self) {
        self.unreadable.push((self.count + self.unreadable.len()) as u32);
    }
    fn keep_last(&mut self, has_tie_break: bool) {
        if !has_tie_break {
            self.plain = Some(self.kept.len());
        }
        self.kept.push(self.count - 1);
    }

    fn sorted(mut self, names: [&str; 4], tie_break_at: usize, tie_break: TieBreak) -> Sorted {
        self.keys.truncate(self.count);
        let ranked = self.rank(tie_break);
        let mut columns = [0, 1, 2, 3, RANK];
        columns.get_mut(tie_break_at..).into_iter().for_each(|after| after.rotate_right(1));
        let (mut order, mut deciders) = sort_keys(&self.keys, columns);

        let mut fields = Interner::default();
        names.iter().for_each(|name| _ = fields.push(name));
        if ranked.len() > 1 {
            let record = |place: u32| ranked.get(self.keys.get(place as usize)?[RANK] as usize).copied();
            for ((decider, &a), &b) in deciders.iter_mut().zip(&order).zip(order.iter().skip(1)) {
                if *decider == RANK as u32 {
                    let field = record(a).zip(record(b)).and_then(|(a, b)| tie_break(a, b));
                    *decider = field.map_or(Sorted::TIE, |(field, _)| fields.intern(field) as u32);
                }
            }
        }
        if !self.unreadable.is_empty() {
            for place in &mut order {
                *place = self.readable.get(*place as usize).copied().unwrap_or_default();
            }
            order.append(&mut self.unreadable);
        }
        deciders.resize(order.len().saturating_sub(1), Sorted::TIE);
        Sorted { order, deciders, fields: fields.iter().map(str::to_owned).collect() }
    }

    /// Fills in the column of ranks, and gives a kept record of each rank.
    fn rank(&mut self, tie_break: TieBreak) -> Vec<usize> {
        let (mut ranked, mut ranks) = (Vec::new(), vec![0; self.kept.len()]);
        for record in sorted_indexes(ranks.len(), &|a, b| tie_break(a, b).map_or(Ordering::Equal, |by| by.1)) {
            if ranked.last().is_none_or(|&previous| tie_break(previous, record).is_some()) {
                ranked.push(record);
            }
            ranks.get_mut(record).into_iter().for_each(|rank| *rank = ranked.len() as i64 - 1);
        }
        if let Some(&rank @ 1..) = self.plain.and_then(|plain| ranks.get(plain)) {
            self.keys.iter_mut().for_each(|key| key[RANK] = rank);
        }
        for (&place, rank) in self.kept.iter().zip(ranks) {
            self.keys.get_mut(place).into_iter().for_each(|key| key[RANK] = rank);
        }
        ranked
    }
}
