//! Takes off what a terminal, a log, a browser or a chat adds to a file, so that every reader sees the file itself.

mod colours;
mod prefixes;
mod surroundings;

pub use prefixes::file_in_log;

use super::Span;

/// A text is judged by this many bytes at its start, so that a long one that is clean costs no further pass.
const HEAD_BYTES: usize = 4096;

fn head(text: &str) -> &str {
    text.get(..text.floor_char_boundary(HEAD_BYTES)).unwrap_or(text)
}

/// What a reader sees of a text, and the way back to the places in that text.
#[derive(Default)]
pub struct Body {
    /// Within the last excerpt, or else within the whole.
    span: Span,
    /// Each is made from the one before, and the first from the whole. Most texts need none.
    excerpts: Vec<Excerpt>,
    /// The first prefix that was taken off, for the lines that an edit adds.
    prefix: Option<String>,
}

/// Some parts of a text, joined.
#[derive(Default)]
struct Excerpt {
    text: String,
    parts: Vec<Part>,
}

/// Where a part starts in an excerpt, and in the text that it was taken from.
struct Part {
    start: u32,
    origin: u32,
}

impl Excerpt {
    fn new(source: &str, spans: impl IntoIterator<Item = Span>) -> Self {
        let mut excerpt = Self::default();
        for span in spans {
            excerpt.parts.push(Part { start: excerpt.text.len() as u32, origin: span.start });
            excerpt.text.push_str(span.of(source));
        }
        excerpt
    }

    /// An offset between two parts goes with the later, so that removing a line leaves one prefix for the next.
    fn origin(&self, offset: u32) -> u32 {
        let earlier = self.parts.partition_point(|part| part.start <= offset);
        self.parts.get(earlier.saturating_sub(1)).map_or(offset, |part| part.origin + (offset - part.start))
    }
}

impl Body {
    pub fn of(whole: &str) -> Self {
        let mut body = Self { span: surroundings::inside(whole), ..Self::default() };
        if let Some(spans) = colours::between(body.text(whole)) {
            body.keep(spans, whole);
        }
        if let Some((prefix, spans)) = prefixes::on_every_line(body.text(whole)) {
            body.prefix = Some(prefix.to_owned());
            body.keep(spans, whole);
        }
        let before = Span { start: 0, end: body.span.start }.of(body.source(whole));
        if let Some(spans) = surroundings::between_continuations(before, body.text(whole)) {
            body.keep(spans, whole);
        }
        body
    }

    /// Keeps these spans of the body. A prompt or headers may only show once the rest is gone.
    fn keep(&mut self, spans: Vec<Span>, whole: &str) {
        let excerpt = Excerpt::new(self.source(whole), spans.into_iter().map(|span| self.in_source(span)));
        self.span = surroundings::inside(&excerpt.text);
        self.excerpts.push(excerpt);
    }

    fn source<'a>(&'a self, whole: &'a str) -> &'a str {
        self.excerpts.last().map_or(whole, |excerpt| &excerpt.text)
    }

    fn in_source(&self, span: Span) -> Span {
        let shift = |offset: u32| offset.saturating_add(self.span.start).min(self.span.end);
        Span { start: shift(span.start), end: shift(span.end.max(span.start)) }
    }

    pub fn text<'a>(&'a self, whole: &'a str) -> &'a str {
        self.span.of(self.source(whole))
    }

    pub fn in_whole(&self, span: Span) -> Span {
        let back = |span: Span, from: &Excerpt| Span { start: from.origin(span.start), end: from.origin(span.end) };
        self.excerpts.iter().rev().fold(self.in_source(span), back)
    }

    /// A text that is to follow `before`, with a prefix like the others on each line that it starts.
    pub fn with_prefixes(&self, text: String, before: &str) -> String {
        let Some(prefix) = &self.prefix else { return text };
        let first = if before.ends_with('\n') { prefix.as_str() } else { "" };
        format!("{first}{}", text.replace('\n', &format!("\n{prefix}")))
    }
}
