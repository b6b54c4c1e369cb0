use super::tokens::{Fault, Kind, Token, Tokens};
use crate::syntax::words::is_among;
use crate::tape::Span;
use crate::tape::limits::{Limit, MAX_DEPTH};

const UNCLOSED_BRACKET: (&str, &str) = ("This bracket is never closed.", "Close it, or paste the rest of the text.");
const STRAY_BRACKET: (&str, &str) =
    ("This bracket does not match the one that is open.", "Remove it, or add the bracket that is missing before it.");
const UNCLOSED_STRING: (&str, &str) = ("This string is never closed.", "End it with the quote that it starts with.");
const CURLY_QUOTE: (&str, &str) = ("Python does not take a curly quote.", "Type a straight quote in its place.");
const COLOUR_CODE: (&str, &str) = ("This is a terminal's colour code.", "Copy the text without its colours.");
const ODD_SPACE: (&str, &str) = ("Python does not take a no-break space.", "Type an ordinary space in its place.");

impl Tokens {
    /// Reads the part of `text` at `span`.
    pub fn new(text: &str, span: Span) -> Self {
        let mut tokens = Self { part: span.of(text).to_owned(), offset: span.start, ..Self::default() };
        tokens.fault = tokens.read(text, span).err();
        tokens
    }

    fn read(&mut self, text: &str, span: Span) -> Result<(), Fault> {
        let bytes = text.as_bytes().get(..span.end as usize).unwrap_or_default();
        let mut open: Vec<usize> = Vec::new();
        let mut at = after_prompt(bytes, span.start as usize);
        let mut line_start = Some(at);
        while let Some(rest @ [first, ..]) = bytes.get(at..) {
            let start = at;
            let fault = |length, words| Fault::Syntax(Span::new(start, start + length), words);
            at += 1;
            let kind = match rest {
                [b' ' | b'\t' | b'\x0c', ..] => continue,
                [b'\\', b'\r', b'\n', ..] | [b'\\', b'\n', ..] => {
                    at = skip(bytes, at, &|byte| byte == b'\r') + 1;
                    continue;
                }
                [b'\n' | b'\r', ..] => {
                    at = after_prompt(bytes, at);
                    line_start = open.is_empty().then_some(at);
                    continue;
                }
                // A notebook's `!pip install` and `%time` lines are as good as comments.
                [b'#' | b'!' | b'%', ..] if *first == b'#' || line_start.is_some() => {
                    at = skip(bytes, at, &|byte| byte != b'\n' && byte != b'\r');
                    continue;
                }
                [0xe2, 0x80, 0x98 | 0x99 | 0x9c | 0x9d, ..] => return Err(fault(3, &CURLY_QUOTE)),
                [0x1b, ..] => return Err(fault(1, &COLOUR_CODE)),
                [0xc2, 0xa0, ..] => return Err(fault(2, &ODD_SPACE)),
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                    at = skip(bytes, at, &is_numeral);
                    if let Some([b'0'..=b'9' | b'.', b'e' | b'E', b'+' | b'-', ..]) = bytes.get(at.wrapping_sub(2)..) {
                        at = skip(bytes, at + 1, &is_numeral);
                    }
                    Kind::Number
                }
                [b'(' | b'[' | b'{', ..] => Kind::Open,
                [b')' | b']' | b'}', ..] => Kind::Close,
                _ if is_letter(*first) || is_quote(*first) => {
                    at = skip(bytes, start, &is_letter);
                    let prefix = Span::new(start, at).of(text);
                    if bytes.get(at).is_some_and(|&byte| is_quote(byte)) && is_string_prefix(prefix) {
                        let formatted = prefix.bytes().any(|byte| matches!(byte | 0x20, b'f' | b't'));
                        at = string_end(bytes, at, formatted, 0).ok_or(fault(at + 1 - start, &UNCLOSED_STRING))?;
                        Kind::String
                    } else {
                        Kind::Name
                    }
                }
                [_, more @ ..] => {
                    at += usize::from(b"*/<>".contains(first) && more.first() == Some(first));
                    at += usize::from(b"+-*/%&|^@<>=!:".contains(first) && bytes.get(at) == Some(&b'='));
                    Kind::Operator
                }
                [] => break,
            };
            let (index, span) = (self.list.len(), Span::new(start, at));
            let mut partner = index;
            if kind == Kind::Open {
                open.push(index);
                if open.len() > MAX_DEPTH {
                    return Err(Fault::Past(span, Limit::Depth));
                }
            } else if kind == Kind::Close {
                let opener = match first {
                    b')' => "(",
                    b']' => "[",
                    _ => "{",
                };
                partner = open.pop().filter(|&last| self.is(last, opener)).ok_or(fault(1, &STRAY_BRACKET))?;
                self.list.get_mut(partner).into_iter().for_each(|token| token.partner = index as u32);
            }
            if let Some(line_start) = line_start.take() {
                self.lines.push((index, start - line_start));
            }
            self.list.push(Token { kind, span, partner: partner as u32 });
        }
        open.pop().map_or(Ok(()), |last| Err(Fault::Syntax(self.span(last..last), &UNCLOSED_BRACKET)))
    }
}

fn skip(bytes: &[u8], mut at: usize, wanted: &dyn Fn(u8) -> bool) -> usize {
    while bytes.get(at).is_some_and(|&byte| wanted(byte)) {
        at += 1;
    }
    at
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn is_numeral(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'
}

fn is_quote(byte: u8) -> bool {
    byte == b'"' || byte == b'\''
}

fn is_string_prefix(word: &str) -> bool {
    word.len() <= 2 && is_among(&word.to_ascii_lowercase(), " r b f t u rb br rf fr rt tr")
}

/// Where a line goes on after an interpreter's prompt: `>>> `, `... `, `In [3]: `, `Out[3]:` or `   ...: `.
fn after_prompt(bytes: &[u8], at: usize) -> usize {
    let after_digits = |from| skip(bytes, from, &|byte| byte.is_ascii_digit());
    let (from, mark): (usize, &[u8]) = match bytes.get(at..).unwrap_or_default() {
        [b'>', b'>', b'>', ..] | [b'.', b'.', b'.', b' ', ..] => (at + 3, b""),
        [b'I', b'n', b' ', b'[', ..] | [b'O', b'u', b't', b'[', ..] => (after_digits(at + 4), b"]:"),
        _ => (skip(bytes, at, &|byte| byte == b' '), b"...:"),
    };
    let end = from + mark.len();
    if bytes.get(from..end) == Some(mark) { end + usize::from(bytes.get(end) == Some(&b' ')) } else { at }
}

/// The end of the string whose first quote is at `start`.
fn string_end(bytes: &[u8], start: usize, formatted: bool, depth: usize) -> Option<usize> {
    let quote = match bytes.get(start..)? {
        all @ [first, second, third, ..] if first == second && first == third => all.get(..3)?,
        all => all.get(..1)?,
    };
    let mut at = start + quote.len();
    // In a field of an f-string, the code may hold strings of its own; the format after its colon may not.
    let (mut brackets, mut in_format) = (0usize, false);
    loop {
        let rest = bytes.get(at..)?;
        let in_code = brackets > 0 && !in_format;
        match rest {
            [b'"' | b'\'', ..] if in_code && depth < MAX_DEPTH => at = string_end(bytes, at, false, depth + 1)? - 1,
            _ if rest.starts_with(quote) => return Some(at + quote.len()),
            [] => return None,
            [b'\n', ..] if quote.len() == 1 && !in_code => return None,
            [b'\\', b'\r', b'\n', ..] => at += 2,
            [b'\\', next, ..] if *next != b'{' => at += 1,
            [b'{', b'{', ..] if brackets == 0 => at += 1,
            [b'{', ..] if formatted => brackets += 1,
            [b'(' | b'[', ..] if in_code => brackets += 1,
            [b')' | b']', ..] if in_code => brackets -= 1,
            [b':', ..] if brackets == 1 => in_format = true,
            [b'}', ..] if brackets > 0 => {
                brackets -= 1;
                in_format &= brackets > 0;
            }
            _ => {}
        }
        at += 1;
    }
}
