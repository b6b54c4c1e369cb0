//! JSON's blanks, strings and numbers. Each reader takes an offset, and gives what is there and where it ends.

use super::errors::{Parsed, malformed};
use crate::report::wording::Quoted;
use crate::tape::Span;
use std::borrow::Cow;

/// 0 past the end.
pub fn byte(text: &str, at: usize) -> u8 {
    text.as_bytes().get(at).copied().unwrap_or(0)
}

/// The offset of the next byte that is no blank, and that byte.
pub fn after_blanks(text: &str, mut at: usize) -> (usize, u8) {
    while matches!(byte(text, at), b' ' | b'\n' | b'\r' | b'\t') {
        at += 1;
    }
    (at, byte(text, at))
}

pub fn string(text: &str, start: usize) -> Parsed<(Cow<'_, str>, usize)> {
    let (mut string, mut at) = (Cow::Borrowed(""), start + 1);
    loop {
        let from = at;
        while !matches!(byte(text, at), b'"' | b'\\' | ..b' ') {
            at += 1;
        }
        match &mut string {
            Cow::Borrowed(plain) => *plain = Span::new(from, at).of(text),
            Cow::Owned(escaped) => escaped.push_str(Span::new(from, at).of(text)),
        }
        match text.as_bytes().get(at) {
            Some(b'"') => return Ok((string, at + 1)),
            Some(b'\\') => {
                let (character, end) = escape(text, at)?;
                string.to_mut().push(character);
                at = end;
            }
            None | Some(b'\n' | b'\r') => {
                return malformed(Span::new(start, at), "This string is never closed.", "End it with a double quote.");
            }
            Some(_) => {
                let message = "JSON allows no tab or control character inside a string.";
                return malformed(Span::new(at, at + 1), message, "Escape it, as in \\t.");
            }
        }
    }
}

fn escape(text: &str, start: usize) -> Parsed<(char, usize)> {
    if let Some(unit) = code_unit(text, start) {
        let pair = code_unit(text, start + 6).and_then(|low| char::decode_utf16([unit, low]).next()?.ok());
        return Ok(match pair.filter(|character| character.len_utf16() == 2) {
            Some(character) => (character, start + 12),
            None => (char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER), start + 6),
        });
    }
    let character = match byte(text, start + 1) {
        same @ (b'"' | b'\\' | b'/') => same.into(),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return malformed(Span::new(start, start + 1), "JSON has no such escape.", "Write a backslash as \\\\."),
    };
    Ok((character, start + 2))
}

fn code_unit(text: &str, at: usize) -> Option<u16> {
    let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
    digits.chars().try_fold(0, |unit, digit| Some(unit * 16 + digit.to_digit(16)? as u16))
}

/// The value of a run of digits, if it has at most 19, and its end.
fn digits(text: &str, mut at: usize) -> (u64, usize) {
    let mut value = 0u64;
    while let digit @ b'0'..=b'9' = byte(text, at) {
        (value, at) = (value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0')), at + 1);
    }
    (value, at)
}

/// A number without its sign.
pub fn number(text: &str, start: usize) -> Parsed<(f64, usize)> {
    let (whole, end) = digits(text, start);
    let well_formed = end - start == 1 || byte(text, start) != b'0';
    if well_formed && end - start < 16 && !matches!(byte(text, end), b'.' | b'e' | b'E') {
        return Ok((whole as f64, end));
    }
    rest_of_number(text, start, end, well_formed)
}

fn rest_of_number(text: &str, start: usize, mut at: usize, mut well_formed: bool) -> Parsed<(f64, usize)> {
    let mut more_digits = |from| {
        let end = digits(text, from).1;
        well_formed &= end > from;
        end
    };
    if byte(text, at) == b'.' {
        at = more_digits(at + 1);
    }
    if matches!(byte(text, at), b'e' | b'E') {
        at = more_digits(at + 1 + usize::from(matches!(byte(text, at + 1), b'+' | b'-')));
    }
    let span = Span::new(start, at);
    match span.of(text).parse() {
        Ok(number) if well_formed => Ok((number, at)),
        _ => {
            malformed(span, format!("{} is not a JSON number.", Quoted(span.of(text))), "Write it like 8, 0.5 or 1e9.")
        }
    }
}
