use super::{BLOCK, FLOW, FOLDED, LITERAL};
use crate::report::Value;
use crate::report::wording::numeral;
use crate::syntax::json::quote;
use crate::syntax::python::is_among;
use crate::syntax::splice::{line_end, rotate, whole_lines};
use crate::syntax::{Dialect, Node, Span, Splice, Step, Tag, separated};

pub struct Yaml;

impl Dialect for Yaml {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        let (text, site) = (node.body(), node.site());
        match step {
            Step::Set(_, value) if !site.entry.is_empty() => set(node, value),
            Step::Add(_, key, value) => Self::append(node, &[&word(key), ": ", &flow(value)].concat()),
            Step::Insert(_, index, value) => match node.children().nth(index).map(|next| next.site().entry) {
                Some(next) if site.style == FLOW => Some(separated::insert_before(text, next, &flow(value))),
                Some(next) if site.style == BLOCK => {
                    let dash = dash_before(text, next)?;
                    Some(vec![Splice::new(Span::at(dash), ["- ", &flow(value), &new_line(text, dash)].concat())])
                }
                Some(_) => None,
                None => Self::append(node, &["- ", &flow(value)].concat()),
            },
            Step::Remove(_) if !site.key.is_empty() || node.position().is_some() => remove(node),
            Step::Rename(_, key) if !site.key.is_empty() => Some(vec![Splice::new(site.key, word(key))]),
            Step::Move(_, to) if matches!(node.parent()?.site().style, BLOCK | FLOW) => rotate(node, to),
            _ => None,
        }
    }
}

impl Yaml {
    /// Adds `entry`, as a block would have it, at the end of a list or map.
    fn append(container: Node, entry: &str) -> Option<Vec<Splice>> {
        let (text, site) = (container.body(), container.site());
        let (start, end) = (site.value.start as usize, site.value.end as usize);
        match site.style {
            BLOCK => {
                let line = text.get(end..)?.lines().next().unwrap_or_default();
                Some(vec![Splice::new(Span::at(end + line.len()), new_line(text, start) + entry)])
            }
            FLOW => {
                let before = text.get(start..end.checked_sub(1)?)?.trim_end();
                let entry = entry.strip_prefix("- ").unwrap_or(entry);
                let comma = if before.len() == 1 {
                    ""
                } else if before.ends_with(',') {
                    " "
                } else {
                    ", "
                };
                // After a comment, the entry would be part of it.
                let is_commented = before.rsplit('\n').next()?.contains(" #");
                (!is_commented).then(|| vec![Splice::new(Span::at(start + before.len()), [comma, entry].concat())])
            }
            _ => None,
        }
    }
}

fn set(node: Node, value: &Value) -> Option<Vec<Splice>> {
    let (text, site) = (node.body(), node.site());
    let margin = new_line(text, site.value.start as usize);
    let mut lines = Vec::new();
    match value {
        Value::List(items) if site.style == BLOCK && node.is(Tag::List) => {
            items.iter().for_each(|item| lines.push(["- ", &flow(item)].concat()));
        }
        Value::Map(entries) if site.style == BLOCK && node.is(Tag::Map) => {
            entries.iter().for_each(|(key, value)| lines.push([&word(key), ": ", &flow(value)].concat()));
        }
        _ => {}
    }
    Some(vec![if !lines.is_empty() {
        Splice::new(site.value, lines.join(&margin))
    } else if !site.key.is_empty()
        && site.key.end <= site.value.start
        && (matches!(site.style, BLOCK | LITERAL | FOLDED) || site.value.is_empty())
    {
        // The value moves up to the line of its key.
        let colon = text.get(site.key.end as usize..)?.find(':')?;
        let end = (site.value.end as usize).max(site.key.end as usize + colon + 1);
        Splice::new(Span::new(site.key.end as usize, end), [": ", &flow(value)].concat())
    } else {
        Splice::new(site.value, flow(value))
    }])
}

fn remove(node: Node) -> Option<Vec<Splice>> {
    let (text, parent, mut entry) = (node.body(), node.parent()?, node.site().entry);
    let (style, holder) = (parent.site().style, parent.site().value);
    // What a merge key brought is written elsewhere.
    if entry.start < holder.start || entry.end > holder.end {
        return None;
    }
    if style == FLOW {
        return separated::remove(text, entry);
    }
    if parent.is(Tag::List) {
        entry.start = dash_before(text, entry)? as u32;
    } else if text.get(entry.end as usize..)?.starts_with(':') {
        entry.end += 1;
    }
    // A block with nothing left in it would be null.
    if style != BLOCK || (entry.start == holder.start && entry.end >= holder.end) {
        return None;
    }
    let rest = text.get(entry.end as usize..)?;
    let line = Span { end: entry.end + rest.lines().next().unwrap_or_default().len() as u32, ..entry };
    let up_to_next = Span::new(entry.start as usize, text.len() - text.get(line.end as usize..)?.trim_start().len());
    Some(vec![Splice::new(whole_lines(text, line).unwrap_or(up_to_next), "")])
}

fn dash_before(text: &str, item: Span) -> Option<usize> {
    text.get(..item.start as usize)?.trim_end().strip_suffix('-').map(str::len)
}

/// A line end, and the indentation that reaches the column of `offset`.
fn new_line(text: &str, offset: usize) -> String {
    let column = text.as_bytes().iter().take(offset).rev().take_while(|&&byte| byte != b'\n').count();
    [line_end(text), &" ".repeat(column)].concat()
}

/// A string, in quotes unless every reader takes it for one without them.
fn word(text: &str) -> String {
    let is_plain = text.bytes().next().is_some_and(|first| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
        && !is_among(&text.to_ascii_lowercase(), "null true false yes no on off y n");
    if is_plain { text.to_owned() } else { quote(text) }
}

fn flow(value: &Value) -> String {
    let mut parts = Vec::new();
    match value {
        Value::String(text) => word(text),
        Value::Number(number) if number.is_nan() => ".nan".into(),
        Value::Number(number) if number.is_infinite() => if *number < 0.0 { "-.inf" } else { ".inf" }.into(),
        Value::Number(number) => numeral(*number),
        Value::List(items) => {
            items.iter().for_each(|item| parts.push(flow(item)));
            ["[", &parts.join(", "), "]"].concat()
        }
        Value::Map(entries) => {
            entries.iter().for_each(|(key, value)| parts.push([&word(key), ": ", &flow(value)].concat()));
            ["{", &parts.join(", "), "}"].concat()
        }
        _ => crate::syntax::json::inline(value),
    }
}
