//! Lines of a text that may be prose, and the strings in them.

use crate::tape::Span;

/// The lines that are neither blank nor comments, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Where `part`, which is a slice of `text`, is in it.
pub fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
    Span::new(start, start + part.len())
}

/// The longest start of a text whose characters pass, and the rest.
pub fn split_while(text: &str, passes: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.len() - text.trim_start_matches(passes).len())
}

/// Follows the strings of a text that may be prose. One ends with its line at the latest.
#[derive(Default)]
pub struct Strings {
    quote: Option<u8>,
    escaped: bool,
    /// The last byte was part of a word, so that a single quote is an apostrophe.
    in_word: bool,
}

impl Strings {
    /// Takes the next byte, and tells whether it is between quotes.
    pub fn holds(&mut self, byte: u8) -> bool {
        let Some(quote) = self.quote else {
            self.quote = Some(byte).filter(|_| byte == b'"' || (byte == b'\'' && !self.in_word));
            self.in_word = byte.is_ascii_alphanumeric();
            return false;
        };
        if byte == b'\n' || (byte == quote && !self.escaped) {
            self.quote = None;
        }
        self.escaped = byte == b'\\' && !self.escaped;
        self.quote.is_some()
    }
}

/// The text with a blank for each byte that is between quotes or not ASCII, so that offsets stay as they are.
pub fn without_strings(text: &str) -> String {
    let mut strings = Strings::default();
    text.bytes().map(|byte| if strings.holds(byte) || !byte.is_ascii() { ' ' } else { byte.into() }).collect()
}
