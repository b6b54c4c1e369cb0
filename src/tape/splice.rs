//! Changes as splices of a text, so that all else stays as it was written.

use super::{Node, Span};
use crate::report::Value;
use crate::support::Scan;

/// Puts `text` in the place of `span`.
#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// An edit whose path has been followed to a node.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Set(Node<'a>, &'a Value),
    /// Adds a key that the map does not have.
    Add(Node<'a>, &'a str, &'a Value),
    /// Adds an item to a list, at an index from 0 to its length.
    Insert(Node<'a>, usize, &'a Value),
    Remove(Node<'a>),
    Rename(Node<'a>, &'a str),
    Move(Node<'a>, usize),
}

impl<'a> Step<'a> {
    /// The node that it changes, or the container that it adds to.
    pub fn node(self) -> Node<'a> {
        match self {
            Self::Set(node, _) | Self::Add(node, ..) | Self::Insert(node, ..) => node,
            Self::Remove(node) | Self::Rename(node, _) | Self::Move(node, _) => node,
        }
    }

    pub fn splices(self) -> Option<Vec<Splice>> {
        self.node().dialect()?.splices(self)
    }
}

/// How one syntax or format writes a change.
pub trait Dialect {
    /// Splices that do not overlap, or `None` if the text cannot take the step where it stands. `edit` then sets the
    /// nearest container that can take its whole new value.
    fn splices(&self, step: Step) -> Option<Vec<Splice>>;
}

/// Moves an item by passing the entries' texts and comments along, which leaves the commas and layout alone.
pub fn rotate(item: Node, to: usize) -> Option<Vec<Splice>> {
    let from = item.position()?;
    let (mut entries, mut splices) = (Vec::new(), Vec::new());
    for (index, sibling) in item.parent()?.children().enumerate() {
        if (from.min(to)..=from.max(to)).contains(&index) {
            entries.push(Some(sibling.site().entry).filter(|entry| !entry.is_empty() && !sibling.is_shared())?);
        }
    }
    let shift = if from < to { 1 } else { entries.len().checked_sub(1)? };
    let text = item.body();
    let has_own_lines = entries.iter().all(|&entry| line_comment(text, entry).is_some());
    for (index, &place) in entries.iter().enumerate() {
        let arrival = *entries.get((index + shift) % entries.len())?;
        splices.push(Splice::new(place, arrival.of(text)));
        if has_own_lines {
            splices.push(Splice::new(line_comment(text, place)?, line_comment(text, arrival)?.of(text)));
        }
    }
    Some(splices)
}

/// What is left of an entry's line after any comma, if that is a `#` comment or nothing.
fn line_comment(text: &str, entry: Span) -> Option<Span> {
    let after = text.get(entry.end as usize..)?;
    let (comment, rest) = after.strip_prefix(',').unwrap_or(after).span(|byte| byte != b'\n' && byte != b'\r');
    let end = text.len() - rest.len();
    matches!(comment.trim_start().as_bytes(), [] | [b'#', ..]).then(|| Span::new(end - comment.len(), end))
}

/// The blanks before `offset`, if nothing else precedes it on its line.
pub fn indentation(text: &str, offset: usize) -> Option<&str> {
    let before = text.get(..offset)?;
    let line = before.span_back(|byte| byte == b' ' || byte == b'\t').0;
    before.get(line.len()..).filter(|_| matches!(line.as_bytes(), [] | [.., b'\n' | b'\r']))
}

/// The line end that the text uses.
pub fn line_end(text: &str) -> &'static str {
    match text.cut("\n") {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Widens a span to its whole lines, line end included, if it has them to itself.
pub fn whole_lines(text: &str, span: Span) -> Option<Span> {
    let range = span.range();
    let start = range.start - indentation(text, range.start)?.len();
    let after = text.get(range.end..)?.span(|byte| matches!(byte, b' ' | b'\t' | b'\r')).1;
    let rest = if after.is_empty() { after } else { after.strip_prefix('\n')? };
    Some(Span::new(start, text.len() - rest.len()))
}
