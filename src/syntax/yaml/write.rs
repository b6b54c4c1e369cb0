use crate::report::Value;
use crate::support::Scan;
use crate::syntax::json::{inline, quote};
use crate::syntax::python::replace;
use crate::syntax::separated;
use crate::syntax::words::{fill, is_among};
use crate::tape::Notation;
use crate::tape::splice::{line_end, rotate, whole_lines};
use crate::tape::{Dialect, Node, Span, Splice, Step};

/// A new list or map is written as JSON, which is YAML too.
pub struct Yaml;

impl Dialect for Yaml {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        let (text, site) = (node.body(), node.site());
        let written = match step {
            Step::Set(_, Value::String(word)) | Step::Add(_, _, Value::String(word)) => plain(word),
            Step::Set(_, value) | Step::Add(_, _, value) | Step::Insert(_, _, value) => inline(value),
            _ => String::new(),
        };
        let starts_below = matches!(site.notation, Notation::Indented | Notation::LiteralBlock | Notation::FoldedBlock)
            || site.value.is_empty();
        match step {
            Step::Set(..) if site.entry.is_empty() => None,
            // The value moves up to the line of its key.
            Step::Set(..) if starts_below && !site.key.is_empty() && site.key.end <= site.value.start => {
                replace(Span { start: site.key.end, end: site.value.end }, fill(": $1", &written, ""))
            }
            Step::Set(..) => replace(site.value, fill(if site.value.is_empty() { " $1" } else { "$1" }, &written, "")),
            Step::Add(_, key, _) => append(node, "", &fill("$1: $2", &plain(key), &written)),
            Step::Insert(_, index, _) => match node.children().nth(index).map(|next| next.site().entry) {
                Some(next) if site.notation == Notation::Brackets => {
                    Some(separated::insert_before(text, next, &written))
                }
                Some(next) if site.notation == Notation::Indented => {
                    let dash = dash_before(text, next)?;
                    replace(Span::at(dash as usize), fill("- $1$2", &written, &new_line(text, dash)))
                }
                Some(_) => None,
                None => append(node, "- ", &written),
            },
            Step::Remove(_) if !site.key.is_empty() || node.position().is_some() => remove(node),
            Step::Rename(_, key) if !site.key.is_empty() => replace(site.key, plain(key)),
            Step::Move(_, to) if matches!(node.parent()?.site().notation, Notation::Indented | Notation::Brackets) => {
                rotate(node, to)
            }
            _ => None,
        }
    }
}

/// Adds an entry at the end of a list or map. In a block, `marker` goes before it.
fn append(container: Node, marker: &str, entry: &str) -> Option<Vec<Splice>> {
    let (text, site) = (container.body(), container.site());
    if site.notation == Notation::Indented {
        let start = new_line(text, site.value.start) + marker;
        return replace(Span::at(end_of_line(text, site.value.end) as usize), start + entry);
    }
    let before = Span { end: site.value.end.saturating_sub(1), ..site.value }.of(text).trim_end();
    let template = match before.as_bytes() {
        [_] => "$1",
        [.., b','] => " $1",
        _ => ", $1",
    };
    // After a comment, the entry would be part of it.
    replace(Span::at(site.value.start as usize + before.len()), fill(template, entry, ""))
        .filter(|_| site.notation == Notation::Brackets && !before.has(" #"))
}

fn remove(node: Node) -> Option<Vec<Splice>> {
    let (text, holder, mut entry) = (node.body(), node.parent()?.site(), node.site().entry);
    // What a merge key brought is written elsewhere.
    if entry.start < holder.value.start || entry.end > holder.value.end {
        return None;
    }
    if holder.notation == Notation::Brackets {
        return separated::remove(text, entry);
    }
    if node.position().is_some() {
        entry.start = dash_before(text, entry)?;
    }
    // A block with nothing left in it would be null.
    if holder.notation != Notation::Indented || entry == holder.value {
        return None;
    }
    entry.end = end_of_line(text, entry.end);
    let next = text.len() - text.get(entry.end as usize..)?.trim_start().len();
    replace(whole_lines(text, entry).unwrap_or(Span { end: next as u32, ..entry }), String::new())
}

fn dash_before(text: &str, item: Span) -> Option<u32> {
    Some(text.get(..item.start as usize)?.trim_end().strip_suffix('-')?.len() as u32)
}

fn is_in_line(byte: u8) -> bool {
    byte != b'\n' && byte != b'\r'
}

fn end_of_line(text: &str, offset: u32) -> u32 {
    offset + text.get(offset as usize..).unwrap_or_default().span(is_in_line).0.len() as u32
}

/// A line end, and the indentation that reaches the column of `offset`.
fn new_line(text: &str, offset: u32) -> String {
    let mut out = line_end(text).to_owned();
    (0..Span { start: 0, end: offset }.of(text).span_back(is_in_line).1.len()).for_each(|_| out.push(' '));
    out
}

/// A string, in quotes unless every reader takes it for one without them.
fn plain(text: &str) -> String {
    let is_plain = matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', ..])
        && text.is_all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
        && !is_among(&text.to_ascii_lowercase(), "null true false yes no on off y n");
    if is_plain { text.to_owned() } else { quote(text) }
}
