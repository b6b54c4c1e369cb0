//! The reader's place in the text, and the blanks, comments and indentation between values.

use crate::support::{Interner, Scan};
use crate::syntax::python::Fault;
use crate::syntax::tree::{Data, Item};
use crate::tape::Notation;
use crate::tape::limits::Limit;
use crate::tape::{Site, Span};

/// A message and its help.
pub type Wording = (&'static str, &'static str);

const TAB: Wording = ("YAML does not take a tab in the indentation.", "Indent with spaces.");
const ODD_SPACE: Wording = ("YAML does not take a no-break space.", "Type an ordinary space in its place.");

/// After a fault it stands at the end of the text, so every loop stops.
#[derive(Default)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    pub line_start: usize,
    /// Where the first thing on this line starts.
    line_first: usize,
    /// The indentation that the text has as a whole, when it is a block of another.
    margin: usize,
    /// Where the last value ended, before any comments and blank lines.
    pub last_end: usize,
    /// The span of the outer text that stands for every span, when escapes keep the two from lining up.
    pub pinned: Option<Span>,
    /// How many lists and maps are open, and how many of those are in brackets.
    pub depth: usize,
    pub brackets: usize,
    pub anchor_names: Interner,
    pub anchors: Vec<Item>,
    /// How many entries merge keys have copied.
    pub merged: usize,
    pub fault: Option<Fault>,
}

/// The end of the text reads as 0.
pub fn is_space(byte: u8) -> bool {
    matches!(byte, 0 | b' ' | b'\t' | b'\n' | b'\r')
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, 0 | b'\n' | b'\r')
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: usize) -> Self {
        let mut cursor = Self { text, at: start, line_start: start, ..Self::default() };
        cursor.skip_blanks();
        (cursor.line_first, cursor.margin) = (cursor.at, if start > 0 { cursor.at - cursor.line_start } else { 0 });
        cursor.at = cursor.line_start;
        cursor
    }

    pub fn ahead(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.at + distance).copied().unwrap_or(0)
    }

    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    /// True before `sign` with a blank after it, as in `- ` and `: `.
    pub fn is_at(&self, sign: u8) -> bool {
        self.peek() == sign && (is_space(self.ahead(1)) || (self.brackets > 0 && b",[]{}".contains(&self.ahead(1))))
    }

    pub fn since(&self, start: usize) -> &'a str {
        Span::new(start, self.at).of(self.text)
    }

    pub fn skip(&mut self, wanted: fn(u8) -> bool) {
        while self.peek() != 0 && wanted(self.peek()) {
            self.at += 1;
        }
    }

    /// Passes one line end, if it is at one.
    pub fn next_line(&mut self) -> bool {
        let start = self.at;
        self.at += usize::from(self.peek() == b'\r');
        self.at += usize::from(self.peek() == b'\n');
        if self.at > start {
            self.line_start = self.at;
        }
        self.at > start
    }

    /// Passes blanks and line ends, and counts the latter.
    pub fn skip_blanks(&mut self) -> usize {
        let mut lines = 0;
        loop {
            self.skip(|byte| byte == b' ' || byte == b'\t');
            if !self.next_line() {
                return lines;
            }
            lines += 1;
        }
    }

    /// Goes on to the next thing that is neither blank nor a comment.
    pub fn skip_space(&mut self) {
        loop {
            if self.skip_blanks() > 0 {
                self.line_first = self.at;
            }
            if self.peek() != b'#' || !(self.starts_line() || is_space(self.previous())) {
                break;
            }
            self.skip(|byte| !is_line_end(byte));
        }
        // A web page leaves these in a copy.
        if (self.peek(), self.ahead(1)) == (0xc2, 0xa0) {
            self.fail(&ODD_SPACE);
        } else if self.brackets == 0 && self.starts_line() && self.peek() != 0 && self.since(self.line_start).has("\t")
        {
            self.fail(&TAB);
        }
    }

    fn previous(&self) -> u8 {
        self.text.as_bytes().get(self.at.wrapping_sub(1)).copied().unwrap_or(0)
    }

    pub fn starts_line(&self) -> bool {
        self.at == self.line_first
    }

    /// The column, counted from 1, or 0 where the document ends.
    pub fn column(&self) -> usize {
        let (column, sign) = ((self.at - self.line_start).saturating_sub(self.margin), self.peek());
        let is_marker = column == 0 && matches!(sign, b'-' | b'.') && (self.ahead(1), self.ahead(2)) == (sign, sign);
        if sign == 0 || (is_marker && is_space(self.ahead(3))) { 0 } else { column + 1 }
    }

    /// The indentation of what is in a column.
    pub fn indentation(&self, column: usize) -> usize {
        column + self.margin
    }

    /// A value that was written from `start` up to the end of the last one.
    pub fn made(&self, data: Data, start: usize, notation: Notation) -> Item {
        data.at(self.pinned.map_or(Site { notation, ..Site::item(Span::new(start, self.last_end)) }, Site::derived))
    }

    /// Gives up, and marks the rest of the line.
    pub fn fail(&mut self, wording: &'static Wording) {
        let start = self.at;
        self.skip(|byte| !is_line_end(byte));
        self.stop(Fault::Syntax(self.pinned.unwrap_or(Span::new(start, self.at)), wording));
    }

    pub fn refuse(&mut self, limit: Limit) {
        self.stop(Fault::Past(self.pinned.unwrap_or(Span::at(self.at)), limit));
    }

    fn stop(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
        self.at = self.text.len();
    }

    /// Names a no-break space that stands where `: ` or `- ` was meant.
    pub fn check_space_after_sign(&mut self) {
        if matches!((self.peek(), self.ahead(1), self.ahead(2)), (b':' | b'-', 0xc2, 0xa0)) {
            self.at += 1;
            self.fail(&ODD_SPACE);
        }
    }
}
