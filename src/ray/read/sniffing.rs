//! Tells from its looks what a text is.

use super::logs;
use crate::support::Scan;
use crate::syntax::python::{Evaluator, Fault, Tokens};
use crate::syntax::words::is_among;
use crate::tape::Span;

pub fn is_bracketed(text: &str) -> bool {
    matches!(text.trim_start().as_bytes(), [b'{' | b'[', ..])
}

/// False for XML and for plain `key=value` lines, which would be slow to rule out as Python.
pub fn may_hold_request(text: &str) -> bool {
    !text.trim_start().starts_with('<') && text.bytes().any(|byte| b"({:".contains(&byte))
}

/// True if the first line that says anything starts as YAML does, or with a bracket and an unquoted key.
pub fn looks_like_yaml(text: &str) -> bool {
    let line = logs::lines(text).next().unwrap_or_default();
    let has = |words| line.has(words) && without_strings(line).has(words);
    let rest = text.get(logs::span_of(line, text).start as usize..).unwrap_or_default();
    let opened = rest.span(|byte| byte == b'[' || byte == b'{' || byte.is_ascii_whitespace()).1;
    let (key, rest) = opened.span(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte));
    match rest.as_bytes() {
        [b':'] | [b':', b' ' | b'\t' | b'\r' | b'\n' | 0xc2, ..] => {
            let in_python = if is_bracketed(line) { " for " } else { " = " };
            !is_among(key, " try else finally except") && !has(in_python)
        }
        _ => is_among(key, "- ---") || has("%YAML"),
    }
}

/// For a text in brackets that is not JSON: true if it is no Python either, so that JSON's reader should say why.
pub fn is_meant_as_json(text: &str) -> bool {
    let all = Span::new(0, text.len());
    let tokens = Tokens::new(text, all);
    let has = |words| tokens.all().any(|at| tokens.is(at, words));
    let is_plain = !has("* + ( for None True False") && !text.has("'") && !text.has("#");
    has("true false null") || (is_plain && Evaluator::standalone(text, all).is_err())
}

/// True if what looks like Ray's output is only quoted by a script.
pub fn is_in_docstring(text: &str, span: Span) -> bool {
    let before = Span { start: 0, end: span.start };
    let has = |quotes| before.of(text).has(quotes);
    if !has("\"\"\"") && !has("'''") {
        return false;
    }
    let before = Tokens::new(text, before);
    matches!(before.fault, Some(Fault::Syntax(quote, _)) if is_among(Span { start: quote.end, end: quote.end + 2 }.of(text), "\"\" ''"))
}

/// True if a text that cannot be read was most likely meant for Ray.
pub fn mentions_ray(text: &str) -> bool {
    ["ray.io/", "bundles", "ray_actor_options", "llm_configs"].iter().any(|word| text.has(word))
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
        let escaped = std::mem::replace(&mut self.escaped, byte == b'\\');
        self.escaped &= !escaped;
        self.quote.take_if(|_| byte == b'\n' || (byte == quote && !escaped)).is_none()
    }
}

/// The text with a blank for each byte that is between quotes or not ASCII, so that offsets stay as they are.
pub fn without_strings(text: &str) -> String {
    let (mut out, mut strings) = (String::new(), Strings::default());
    for byte in text.bytes() {
        out.push(if strings.holds(byte) || !byte.is_ascii() { ' ' } else { byte.into() });
    }
    out
}
