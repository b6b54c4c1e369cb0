//! Why a text is not JSON.

use crate::report::Words;
use crate::report::wording::Quoted;
use crate::tape::Span;

pub struct Fault {
    pub span: Span,
    pub message: Words,
    pub help: &'static str,
    /// The title of a fix, and what it puts in the place of the span.
    pub repair: Option<(&'static str, &'static str)>,
}

pub type Parsed<T> = Result<T, Box<Fault>>;
pub fn fault<T>(span: Span, message: impl Into<Words>, help: &'static str) -> Parsed<T> {
    Err(boxed(span, message.into(), help))
}

#[cold]
fn boxed(span: Span, message: Words, help: &'static str) -> Box<Fault> {
    Box::new(Fault { span, message, help, repair: None })
}

#[cold]
pub fn trailing_comma(at: usize) -> Fault {
    let (message, help) = ("JSON allows no comma after the last entry.".into(), "Remove the comma.");
    Fault { span: Span::new(at, at + 1), message, help, repair: Some(("Remove the comma", "")) }
}
pub fn unexpected<T>(text: &str, at: usize, wanted: &str) -> Parsed<T> {
    Err(in_place_of(wanted, text, at))
}

#[cold]
fn in_place_of(wanted: &str, text: &str, at: usize) -> Box<Fault> {
    let rest = text.get(at..).unwrap_or_default();
    let Some(first) = rest.chars().next() else {
        let message = format!("The text ends where JSON needs {wanted}.");
        return boxed(Span::at(text.trim_end().len()), message.into(), "Complete it, and close every bracket.");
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
    boxed(span, format!("JSON needs {wanted} here, not {}.", Quoted(span.of(text))).into(), help)
}
