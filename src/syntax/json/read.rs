//! Streams JSON onto a tape. A tree of its own would cost more than all the checks.

use super::Json;
use crate::report::wording::quoted;
use crate::report::{Effect, Words};
use crate::support::{parse_decimal, starts_with};
use crate::syntax::reading::SYNTAX;
use crate::syntax::{Builder, Reading, Site, Span, Splice, Tape};
use std::borrow::Cow;

const REMEMBERED_KEYS: usize = 64;
const USUAL_BYTES_PER_VALUE: usize = 12;

/// Reads the whole text as one JSON value.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let mut parser = Parser {
        text: reading.text(),
        at: 0,
        out: Builder::for_text(),
        successors: [(&[], 0); REMEMBERED_KEYS],
        previous: 0,
    };
    if parser.skip_blanks().is_some_and(|first| first == b'[' || first == b'{') {
        parser.out.reserve(parser.text.len() / USUAL_BYTES_PER_VALUE);
    }
    match parser.document() {
        Err(fault) if !parser.out.is_full() => {
            let fix = fault.repair.and_then(|(title, text)| reading.fix(title, true, Splice::new(fault.span, text)));
            reading.report(fault.span, Vec::new(), SYNTAX.problem(Effect::Rejects, fault.message, fault.help).fix(fix));
            None
        }
        _ => Some(parser.out.finish().with_dialect(Json).without_repeated_keys(reading)),
    }
}

struct Fault {
    span: Span,
    message: Words,
    help: &'static str,
    /// The title of a fix, and what it puts in the place of the span.
    repair: Option<(&'static str, &'static str)>,
}

type Parsed<T = ()> = Result<T, Box<Fault>>;

#[cold]
fn fault<T>(span: Span, message: impl Into<Words>, help: &'static str) -> Parsed<T> {
    Err(Box::new(Fault { span, message: message.into(), help, repair: None }))
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    out: Builder,
    /// For each key's id, the key that last came after it, as written and by id. Rows repeat, so this guess saves most
    /// of the work of reading a key.
    successors: [(&'a [u8], u32); REMEMBERED_KEYS],
    previous: usize,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Parsed {
        self.value(Span::default())?;
        if self.skip_blanks().is_some() { self.unexpected("the end of the text") } else { Ok(()) }
    }

    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn skip_blanks(&mut self) -> Option<u8> {
        loop {
            match self.peek() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                other => return other,
            }
        }
    }

    /// Gives the next value its site, from `start` to here.
    #[inline(always)]
    fn placed(&mut self, key: Span, start: usize) -> &mut Builder {
        let value = Span::new(start, self.at);
        self.out.site(if key.end == 0 { Site::item(value) } else { Site::keyed(key, value) })
    }

    #[inline(always)]
    fn value(&mut self, key: Span) -> Parsed {
        let first = self.skip_blanks();
        let start = self.at;
        match first {
            Some(b'{') => {
                self.placed(key, start).begin_map();
                return self.entries(b'}');
            }
            Some(b'[') => {
                self.placed(key, start).begin_list();
                return self.entries(b']');
            }
            Some(b'"') => {
                let string = self.string()?;
                self.placed(key, start).string(&string);
            }
            Some(b'0'..=b'9') => {
                let number = self.number()?;
                self.placed(key, start).number(number);
            }
            _ => self.word(key)?,
        }
        Ok(())
    }

    fn entries(&mut self, close: u8) -> Parsed {
        self.at += 1;
        let mut next = self.skip_blanks();
        while next != Some(close) {
            // Stopping at a limit also bounds the recursion.
            if self.out.is_full() {
                return self.unexpected("less");
            }
            let key = if close == b'}' { self.key()? } else { Span::default() };
            self.value(key)?;
            next = self.skip_blanks();
            if next == Some(b',') {
                let comma = Span::new(self.at, self.at + 1);
                self.at += 1;
                if self.skip_blanks() == Some(close) {
                    let (message, help) = ("JSON allows no comma after the last entry.".into(), "Remove the comma.");
                    return Err(Box::new(Fault { span: comma, message, help, repair: Some(("Remove the comma", "")) }));
                }
            } else if next != Some(close) {
                return self.unexpected(if close == b'}' { "a comma or }" } else { "a comma or ]" });
            }
        }
        self.at += 1;
        self.out.end_at(self.at);
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self) -> Parsed<Span> {
        let start = self.at;
        let rest = self.text.as_bytes().get(start..).unwrap_or_default();
        let id = match self.successors.get(self.previous) {
            Some(&(guess @ [_, ..], id)) if starts_with(rest, guess) => {
                self.at += guess.len();
                id
            }
            _ => self.new_key()?,
        };
        self.out.key_by_id(id);
        self.previous = id as usize % REMEMBERED_KEYS;
        let key = Span::new(start, self.at);
        if self.skip_blanks() != Some(b':') {
            return self.unexpected("a colon");
        }
        self.at += 1;
        Ok(key)
    }

    #[inline(never)]
    fn new_key(&mut self) -> Parsed<u32> {
        if self.peek() != Some(b'"') {
            return self.unexpected("a key in double quotes");
        }
        let start = self.at;
        let name = self.string()?;
        let id = self.out.interned(&name);
        if let Some(successor) = self.successors.get_mut(self.previous) {
            *successor = (Span::new(start, self.at).of(self.text).as_bytes(), id);
        }
        Ok(id)
    }

    #[inline(always)]
    fn plain_run(&mut self) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(|byte| byte != b'"' && byte != b'\\' && byte >= b' ') {
            self.at += 1;
        }
        self.text.get(start..self.at).unwrap_or_default()
    }

    fn string(&mut self) -> Parsed<Cow<'a, str>> {
        let start = self.at;
        self.at += 1;
        let mut string = Cow::Borrowed(self.plain_run());
        loop {
            match self.peek() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(string);
                }
                Some(b'\\') => string.to_mut().push(self.escape()?),
                None | Some(b'\n' | b'\r') => {
                    return fault(
                        Span::new(start, self.at),
                        "This string is never closed.",
                        "End it with a double quote.",
                    );
                }
                Some(_) => {
                    let span = Span::new(self.at, self.at + 1);
                    return fault(
                        span,
                        "JSON allows no tab or control character inside a string.",
                        "Escape it, as in \\t.",
                    );
                }
            }
            string.to_mut().push_str(self.plain_run());
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let start = self.at;
        if let Some(unit) = self.code_unit() {
            let after_first = self.at;
            let pair = self.code_unit().and_then(|low| char::decode_utf16([unit, low]).next()?.ok());
            if let Some(character) = pair.filter(|character| character.len_utf16() == 2) {
                return Ok(character);
            }
            self.at = after_first;
            return Ok(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        self.at += 2;
        Ok(match self.text.as_bytes().get(start + 1) {
            Some(&same @ (b'"' | b'\\' | b'/')) => same.into(),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            _ => return fault(Span::new(start, start + 1), "JSON has no such escape.", "Write a backslash as \\\\."),
        })
    }

    fn code_unit(&mut self) -> Option<u16> {
        let digits = self.text.get(self.at..self.at + 6)?.strip_prefix("\\u")?;
        let unit = digits.chars().try_fold(0, |unit, digit| Some(unit * 16 + digit.to_digit(16)?))?;
        self.at += 6;
        Some(unit as u16)
    }

    #[inline(always)]
    fn digits(&mut self) -> (usize, u64) {
        let (start, mut value) = (self.at, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.peek() {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            self.at += 1;
        }
        (self.at - start, value)
    }

    /// A number without its sign.
    #[inline(always)]
    fn number(&mut self) -> Parsed<f64> {
        let (start, leading_zero) = (self.at, self.peek() == Some(b'0'));
        let (count, whole) = self.digits();
        let well_formed = count == 1 || !leading_zero;
        if well_formed && count < 16 && !matches!(self.peek(), Some(b'.' | b'e' | b'E')) {
            return Ok(whole as i64 as f64);
        }
        self.rest_of_number(start, well_formed)
    }

    fn rest_of_number(&mut self, start: usize, mut well_formed: bool) -> Parsed<f64> {
        if self.peek() == Some(b'.') {
            self.at += 1;
            well_formed &= self.digits().0 > 0;
        }
        if matches!(self.peek(), Some(b'e' | b'E')) {
            self.at += 1;
            self.at += usize::from(matches!(self.peek(), Some(b'+' | b'-')));
            well_formed &= self.digits().0 > 0;
        }
        let span = Span::new(start, self.at);
        match parse_decimal(span.of(self.text)) {
            Some(number) if well_formed => Ok(number),
            _ => fault(
                span,
                format!("{} is not a JSON number.", quoted(span.of(self.text))),
                "Write it like 8, 0.5 or 1e9.",
            ),
        }
    }

    fn word(&mut self, key: Span) -> Parsed {
        let start = self.at;
        let rest = self.text.get(start..).unwrap_or_default();
        if matches!(rest.as_bytes(), [b'-', b'0'..=b'9', ..]) {
            self.at += 1;
            let number = self.number()?;
            self.placed(key, start).number(-number);
            return Ok(());
        }
        let words = ["null", "true", "false", "NaN", "Infinity", "-Infinity"];
        let Some(word) = words.into_iter().find(|word| rest.starts_with(word)) else {
            return self.unexpected("a value");
        };
        self.at += word.len();
        let out = self.placed(key, start);
        match word {
            "null" => out.null(),
            "true" | "false" => out.bool(word == "true"),
            "NaN" => out.number(f64::NAN),
            _ => out.number(if word == "Infinity" { f64::INFINITY } else { f64::NEG_INFINITY }),
        }
        Ok(())
    }

    #[cold]
    fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let rest = self.text.get(self.at..).unwrap_or_default();
        let Some(first) = rest.chars().next() else {
            let message = format!("The text ends where JSON needs {wanted}.");
            return fault(Span::at(self.text.trim_end().len()), message, "Complete it, and close every bracket.");
        };
        let word = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let span = Span::new(self.at, self.at + word.max(first.len_utf8()));
        let help = match first {
            '\'' => "JSON takes double quotes only.",
            '“' | '”' | '‘' | '’' => "Replace the typographic quotes with straight double quotes.",
            '/' | '#' => "JSON has no comments; remove this one.",
            '\0' | '\u{fffd}' => "The file seems to be in another encoding. Save it as UTF-8.",
            _ if first.is_whitespace() || first == '\u{200b}' => {
                "This is a no-break or other special space. Retype it."
            }
            _ => "Look for a missing comma, quote or bracket here or just before.",
        };
        fault(span, format!("JSON needs {wanted} here, not {}.", quoted(span.of(self.text))), help)
    }
}
