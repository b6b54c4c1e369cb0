use super::Span;
use super::paste::Body;
use crate::report::{Range, Within, Words};
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// How far apart the remembered positions are.
const STRIDE: usize = 128;

/// A text that was given to be read, and where it came from.
pub struct Text {
    content: Rc<Content>,
    /// `"input"` or a context key.
    pub source: Words,
    pub within: Within,
    /// Each of its requests is being read in turn, so no one reading may take in all the others.
    pub in_turn: bool,
}

/// What the readings of one text share.
#[derive(Default)]
struct Content {
    whole: String,
    body: Body,
    /// What has been made of it, one of each type.
    parses: RefCell<Vec<Rc<dyn Any>>>,
    /// The position at every `STRIDE` bytes, so that finding a range costs the same anywhere.
    marks: OnceCell<Vec<Position>>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    offset: u32,
    line: u32,
    line_start: u32,
}

impl Position {
    /// The position after these bytes of the text, which start at this one.
    fn after(mut self, text: &[u8], bytes: std::ops::Range<usize>) -> Self {
        let part = text.get(bytes.clone()).unwrap_or_default();
        let is_half_of_crlf = |at: usize| matches!(text.get(bytes.start + at..), Some([b'\r', b'\n', ..]));
        let line_ends = memchr::memchr2_iter(b'\n', b'\r', part).filter(|&at| !is_half_of_crlf(at));
        if let Some((count, last)) = (1..).zip(line_ends).last() {
            self.line += count;
            self.line_start = self.offset + utf16_length(part.get(..=last).unwrap_or_default());
        }
        self.offset += utf16_length(part);
        self
    }
}

/// The bytes may start or end within a character, which counts where it starts.
fn utf16_length(bytes: &[u8]) -> u32 {
    if bytes.is_ascii() {
        return bytes.len() as u32;
    }
    let units = |byte: &u8| match byte {
        0x80..0xc0 => 0,
        0xf0.. => 2,
        _ => 1,
    };
    bytes.iter().map(units).sum()
}

impl Text {
    pub fn new(whole: &str, source: Words, within: Within) -> Self {
        let content = Rc::new(Content { whole: whole.to_owned(), body: Body::of(whole), ..Content::default() });
        Self { content, source, within, in_turn: false }
    }

    /// The same text, for another reading.
    pub fn again(&self, within: Within) -> Self {
        Self { content: self.content.clone(), source: self.source.clone(), within, in_turn: self.in_turn }
    }

    /// What `parse` made of the text the first time that a `T` was asked for.
    pub fn parsed<T: Any>(&self, parse: impl FnOnce() -> T) -> Rc<T> {
        self.already_parsed().unwrap_or_else(|| {
            let parsed = Rc::new(parse());
            self.content.parses.borrow_mut().push(parsed.clone());
            parsed
        })
    }

    pub fn already_parsed<T: Any>(&self) -> Option<Rc<T>> {
        self.content.parses.borrow().iter().find_map(|parse| parse.clone().downcast().ok())
    }

    pub fn whole(&self) -> &str {
        &self.content.whole
    }

    /// The text without what a paste adds round it and to its lines. Spans refer to this.
    pub fn body(&self) -> &str {
        self.content.body.text(self.whole())
    }

    /// A span of the body as a span of the whole.
    pub fn in_whole(&self, span: Span) -> Span {
        self.content.body.in_whole(span)
    }

    /// What to write at an offset of the whole for this to appear in the body.
    pub(super) fn as_written_at(&self, offset: u32, text: String) -> String {
        self.content.body.with_prefixes(text, Span { start: 0, end: offset }.of(self.whole()))
    }

    pub fn range(&self, span: Span) -> Range {
        let span = self.in_whole(span).range();
        let (start, end) = (self.content.position(span.start), self.content.position(span.end));
        Range {
            start: start.offset,
            end: end.offset,
            line: start.line + 1,
            column: start.offset - start.line_start + 1,
        }
    }
}

impl Content {
    fn position(&self, byte: usize) -> Position {
        let bytes = self.whole.as_bytes();
        let first = Position::default();
        if byte < STRIDE {
            return first.after(bytes, 0..byte);
        }
        let marks = self.marks.get_or_init(|| {
            let mut position = first;
            let after_block = |block: usize| {
                position = position.after(bytes, block * STRIDE..(block + 1) * STRIDE);
                position
            };
            std::iter::once(first).chain((0..bytes.len() / STRIDE).map(after_block)).collect()
        });
        marks.get(byte / STRIDE).unwrap_or(&first).after(bytes, byte - byte % STRIDE..byte)
    }
}
