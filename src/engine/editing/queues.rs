//! Changes the queues of a scheduler file, leaving all else as it was written.

use super::patch::Patch;
use crate::check::Record;
use crate::engine::source::Source;
use crate::report::Within;
use crate::report::wording::Named;
use crate::tape::{ReadText, Tape};
use crate::yarn::{CapacityScheduler, Definitions, KeyEdit, QueueEdit, QueueEditError, READ_DEFINITIONS};
use std::mem::discriminant;

/// The text of a `capacity-scheduler` after one change to its queues.
pub fn edit_queues(text: &str, edit: &QueueEdit) -> Result<String, QueueEditError> {
    let keys = read(&Source::for_one_request(text), CapacityScheduler::READ_TEXT)?;
    let mut edits = edit.key_edits(keys.root())?;
    // A key gets its value under its old name, and a new key goes beside its kin before any of those is removed.
    edits.sort_by_key(|edit| match edit {
        KeyEdit::Set { .. } => 0,
        KeyEdit::Rename { .. } => 1,
        KeyEdit::Add { .. } => 2,
        KeyEdit::Remove { .. } => 3,
    });
    let mut text = text.to_owned();
    for alike in edits.chunk_by(|a, b| discriminant(a) == discriminant(b)) {
        let mut pending: Vec<_> = alike.iter().collect();
        while !pending.is_empty() {
            (text, pending) = apply_apart(&text, pending)?;
        }
    }
    Ok(text)
}

/// Applies the edits that do not touch each other, and gives the rest back for the next reading.
fn apply_apart<'e>(text: &str, edits: Vec<&'e KeyEdit>) -> Result<(String, Vec<&'e KeyEdit>), QueueEditError> {
    let source = Source::for_one_request(text);
    let tape = read(&source, READ_DEFINITIONS)?;
    let definitions = Definitions::new(tape.root());
    let (mut patch, mut left, mut has_changed) = (Patch::new(text), Vec::new(), false);
    for edit in edits {
        let mut is_done = true;
        for splices in definitions.splices(edit).ok_or_else(|| unwritable(edit))? {
            let splices = splices.into_iter().map(|splice| source.text.splice_in_whole(splice)).collect();
            let is_added = patch.add(splices).is_some();
            has_changed |= is_added;
            is_done &= is_added;
        }
        if !is_done && !has_changed {
            return Err(unwritable(edit));
        }
        left.extend((!is_done).then_some(edit));
    }
    Ok((patch.applied_to(text).ok_or_else(unreadable)?, left))
}

fn read(source: &Source, reader: ReadText) -> Result<Tape, QueueEditError> {
    source.read(Within { kind: CapacityScheduler::KIND.into(), ..Within::default() }, reader).0.ok_or_else(unreadable)
}

fn unreadable() -> QueueEditError {
    QueueEditError("The text cannot be read as a scheduler configuration.".into())
}

fn unwritable(edit: &KeyEdit) -> QueueEditError {
    QueueEditError(format!("The text cannot take a change to {} as it is written. Make it by hand.", Named(edit.key())))
}
