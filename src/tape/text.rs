use super::{Span, paste};
use crate::report::{Range, Within, Words};
use crate::support::word;
use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// How far apart the remembered positions are.
const STRIDE: usize = 256;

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
    body: Span,
    /// What `find` made of it.
    parsed: OnceCell<Box<dyn Any>>,
    /// The position at every `STRIDE` bytes, so that finding a range costs the same anywhere.
    marks: OnceCell<Vec<Position>>,
    /// Ranges mostly come in order, so the last one is often nearer than any mark.
    last: Cell<(usize, Position)>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    offset: u32,
    line: u32,
    line_start: u32,
}

impl Position {
    fn after(mut self, text: &[u8], range: std::ops::Range<usize>) -> Self {
        let (mut at, part) = (range.start, text.get(..range.end).unwrap_or_default());
        while let Some(&byte) = part.get(at) {
            if matches!(word(part, at), Some(eight) if is_plain(eight)) {
                (at, self.offset) = (at + 8, self.offset + 8);
                continue;
            }
            at += 1;
            // Each character has one byte that is no continuation; the four-byte ones take two UTF-16 units.
            self.offset += u32::from(byte & 0xc0 != 0x80) + u32::from(byte >= 0xf0);
            if byte == b'\n' || (byte == b'\r' && text.get(at) != Some(&b'\n')) {
                (self.line, self.line_start) = (self.line + 1, self.offset);
            }
        }
        self
    }
}

/// True if all eight bytes are ASCII, and none is a control character such as a line end.
fn is_plain(bytes: u64) -> bool {
    const EACH: u64 = u64::MAX / 0xff;
    (bytes | bytes.wrapping_sub(0x20 * EACH)) & (0x80 * EACH) == 0
}

impl Text {
    pub fn new(whole: &str, source: Words, within: Within) -> Self {
        let content = Rc::new(Content { whole: whole.to_owned(), body: paste::body(whole), ..Content::default() });
        Self { content, source, within, in_turn: false }
    }

    /// The same text, for another reading.
    pub fn again(&self, within: Within) -> Self {
        Self { content: self.content.clone(), source: self.source.clone(), within, in_turn: self.in_turn }
    }

    pub(super) fn keep(&self, parsed: Box<dyn Any>) {
        _ = self.content.parsed.set(parsed);
    }

    /// What an earlier reading kept, if it is a `T`.
    pub fn kept<T: Any>(&self) -> Option<&T> {
        self.content.parsed.get()?.downcast_ref()
    }

    pub fn whole(&self) -> &str {
        &self.content.whole
    }

    /// The text without what surrounds a paste. Spans refer to this.
    pub fn body(&self) -> &str {
        self.content.body.of(self.whole())
    }

    /// A span of the body as a span of the whole.
    pub fn in_whole(&self, span: Span) -> Span {
        let Span { start, end } = self.content.body;
        let shift = |offset: u32| offset.saturating_add(start).min(end);
        Span { start: shift(span.start), end: shift(span.end.max(span.start)) }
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
        let (mut from, mut position) = self.last.get();
        if byte < from {
            let marks = self.marks.get_or_init(|| {
                let mut marks = vec![Position::default()];
                let mut position = Position::default();
                for block in 0..bytes.len() / STRIDE {
                    position = position.after(bytes, block * STRIDE..(block + 1) * STRIDE);
                    marks.push(position);
                }
                marks
            });
            (from, position) = (byte - byte % STRIDE, marks.get(byte / STRIDE).copied().unwrap_or_default());
        } else if let Some(&mark) =
            self.marks.get().and_then(|marks| marks.get(byte / STRIDE)).filter(|_| byte - from > STRIDE)
        {
            (from, position) = (byte - byte % STRIDE, mark);
        }
        position = position.after(bytes, from..byte);
        self.last.set((byte, position));
        position
    }
}
