//! Where a new key reads best: after the last of those that share the most dotted parts with it.

use crate::tape::{Node, Site};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

pub(super) struct Neighbour {
    pub key: String,
    pub site: Site,
}

pub(super) struct Neighbours {
    entries: Vec<Neighbour>,
    /// The last entry whose key starts with each run of parts.
    last_by_prefix: FxHashMap<u64, usize>,
}

impl Neighbours {
    pub fn new(map: Node) -> Self {
        let entries: Vec<_> =
            map.children().map(|entry| Neighbour { key: entry.key().into(), site: entry.site() }).collect();
        let mut last_by_prefix = FxHashMap::default();
        for (place, entry) in entries.iter().enumerate() {
            last_by_prefix.extend(prefixes(&entry.key).map(|prefix| (prefix, place)));
        }
        Self { entries, last_by_prefix }
    }

    pub fn nearest(&self, key: &str) -> Option<&Neighbour> {
        let place = prefixes(key).map_while(|prefix| self.last_by_prefix.get(&prefix)).last();
        place.map_or(self.entries.last(), |&place| self.entries.get(place))
    }
}

/// The hash of the first part, of the first two, and so on. The texts themselves would grow with the square of a key.
fn prefixes(key: &str) -> impl Iterator<Item = u64> {
    key.as_bytes().split(|&byte| byte == b'.').scan(0, |hash, part| {
        *hash = FxBuildHasher.hash_one((*hash, part));
        Some(*hash)
    })
}
