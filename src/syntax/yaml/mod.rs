//! YAML: several documents, anchors and merge keys, with spans in bytes.

mod read;
mod write;

pub use read::{embedded, is_literal_block, read};
pub use write::Yaml;

/// The `style` of a list or map that is laid out by indentation.
const BLOCK: u8 = 11;
/// The `style` of a list or map in brackets.
const FLOW: u8 = 12;
/// The `style` of a `|` string, whose span is its lines.
const LITERAL: u8 = 13;
/// The same for a `>` string.
const FOLDED: u8 = 14;
