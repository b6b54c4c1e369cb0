//! Ruff's parser looks up `\N{NAME}` escapes in a table that would be half of the download.

/// Every name stands for the replacement character, so that the escape parses.
pub fn character(_name: &str) -> Option<char> {
    Some(char::REPLACEMENT_CHARACTER)
}
