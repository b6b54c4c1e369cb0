//! Changes to YAML, as splices. A new list or map is written as JSON, which is YAML too.

use crate::report::Value;
use crate::syntax::json::{inline, quote};
use crate::syntax::separated;
use crate::tape::splice::{comment_lines, end_of_line, hash_comments, new_line, rotate, whole_lines};
use crate::tape::{Dialect, Node, Notation, Span, Splice, Step};

pub struct Yaml;

impl Dialect for Yaml {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let node = step.node();
        let (text, site) = (node.body(), node.site());
        let splices = match step {
            Step::Set(_, value) => vec![set(node, &written(value))?],
            Step::Add(_, key, value) => append(node, "", &format!("{}: {}", plain(key), written(value)))?,
            Step::Insert(_, index, value) => match (node.item(index), site.notation) {
                (None, _) => append(node, "- ", &written(value))?,
                (Some(next), Notation::Brackets) => separated::insert_before(text, next.site().entry, &written(value)),
                (Some(next), Notation::Indented) => {
                    let dash = dash_before(text, next.site().entry)?;
                    vec![Splice::new(Span::at(dash), format!("- {}{}", written(value), new_line(text, dash)))]
                }
                _ => return None,
            },
            Step::Remove(_) if !site.key.is_empty() || node.position().is_some() => remove(node)?,
            Step::Rename(_, key) if !site.key.is_empty() => vec![Splice::new(site.key, plain(key))],
            Step::Move(_, to) if matches!(node.parent()?.site().notation, Notation::Indented | Notation::Brackets) => {
                rotate(node, to)?
            }
            _ => return None,
        };
        splices.iter().all(|splice| !holds_used_anchor(text, splice.span)).then_some(splices)
    }
}

/// True if an alias would be left without its anchor, were the span to go or to move.
fn holds_used_anchor(text: &str, span: Span) -> bool {
    let words = span.of(text).split(|letter: char| letter.is_whitespace() || ",[]{}".contains(letter));
    let mut anchors = words.filter_map(|word| word.strip_prefix('&')).filter(|name| !name.is_empty());
    // Several anchors are not looked for one by one, which would take long in a large text.
    anchors
        .next()
        .is_some_and(|name| text.contains(&format!("*{name}")) || (anchors.next().is_some() && text.contains('*')))
}

fn set(node: Node, written: &str) -> Option<Splice> {
    let (text, site) = (node.body(), node.site());
    let is_block_string = matches!(site.notation, Notation::LiteralBlock | Notation::FoldedBlock);
    let starts_below = is_block_string || site.notation == Notation::Indented || site.value.is_empty();
    if site.entry.is_empty() {
        return None;
    }
    Some(if starts_below && !site.key.is_empty() && site.key.end <= site.value.start {
        // The value moves up to the line of its key.
        let span = Span { start: site.key.end, end: site.value.end };
        let margin = new_line(text, site.entry.start as usize);
        let scanned = if is_block_string { Span { end: site.value.start, ..span } } else { span };
        let comments: String = hash_comments(scanned.of(text)).map(|comment| format!("{margin}{comment}")).collect();
        Splice::new(span, format!(": {written}{comments}"))
    } else if is_block_string {
        Splice::new(site.entry, written)
    } else if site.value.is_empty() {
        Splice::new(site.value, format!(" {written}"))
    } else {
        Splice::new(site.value, written)
    })
}

/// Adds an entry at the end of a list or map. In a block, `marker` goes before it.
fn append(container: Node, marker: &str, entry: &str) -> Option<Vec<Splice>> {
    let (text, site) = (container.body(), container.site());
    if site.notation == Notation::Indented {
        let margin = new_line(text, site.value.start as usize);
        let end = Span::at(end_of_line(text, site.value.end as usize));
        return Some(vec![Splice::new(end, format!("{margin}{marker}{entry}"))]);
    } else if site.notation != Notation::Brackets {
        return None;
    } else if let last @ Some(_) = separated::last_entry(container) {
        return Some(separated::append(text, site.value, last, entry));
    }
    // The entry goes before any comments that end the brackets.
    let mut before = Span { end: site.value.end.saturating_sub(1), ..site.value }.of(text).trim_end();
    for comment in hash_comments(before).collect::<Vec<_>>().into_iter().rev() {
        let Some(rest) = before.strip_suffix(comment).filter(|rest| rest.ends_with(char::is_whitespace)) else { break };
        before = rest.trim_end();
    }
    let gap = match before.as_bytes() {
        [_] => "",
        [.., b','] => " ",
        _ => ", ",
    };
    let at = Span::at(site.value.start as usize + before.len());
    Some(vec![Splice::new(at, format!("{gap}{entry}"))])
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
        entry.start = dash_before(text, entry)? as u32;
    }
    // A block with nothing left in it would be null.
    if holder.notation != Notation::Indented || entry == holder.value {
        return None;
    }
    entry.end = end_of_line(text, entry.end as usize) as u32;
    let up_to_next = Span::new(entry.start as usize, text.len() - text.get(entry.end as usize..)?.trim_start().len());
    let comments = comment_lines(text, entry);
    Some(vec![match whole_lines(text, entry) {
        Some(lines) if comments.is_empty() => Splice::new(lines, ""),
        Some(_) => Splice::new(entry, comments.trim_end()),
        None => Splice::new(up_to_next, comments),
    }])
}

fn dash_before(text: &str, item: Span) -> Option<usize> {
    let before = text.get(..item.start as usize)?.trim_end().strip_suffix('-')?;
    let is_in_comment = before.rsplit(['\n', '\r']).next()?.contains('#');
    (!is_in_comment).then_some(before.len())
}

fn written(value: &Value) -> String {
    if let Value::String(text) = value { plain(text) } else { inline(value) }
}

/// A string, in quotes unless every reader takes it for one without them.
fn plain(text: &str) -> String {
    let is_keyword = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter));
    if is_plain && !is_keyword { text.to_owned() } else { quote(text) }
}
