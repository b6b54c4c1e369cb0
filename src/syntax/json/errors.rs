//! Why a text is not JSON.

use crate::report::Words;
use crate::report::wording::Quoted;
use crate::tape::Span;

pub struct JsonError {
    pub span: Span,
    pub message: Words,
    pub help: &'static str,
}

/// The error is boxed so that the result of every value, which is hardly ever one, stays small.
pub type Parsed<T> = Result<T, Box<JsonError>>;

pub fn malformed<T>(span: Span, message: impl Into<Words>, help: &'static str) -> Parsed<T> {
    Err(Box::new(JsonError { span, message: message.into(), help }))
}

pub fn unexpected<T>(text: &str, at: usize, wanted: &str) -> Parsed<T> {
    let rest = text.get(at..).unwrap_or_default();
    let Some(first) = rest.chars().next() else {
        let message = format!("The text ends where JSON needs {wanted}.");
        return malformed(Span::at(text.trim_end().len()), message, "Complete it, and close every bracket.");
    };
    let word = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let span = Span::new(at, at + word.max(first.len_utf8()));
    let help = match first {
        '\'' => "JSON takes double quotes only.",
        '“' | '”' | '‘' | '’' => "Replace the typographic quotes with straight double quotes.",
        '/' | '#' => "JSON has no comments; remove this one.",
        '\0' | '\u{fffd}' => "The file seems to be in another encoding. Save it as UTF-8.",
        _ if word > 0 && rest.as_bytes().get(word) == Some(&b':') => "Write JSON, with each key in double quotes.",
        _ if first.is_whitespace() || first == '\u{200b}' => "This is a no-break or other special space. Retype it.",
        _ => "Look for a missing comma, quote or bracket here or just before.",
    };
    malformed(span, format!("JSON needs {wanted} here, not {}.", Quoted(span.of(text))), help)
}
