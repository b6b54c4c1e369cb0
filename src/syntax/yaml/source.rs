//! A YAML text, and where each part of it stands in the text that spans refer to.

use crate::tape::splice::end_of_line;
use crate::tape::{Site, Span};
use saphyr_parser::Marker;
use std::cell::Cell;
use std::ops::Range;

pub struct Source<'a> {
    pub text: &'a str,
    place: Place,
    /// It is a string under an anchor that is aliased.
    is_aliased: bool,
    /// The last position that was asked for, in characters and in bytes. The next one is near it.
    last: Cell<(usize, usize)>,
}

enum Place {
    Whole,
    /// A literal block: where each line starts in the string, and in the outer text.
    Lines(Vec<(usize, usize)>),
    /// A string whose escapes or folds keep it from lining up, so that one span stands for every span.
    Pinned(Span),
}

impl<'a> Source<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, place: Place::Whole, is_aliased: false, last: Cell::default() }
    }

    pub fn escaped(text: &'a str, string: Site) -> Self {
        Self { place: Place::Pinned(string.value), is_aliased: string.used_elsewhere, ..Self::whole(text) }
    }

    pub fn block(text: &'a str, string: Site, outer: &str) -> Self {
        let starts = lines(text).zip(lines(string.value.of(outer))).map(|(line, written)| {
            (line.start, string.value.start as usize + written.end.saturating_sub(line.len()).max(written.start))
        });
        Self { place: Place::Lines(starts.collect()), ..Self::escaped(text, string) }
    }

    /// The parser counts characters.
    pub fn offset(&self, marker: Marker) -> usize {
        let (index, byte) = self.last.get();
        let (before, after) = self.text.split_at_checked(byte).unwrap_or_default();
        let offset = match marker.index().checked_sub(index) {
            Some(ahead) => after.char_indices().nth(ahead).map(|(offset, _)| byte + offset),
            None => before.char_indices().nth_back(index - marker.index() - 1).map(|(offset, _)| offset),
        };
        offset.inspect(|&offset| self.last.set((marker.index(), offset))).unwrap_or(self.text.len())
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        match &self.place {
            Place::Whole => range.into(),
            Place::Pinned(span) => *span,
            Place::Lines(starts) => {
                let outer = |offset: usize| {
                    let line = starts.partition_point(|&(start, _)| start <= offset).saturating_sub(1);
                    starts.get(line).map_or(0, |(start, outer)| outer + offset - start)
                };
                Span::new(outer(range.start), outer(range.end))
            }
        }
    }

    /// A site whose spans are in this text, as one in the outer text.
    pub fn site(&self, site: Site) -> Site {
        let outer = |span: Span| if span == Span::default() { span } else { self.span(span.range()) };
        let site = match self.place {
            Place::Pinned(span) => Site { used_elsewhere: site.used_elsewhere, ..Site::derived(span) },
            _ => Site { value: outer(site.value), key: outer(site.key), entry: outer(site.entry), ..site },
        };
        Site { used_elsewhere: site.used_elsewhere || self.is_aliased, ..site }
    }

    pub fn from(&self, offset: usize) -> &'a str {
        self.text.get(offset..).unwrap_or_default()
    }

    pub fn end_of_line(&self, offset: usize) -> usize {
        end_of_line(self.text, offset)
    }

    /// The next thing that is neither blank nor a comment.
    pub fn next_token(&self, mut offset: usize) -> usize {
        loop {
            offset = self.text.len() - self.from(offset).trim_start_matches([' ', '\t', '\n', '\r']).len();
            if !self.from(offset).starts_with('#') {
                return offset;
            }
            offset = self.end_of_line(offset);
        }
    }

    /// The next thing after so many anchors and tags.
    pub fn after_properties(&self, offset: usize, count: usize) -> usize {
        (0..count).fold(offset, |offset, _| {
            self.next_token(
                self.from(offset).find([' ', '\t', '\n', '\r', '[', '{']).map_or(self.text.len(), |end| offset + end),
            )
        })
    }

    /// The end of the quoted string at `start`. The parser's own end takes in a comment after it.
    pub fn after_quoted(&self, start: usize) -> usize {
        let mut bytes = self.from(start).bytes().enumerate().peekable();
        let quote = bytes.next().map(|(_, quote)| quote);
        while let Some((at, byte)) = bytes.next() {
            match (quote, byte) {
                (Some(b'"'), b'\\') => drop(bytes.next()),
                (Some(b'\''), b'\'') if bytes.next_if(|&(_, next)| next == byte).is_some() => {}
                _ if Some(byte) == quote => return start + at + 1,
                _ => {}
            }
        }
        self.text.len()
    }
}

/// Each line, without its end.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..)?;
        let line = start..start + rest.find(['\n', '\r']).unwrap_or(rest.len());
        start = line.end + if text.get(line.end..)?.starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}
