//! Which edits of one record get in each other's way.

use crate::report::{Action, Segment};
use rustc_hash::FxHashSet;

pub type Path = Vec<Segment>;

/// The paths that have been changed. An edit has to wait if it is at, above or below one of them.
#[derive(Default)]
pub struct Claims {
    changed: FxHashSet<Path>,
    /// Every path that leads to a changed one.
    above: FxHashSet<Path>,
}

impl Claims {
    /// Claims all of the paths, or none if any is taken.
    pub fn claim(&mut self, paths: Vec<Path>) -> bool {
        let is_taken = |path: &Path| self.above.contains(path) || prefixes(path).any(|it| self.changed.contains(it));
        if paths.iter().any(is_taken) {
            return false;
        }
        for path in paths {
            self.enter(&path);
            self.changed.insert(path);
        }
        true
    }

    /// Notes a change within a container that leaves its entries as they are. False if the container is taken.
    pub fn enter(&mut self, container: &[Segment]) -> bool {
        self.above.extend(prefixes(container).map(<[Segment]>::to_vec));
        !prefixes(container).any(|path| self.changed.contains(path))
    }
}

/// From the empty path to the whole one.
pub fn prefixes(path: &[Segment]) -> impl Iterator<Item = &[Segment]> {
    (0..=path.len()).filter_map(|length| path.get(..length))
}

/// The paths whose meaning an edit changes. An item that comes, goes or moves renumbers its whole list.
pub fn changed_by(path: &[Segment], action: &Action) -> Vec<Path> {
    match (action, path) {
        (Action::Rename { to }, [map @ .., _]) => vec![path.to_vec(), [map, &[to.as_str().into()]].concat()],
        (Action::Insert { .. } | Action::Remove | Action::Move { .. }, [list @ .., Segment::Index(_)]) => {
            vec![list.to_vec()]
        }
        _ => vec![path.to_vec()],
    }
}
