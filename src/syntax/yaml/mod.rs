//! YAML, as saphyr-parser reads it: several documents, anchors and merge keys, with spans in bytes.

mod compose;
mod errors;
mod scalars;
mod source;
mod write;

pub use write::Yaml;

use super::tree::Item;
use crate::tape::{Notation, Reading};
use source::Source;

/// Reads the whole text, and gives its documents as a tuple.
pub fn read(reading: &mut Reading) -> Option<Item> {
    documents(&Source::whole(reading.text()), reading)
}

/// True for a string whose lines stand in the text just as they are, apart from their indentation.
pub fn is_literal_block(string: &Item) -> bool {
    string.site().notation == Notation::LiteralBlock
}

/// Reads the YAML that a string holds. Its sites are in the outer text.
pub fn embedded(string: &Item, reading: &mut Reading) -> Option<Item> {
    let (text, site) = (string.as_str().unwrap_or_default(), string.site());
    let source =
        if is_literal_block(string) { Source::block(text, site, reading.text()) } else { Source::escaped(text, site) };
    documents(&source, reading)
}

fn documents(source: &Source, reading: &mut Reading) -> Option<Item> {
    compose::documents(source).map_err(|error| error.report(source, reading)).ok()
}
