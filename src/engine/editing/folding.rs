//! Merges an edit of a value that was just written into the edit that wrote it, so that it needs no new reading.

use crate::engine::claims::prefixes;
use crate::report::{Action, Edit};
use rustc_hash::FxHashMap;

/// Edits with the same effect, and for each its index among the given ones.
pub fn folded(edits: &[Edit]) -> (Vec<Edit>, Vec<usize>) {
    let (mut kept, mut origins) = (Vec::<Edit>::new(), Vec::new());
    // For each path, the kept edit that wrote its value, since paths last changed their meaning.
    let mut writers = FxHashMap::default();
    for (origin, edit) in edits.iter().enumerate() {
        let is_shared = edit.within.as_ref().is_some_and(|within| within.shared);
        let is_same_record = kept.last().is_some_and(|last| last.within == edit.within);
        if matches!(edit.action, Action::Set { .. }) && is_same_record && !is_shared {
            let writer = prefixes(&edit.path).find_map(|path| writers.get(path).copied());
            if writer.and_then(|writer: usize| fold_into(kept.get_mut(writer)?, edit)).is_some() {
                continue;
            }
        } else {
            writers = FxHashMap::default();
        }
        if matches!(edit.action, Action::Set { .. } | Action::Insert { .. }) {
            writers.insert(edit.path.as_slice(), kept.len());
        }
        kept.push(edit.clone());
        origins.push(origin);
    }
    (kept, origins)
}

fn fold_into(writer: &mut Edit, edit: &Edit) -> Option<()> {
    let (Action::Set { value } | Action::Insert { value }) = &mut writer.action else { return None };
    value.apply(edit.path.get(writer.path.len()..)?, &edit.action)
}
