//! YAML: several documents, anchors and merge keys, with spans in bytes.
//!
//! The reader is our own because a complete one would take a twelfth of the wasm. It refuses by name what manifests do
//! not use (tags, directives, keys that are no scalars), and a test compares it with saphyr-parser on all the rest.

mod collections;
mod cursor;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod oracle;
mod scalars;
mod write;

pub use write::Yaml;

use super::tree::Item;
use crate::tape::Notation;
use crate::tape::{Reading, Span};
use cursor::Cursor;

/// Reads the whole text, and gives its documents as a tuple.
pub fn read(reading: &mut Reading) -> Option<Item> {
    documents(Cursor::new(reading.text(), 0), reading)
}

/// True for a string whose lines stand in the text just as they are, apart from their indentation.
pub fn is_literal_block(string: &Item) -> bool {
    string.site().notation == Notation::LiteralBlock
}

/// Reads the YAML that a string holds. Its sites are in the outer text.
pub fn embedded(string: &Item, reading: &mut Reading) -> Option<Item> {
    let (span, mut cursor) = (string.span(), Cursor::new(string.as_str().unwrap_or_default(), 0));
    if is_literal_block(string) {
        cursor = Cursor::new(Span { start: 0, ..span }.of(reading.text()), span.start as usize);
    } else {
        cursor.pinned = Some(span);
    }
    documents(cursor, reading)
}

fn documents(mut cursor: Cursor, reading: &mut Reading) -> Option<Item> {
    let documents = cursor.documents();
    cursor.fault.map_or(Some(documents), |fault| fault.report(reading))
}
