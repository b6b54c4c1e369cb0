//! Finds a queue by its full path or its short name.

use crate::report::spelling::closest;
use crate::yarn::settings::java::last_part;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::OnceCell;

/// The path of each queue. Its position is the queue's id.
#[derive(Default)]
pub(super) struct Paths {
    paths: IndexSet<String, FxBuildHasher>,
    by_short_name: OnceCell<FxHashMap<String, Match>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    One(usize),
    Several,
    None,
}

impl Paths {
    /// The id of a path, and whether it is new.
    pub fn insert(&mut self, path: &str) -> (usize, bool) {
        self.paths.insert_full(path.into())
    }

    pub fn id(&self, path: &str) -> Option<usize> {
        self.paths.get_index_of(path)
    }

    pub fn path(&self, id: usize) -> &str {
        self.paths.get_index(id).map_or("", String::as_str)
    }

    pub fn find(&self, name: &str) -> Match {
        if let Some(id) = self.id(name) {
            return Match::One(id);
        }
        let by_short_name = self.by_short_name.get_or_init(|| {
            let mut matches = FxHashMap::default();
            for (id, path) in self.paths.iter().enumerate() {
                matches
                    .entry(last_part(path).into())
                    .and_modify(|held| *held = Match::Several)
                    .or_insert(Match::One(id));
            }
            matches
        });
        by_short_name.get(name).copied().unwrap_or(Match::None)
    }

    /// The path or short name that `name` is most likely a slip for.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        closest(name, self.paths.iter().map(|path| if name.contains('.') { path } else { last_part(path) }))
    }
}

/// What follows `branch` in a path that is it or lies under it.
pub(super) fn below<'p>(path: &'p str, branch: &str) -> Option<&'p str> {
    path.strip_prefix(branch).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}
