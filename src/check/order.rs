//! The order of records, declared once for comparing, sorting and saying which field decided.

use crate::report::Sorted;
use crate::support::{Interner, sort_by};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

pub type SortKey = [i64; 4];

pub trait Ordered: Eq {
    /// The names of the first fields of the order. Leave `""` where there are fewer than four.
    const KEY_FIELDS: [&'static str; 4];

    /// Those fields as numbers that sort as they do.
    fn sort_key(&self) -> SortKey;

    /// False if nothing beyond its sort key can set this record apart, which saves comparing it.
    fn has_tie_break(&self) -> bool {
        false
    }

    /// For two records with the same sort key: the first later field that differs, and how.
    fn tie_break<'a>(&'a self, _other: &'a Self) -> Option<(&'a str, Ordering)> {
        None
    }

    /// The hash that `hashCode` gives.
    fn hash_code(&self) -> i32;

    fn order(&self, other: &Self) -> Ordering {
        let tie_break = || self.tie_break(other).map_or(Ordering::Equal, |(_, ordering)| ordering);
        self.sort_key().cmp(&other.sort_key()).then_with(tie_break)
    }
}

/// Implements `Eq`, `Ord` and `Hash` from `Ordered`, so that they cannot disagree.
macro_rules! order_by_fields {
    ($record:ty) => {
        impl Ord for $record {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                $crate::check::Ordered::order(self, other)
            }
        }

        impl PartialOrd for $record {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl PartialEq for $record {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }

        impl Eq for $record {}

        impl std::hash::Hash for $record {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write_i32($crate::check::Ordered::hash_code(self));
            }
        }
    };
}
pub(crate) use order_by_fields;

/// A hash for a kind that has none upstream.
pub fn stable_hash(parts: impl Hash) -> i32 {
    let mut hasher = rustc_hash::FxHasher::default();
    parts.hash(&mut hasher);
    hasher.finish() as i32
}

/// Sorts records, with the unreadable ones last.
pub fn sort<T: Ordered>(records: &[Option<T>]) -> Sorted {
    let mut keys = Keys { keys: Vec::with_capacity(records.len()), ..Keys::default() };
    for record in records {
        keys.push(record.as_ref().map(|record| (record.sort_key(), record.has_tie_break())));
    }
    let record = |index: u32| records.get(index as usize).and_then(Option::as_ref);
    keys.sorted(T::KEY_FIELDS, &|a, b| record(a)?.tie_break(record(b)?))
}

type TieBreak<'a> = &'a dyn Fn(u32, u32) -> Option<(&'a str, Ordering)>;

#[derive(Default)]
struct Keys {
    /// One for each record, readable or not.
    keys: Vec<SortKey>,
    readable: Vec<u32>,
    unreadable: Vec<u32>,
    /// The first readable key, and the bits in which any other differs from it.
    first: SortKey,
    varying: SortKey,
    tie_breaks: bool,
}

impl Keys {
    fn push(&mut self, record: Option<(SortKey, bool)>) {
        let index = self.keys.len() as u32;
        let Some((key, tie_break)) = record else {
            self.keys.push(SortKey::default());
            return self.unreadable.push(index);
        };
        if self.readable.is_empty() {
            self.first = key;
        }
        let ([a, b, c, d], [w, x, y, z], [p, q, r, s]) = (key, self.first, self.varying);
        self.varying = [p | a ^ w, q | b ^ x, r | c ^ y, s | d ^ z];
        self.tie_breaks |= tie_break;
        self.keys.push(key);
        self.readable.push(index);
    }

    #[inline(always)]
    fn key(&self, index: u32) -> &SortKey {
        self.keys.get(index as usize).unwrap_or(&[0; 4])
    }

    #[inline(always)]
    fn first_difference(&self, a: u32, b: u32) -> u32 {
        match (self.key(a), self.key(b)) {
            ([a, ..], [b, ..]) if a != b => 0,
            ([_, a, ..], [_, b, ..]) if a != b => 1,
            ([.., a, _], [.., b, _]) if a != b => 2,
            ([.., a], [.., b]) if a != b => 3,
            _ => Sorted::TIE,
        }
    }

    fn sorted(mut self, key_fields: [&str; 4], tie_break: TieBreak) -> Sorted {
        let mut order = std::mem::take(&mut self.readable);
        self.radix_sort(&mut order);
        let mut fields = Interner::default();
        key_fields.iter().for_each(|field| _ = fields.push(field));
        if self.tie_breaks {
            for run in order.chunk_by_mut(|&a, &b| self.first_difference(a, b) == Sorted::TIE) {
                sort_by(run, |&a, &b| tie_break(a, b).map_or(Ordering::Equal, |(_, ordering)| ordering));
            }
        }
        let mut deciders = vec![Sorted::TIE; self.keys.len().saturating_sub(1)];
        for (decider, pair) in deciders.iter_mut().zip(order.windows(2)) {
            let &[a, b] = pair else { continue };
            *decider = self.first_difference(a, b);
            if *decider == Sorted::TIE
                && self.tie_breaks
                && let Some((field, _)) = tie_break(a, b)
            {
                *decider = fields.intern(field) as u32;
            }
        }
        order.append(&mut self.unreadable);
        Sorted { order, deciders, fields: fields.iter().map(str::to_owned).collect() }
    }

    /// A stable sort by counting, from the last column's lowest bits up. Bits in which all keys agree cost nothing.
    fn radix_sort(&self, order: &mut Vec<u32>) {
        let widest = order.len().max(16).ilog2().min(11);
        let (mut spare, mut digits, mut starts) = (vec![0; order.len()], vec![0u16; self.keys.len()], Vec::new());
        for (column, &varying) in self.varying.iter().enumerate().rev() {
            let mut varying = varying as u64;
            while varying != 0 {
                let shift = varying.trailing_zeros();
                let mask = varying >> shift & ((1 << widest) - 1);
                varying ^= mask << shift;
                starts.clear();
                starts.resize(mask as usize + 1, 0u32);
                for (digit, key) in digits.iter_mut().zip(&self.keys) {
                    // Flipping the sign bit makes unsigned order agree with signed.
                    *digit = ((key.get(column).unwrap_or(&0) ^ i64::MIN) as u64 >> shift & mask) as u16;
                }
                scatter(order, &digits, &mut starts, &mut spare);
                std::mem::swap(order, &mut spare);
            }
        }
    }
}

/// One pass of a counting sort of `from` by each index's digit.
fn scatter(from: &[u32], digits: &[u16], starts: &mut [u32], to: &mut [u32]) {
    let digit = |index: u32| digits.get(index as usize).map_or(0, |&digit| usize::from(digit));
    for &index in from {
        if let Some(count) = starts.get_mut(digit(index)) {
            *count += 1;
        }
    }
    let mut total = 0;
    for start in starts.iter_mut() {
        total += std::mem::replace(start, total);
    }
    for &index in from {
        if let Some(start) = starts.get_mut(digit(index))
            && let Some(slot) = to.get_mut(*start as usize)
        {
            (*slot, *start) = (index, *start + 1);
        }
    }
}
