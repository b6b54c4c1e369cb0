//! A terminal's codes for colours, which come along when its output is piped, logged or copied.

use super::head;
use crate::tape::Span;

const ESCAPE: char = '\u{1b}';
/// The escape character, and what editors and web pages show in its place. Some drop it altogether, which
/// shows in how Ray's own prefix then starts.
const ESCAPES: [char; 3] = [ESCAPE, '\u{fffd}', '␛'];

/// The spans between the codes of a coloured text. A code that first appears after a quote may be part of a name.
pub fn between(text: &str) -> Option<Vec<Span>> {
    let start = head(text).trim_start();
    let has_lost_escapes = start.starts_with("[2m[") || start.starts_with("[36m(");
    if !has_lost_escapes && after_code(start.strip_prefix(ESCAPES).unwrap_or_default()).is_none() {
        let (before, after) = head(text).split_once(ESCAPE)?;
        after_code(after).filter(|_| !before.rsplit('\n').next().unwrap_or_default().contains(['"', '\'']))?;
    }
    let (mut spans, mut start) = (Vec::new(), 0);
    for (bracket, _) in text.match_indices('[') {
        let (before, rest) = text.split_at(bracket);
        let has_number = rest.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        let before = before.strip_suffix(ESCAPES).or((has_lost_escapes && has_number).then_some(before));
        if let Some((before, after)) = before.zip(after_code(rest)) {
            spans.push(Span::new(start, before.len()));
            start = text.len() - after.len();
        }
    }
    spans.push(Span::new(start, text.len()));
    Some(spans)
}

/// What follows the `[1;32m` or `[0K` that a text starts with.
fn after_code(text: &str) -> Option<&str> {
    let letter = text.strip_prefix('[')?.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ';');
    letter.strip_prefix(['m', 'K'])
}
