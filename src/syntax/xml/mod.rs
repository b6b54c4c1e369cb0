//! XML: parsed within the limits, read onto a tape, spliced and escaped.
//!
//! The tokenizer is our own because a library's would put the wasm over its budget. A test compares it with roxmltree.

#[cfg(all(test, not(target_arch = "wasm32")))]
mod oracle;
mod parse;
mod read;
mod tokens;
mod write;

pub use parse::{Element, parse};
pub use read::read;
pub use write::{Xml, element, escape, in_attribute, insert_after, insert_into, tagged};
