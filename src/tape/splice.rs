//! Changes as splices of a text, so that all else stays as it was written.

use super::{Node, Span, Text};
use crate::report::Value;
use rustc_hash::FxHashSet;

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

impl Text {
    /// A splice of the body as a splice of the whole.
    pub fn splice_in_whole(&self, splice: Splice) -> Splice {
        let span = self.in_whole(splice.span);
        Splice::new(span, self.as_written_at(span.start, splice.text))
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

    /// `None` if the text cannot take it, or only by losing a comment.
    pub fn splices(self) -> Option<Vec<Splice>> {
        self.node().tape.dialect.as_ref()?.splices(self).filter(|splices| keeps_comments(self.node(), splices))
    }
}

/// True if every comment that the splices take out is among what they put in.
fn keeps_comments(node: Node, splices: &[Splice]) -> bool {
    let text = node.body();
    let is_xml = text.trim_start().starts_with('<');
    let comments = |part| if is_xml { xml_comments(part).collect::<Vec<_>>() } else { hash_comments(part).collect() };
    // A string with no quotes, such as a property's value, may hold a `#` that starts no comment.
    let own_text = node.as_str().filter(|_| !node.site().computed).unwrap_or_default();
    let taken = splices.iter().flat_map(|splice| comments(splice.span.of(text)));
    let mut taken = taken.filter(|comment| !own_text.contains(comment)).peekable();
    taken.peek().is_none() || {
        let kept: FxHashSet<&str> = splices.iter().flat_map(|splice| comments(&splice.text)).collect();
        taken.all(|comment| kept.contains(comment))
    }
}

/// The `#` comments in a stretch of Python or YAML that starts outside any string.
pub fn hash_comments(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = text.split_at(text.find(['#', '"', '\''])?);
            if rest.starts_with('#') {
                let (comment, after) = rest.split_at(end_of_line(rest, 0));
                text = after;
                return Some(comment.trim_end());
            }
            let is_apostrophe = rest.starts_with('\'') && before.ends_with(char::is_alphanumeric);
            text = if is_apostrophe { None } else { after_string(rest) }.or(rest.get(1..))?;
        }
    })
}

/// What follows the string that a text starts with, if that ends on its line.
fn after_string(text: &str) -> Option<&str> {
    let mut letters = text.chars();
    let quote = letters.next()?;
    loop {
        match letters.next().filter(|&letter| letter != '\n')? {
            '\\' => drop(letters.next()),
            letter if letter == quote => return Some(letters.as_str()),
            _ => {}
        }
    }
}

pub fn xml_comments(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.get(text.find("<!--")?..)?;
        let (comment, after) = rest.split_at(rest.find("-->")? + "-->".len());
        text = after;
        Some(comment)
    })
}

/// The `#` comments of a span that is to go, each followed by a new line that reaches the span's column.
pub fn comment_lines(text: &str, span: Span) -> String {
    let comments: Vec<&str> = hash_comments(span.of(text)).collect();
    let margin = if comments.is_empty() { String::new() } else { new_line(text, span.start as usize) };
    comments.iter().map(|comment| format!("{comment}{margin}")).collect()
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
    let rest = after.strip_prefix(',').unwrap_or(after);
    let start = text.len() - rest.len();
    let is_last =
        rest.trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| matches!(next, '#' | '\n' | '\r'));
    is_last.then(|| Span::new(start, end_of_line(text, start)))
}

pub fn end_of_line(text: &str, offset: usize) -> usize {
    text.get(offset..).and_then(|rest| rest.find(['\n', '\r'])).map_or(text.len(), |length| offset + length)
}

/// A line end, and the spaces that reach the column of `offset`.
pub fn new_line(text: &str, offset: usize) -> String {
    let line = text.get(..offset).and_then(|before| before.rsplit(['\n', '\r']).next()).unwrap_or_default();
    format!("{}{}", line_end(text), " ".repeat(line.chars().count()))
}

/// The blanks before `offset`, if nothing else precedes it on its line.
pub fn indentation(text: &str, offset: usize) -> Option<&str> {
    let before = text.get(..offset)?;
    let line = before.trim_end_matches([' ', '\t']);
    before.get(line.len()..).filter(|_| matches!(line.as_bytes(), [] | [.., b'\n' | b'\r']))
}

/// The line end that the text uses.
pub fn line_end(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Widens a span to its whole lines, line end included, if it has them to itself.
pub fn whole_lines(text: &str, span: Span) -> Option<Span> {
    let range = span.range();
    let start = range.start - indentation(text, range.start)?.len();
    let after = text.get(range.end..)?.trim_start_matches([' ', '\t', '\r']);
    let rest = if after.is_empty() { after } else { after.strip_prefix('\n')? };
    Some(Span::new(start, text.len() - rest.len()))
}
