//! The order of records, declared once for comparing, sorting and saying which field decided.

use itertools::Itertools;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

pub type SortKey = [i64; 4];

/// A record that has an order, an equality and a hash. Only this crate implements it.
pub trait Ordered: Eq {
    /// The names of the first fields of the order. Leave `""` where there are fewer than four.
    #[doc(hidden)]
    const KEY_FIELDS: [&'static str; 4];

    /// How many of those fields rank before the ones that `tie_break` compares.
    #[doc(hidden)]
    const TIE_BREAK_AT: usize = 4;

    /// The key fields as numbers that sort as they do.
    #[doc(hidden)]
    fn sort_key(&self) -> SortKey;

    /// False if the fields outside its sort key are all absent, which saves comparing it.
    #[doc(hidden)]
    fn has_tie_break(&self) -> bool {
        false
    }

    /// The first field outside the sort key that differs, and how.
    #[doc(hidden)]
    fn tie_break<'a>(&'a self, _other: &'a Self) -> Option<(&'a str, Ordering)> {
        None
    }

    /// A hash that agrees with equality. It is Java's `hashCode` wherever upstream has one.
    fn hash_code(&self) -> i32;

    #[doc(hidden)]
    fn order(&self, other: &Self) -> Ordering {
        let tie_break = || self.tie_break(other).map_or(Ordering::Equal, |(_, ordering)| ordering);
        let (own, others) = (self.sort_key(), other.sort_key());
        own.get(..Self::TIE_BREAK_AT)
            .cmp(&others.get(..Self::TIE_BREAK_AT))
            .then_with(tie_break)
            .then_with(|| own.cmp(&others))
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

/// The first name under which two sorted lists of amounts rank differently. A name that one lacks ranks as 0 there.
pub fn first_difference<'a, T: Copy>(
    own: &'a [(String, T)],
    others: &'a [(String, T)],
    rank: fn(T) -> i64,
) -> Option<(&'a str, Ordering)> {
    let ranked = |(_, amount): &(String, T)| rank(*amount);
    own.iter().merge_join_by(others, |a, b| a.0.cmp(&b.0)).find_map(|entries| {
        let (a, b) = entries.clone().map_any(ranked, ranked).or(0, 0);
        let (name, _) = entries.reduce(|own, _| own);
        (a != b).then(|| (name.as_str(), a.cmp(&b)))
    })
}

/// A hash for a kind that has none upstream.
pub fn stable_hash(parts: impl Hash) -> i32 {
    let mut hasher = rustc_hash::FxHasher::default();
    parts.hash(&mut hasher);
    hasher.finish() as i32
}
