//! Fixes that change several keys at once.

use crate::check::Change;
use crate::report::Fix;
use crate::report::wording::Named;
use crate::yarn::settings::{Entry, Settings};

/// Several changes as one, if the text can take each of them.
pub(super) fn together(changes: impl Iterator<Item = Change>) -> Change {
    changes.reduce(Change::and).unwrap_or_default()
}

pub(super) fn removal(entries: &[&Entry]) -> Option<Fix> {
    let title = match entries.len() {
        1 => "Delete this key".into(),
        count => format!("Delete these {count} keys"),
    };
    together(entries.iter().map(|entry| entry.node.remove())).offered(title)
}

/// Replaces the start of each key. That brings an ignored key to life, so it is never safe.
pub(super) fn renaming(settings: &Settings, entries: &[&Entry], from: &str, to: &str) -> Option<Fix> {
    let renamed = |entry: &Entry| [to, entry.key.strip_prefix(from).unwrap_or_default()].concat();
    let title = match entries {
        [only] => format!("Rename to {}", Named(&renamed(only))),
        _ => format!("Rename to {}.*", Named(to)),
    };
    together(entries.iter().map(|entry| settings.rename(entry, &renamed(entry)))).offered(title)
}
