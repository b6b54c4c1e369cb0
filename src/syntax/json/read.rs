//! Streams JSON onto a tape. A tree of its own would cost more than all the checks.
//!
//! Each function takes an offset and gives the next one, so that it stays in a register.

use super::Json;
use super::errors::{Parsed, unexpected};
use super::guess::Guess;
use super::scalars::{after_blanks, byte, number, string};
use crate::report::Effect;
use crate::tape::reading::SYNTAX;
use crate::tape::{Builder, Reading, Site, Span, Splice, Tape};

const REMEMBERED_KEYS: usize = 32;
const MOST_TRAILING_COMMAS: usize = 10_000;
const USUAL_BYTES_PER_VALUE: usize = 12;

/// Reads the whole text as one JSON value.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let mut parser = Parser {
        text: reading.text(),
        out: Builder::for_text(),
        successors: [None; REMEMBERED_KEYS],
        previous: 0,
        may_repeat_keys: false,
        trailing_commas: Vec::new(),
    };
    let error = parser.document().err();
    if (error.is_none() && parser.trailing_commas.is_empty()) || parser.out.is_full() {
        let tape = parser.out.finish().with_dialect(Json);
        return Some(if parser.may_repeat_keys { tape.without_repeated_keys(reading) } else { tape });
    }
    for comma in parser.trailing_commas {
        let span = Span::new(comma, comma + 1);
        let fix = reading.fix("Remove the comma", true, Splice::new(span, ""));
        let problem =
            SYNTAX.problem(Effect::Rejects, "JSON allows no comma after the last entry.", "Remove the comma.");
        reading.report(span, Vec::new(), problem.fix(fix));
    }
    error.and_then(|error| reading.unreadable(error.span, error.message, error.help))
}

struct Parser<'a> {
    text: &'a str,
    out: Builder,
    /// For each key's id, the key that last came after it.
    successors: [Option<Guess>; REMEMBERED_KEYS],
    previous: usize,
    may_repeat_keys: bool,
    /// Reading goes on past a trailing comma, so that all of them can be mended at once.
    trailing_commas: Vec<usize>,
}

impl Parser<'_> {
    fn document(&mut self) -> Parsed<()> {
        let (start, first) = after_blanks(self.text, 0);
        if matches!(first, b'[' | b'{') {
            self.out.reserve(self.text.len() / USUAL_BYTES_PER_VALUE);
        }
        match after_blanks(self.text, self.value(Span::default(), start)?) {
            (at, _) if at < self.text.len() => unexpected(self.text, at, "the end of the text"),
            _ => Ok(()),
        }
    }

    fn value(&mut self, key: Span, start: usize) -> Parsed<usize> {
        let close = match byte(self.text, start) {
            b'{' => b'}',
            b'[' => b']',
            _ => return self.scalar(key, start),
        };
        let out = self.out.site(site(key, start, start));
        if close == b'}' {
            out.begin_map()
        } else {
            out.begin_list()
        };
        let text = self.text;
        let (mut at, mut next) = after_blanks(text, start + 1);
        let mut seen_keys = 0;
        while next != close {
            // Stopping at a limit also bounds the recursion.
            if self.out.is_full() {
                return unexpected(text, at, "less");
            }
            let mut key = Span::default();
            if close == b'}' {
                key = self.key(at, &mut seen_keys)?;
                (at, next) = match after_blanks(text, key.end as usize) {
                    (colon, b':') => after_blanks(text, colon + 1),
                    (at, _) => return unexpected(text, at, "a colon"),
                };
            }
            let end = if next.is_ascii_digit() {
                let (number, end) = number(text, at)?;
                self.out.number_at(number, site(key, at, end));
                end
            } else {
                self.value(key, at)?
            };
            (at, next) = match after_blanks(text, end) {
                (comma, b',') => {
                    let (at, next) = after_blanks(text, comma + 1);
                    if next == close && self.trailing_commas.len() < MOST_TRAILING_COMMAS {
                        self.trailing_commas.push(comma);
                    }
                    (at, next)
                }
                (at, next) if next == close => (at, next),
                (at, _) => return unexpected(text, at, if close == b'}' { "a comma or }" } else { "a comma or ]" }),
            };
        }
        self.out.end_at(at + 1);
        Ok(at + 1)
    }

    /// `seen` has a bit for each key of this map so far, which keys far apart may share.
    fn key(&mut self, start: usize, seen: &mut u64) -> Parsed<Span> {
        let (length, id) = match self.successors.get(self.previous) {
            Some(Some(guess)) if guess.is_at(self.text, start) => (guess.length, guess.id),
            _ => self.new_key(start)?,
        };
        self.out.key_by_id(id);
        self.previous = id as usize % REMEMBERED_KEYS;
        if *seen >> (id % u64::BITS) & 1 == 1 {
            self.may_repeat_keys = true;
        }
        *seen |= 1 << (id % u64::BITS);
        Ok(Span::new(start, start + length))
    }

    /// The key's length as it is written, and its id.
    fn new_key(&mut self, start: usize) -> Parsed<(usize, u32)> {
        if byte(self.text, start) != b'"' {
            return unexpected(self.text, start, "a key in double quotes");
        }
        let (name, end) = string(self.text, start)?;
        let id = self.out.interned(&name);
        if let Some(successor) = self.successors.get_mut(self.previous) {
            *successor = Guess::of(self.text, start, end - start, id);
        }
        Ok((end - start, id))
    }

    fn scalar(&mut self, key: Span, start: usize) -> Parsed<usize> {
        let rest = self.text.get(start..).unwrap_or_default();
        let is_negative = rest.starts_with('-');
        if let [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] = rest.as_bytes() {
            let (size, end) = number(self.text, start + usize::from(is_negative))?;
            self.out.site(site(key, start, end)).number(if is_negative { -size } else { size });
            return Ok(end);
        }
        if rest.starts_with('"') {
            let (string, end) = string(self.text, start)?;
            self.out.site(site(key, start, end)).string(&string);
            return Ok(end);
        }
        let words = ["null", "true", "false", "NaN", "Infinity", "-Infinity"];
        let Some(word) = words.into_iter().find(|word| rest.starts_with(word)) else {
            return unexpected(self.text, start, "a value");
        };
        let out = self.out.site(site(key, start, start + word.len()));
        match word {
            "null" => out.null(),
            "true" | "false" => out.bool(word == "true"),
            "NaN" => out.number(f64::NAN),
            _ => out.number(if is_negative { f64::NEG_INFINITY } else { f64::INFINITY }),
        }
        Ok(start + word.len())
    }
}

fn site(key: Span, start: usize, end: usize) -> Site {
    let value = Span::new(start, end);
    if key.end == 0 { Site::item(value) } else { Site::keyed(key, value) }
}
