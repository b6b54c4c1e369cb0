//! Applies edits to a text, leaving all else as it was written.

mod batch;
mod folding;
mod patch;
mod queues;
mod renumbering;

pub use queues::edit_queues;

use crate::report::{Action, Edit};

/// An edit that a text cannot take: the text is unreadable, has changed, or computes that value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError {
    /// Which of the edits it was.
    pub index: usize,
}

impl std::fmt::Display for EditError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "The text cannot take edit {}: it is unreadable, has changed, or computes that value.",
            self.index
        )
    }
}

impl std::error::Error for EditError {}

/// The text after the edits, applied in turn.
pub fn edit(text: &str, edits: &[Edit]) -> Result<String, EditError> {
    let (edits, origins) = folding::folded(edits);
    let (mut text, mut done) = (text.to_owned(), 0);
    while let Some(rest @ [first, ..]) = edits.get(done..) {
        let (changed, count) = match first.action {
            Action::Splice { .. } => splice_backwards(&text, rest),
            _ => batch::apply_leading(&text, rest),
        };
        if count == 0 {
            return Err(EditError { index: origins.get(done).copied().unwrap_or(done) });
        }
        (text, done) = (changed, done + count);
    }
    Ok(text)
}

/// Applies the leading splices for as long as each lies before the last, so that its offset still holds. Gives the
/// text and how many there were.
fn splice_backwards(text: &str, edits: &[Edit]) -> (String, usize) {
    let (mut head, mut units, mut tail) = (text, text.encode_utf16().count(), Vec::new());
    for edit in edits {
        let Action::Splice { start, was, text } = &edit.action else { break };
        let Some((before, rest)) = units.checked_sub(*start as usize).and_then(|back| split_back(head, back)) else {
            break;
        };
        let Some(after) = rest.strip_prefix(was.as_str()) else { break };
        tail.push([text, after].concat());
        (head, units) = (before, *start as usize);
    }
    (std::iter::once(head).chain(tail.iter().rev().map(String::as_str)).collect(), tail.len())
}

/// Splits off the last `units` UTF-16 units, unless that would cut a character in two.
fn split_back(text: &str, mut units: usize) -> Option<(&str, &str)> {
    let mut before = text.chars();
    while units > 0 {
        units = units.checked_sub(before.next_back()?.len_utf16())?;
    }
    text.split_at_checked(before.as_str().len())
}
