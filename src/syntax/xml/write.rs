use crate::report::Value;
use crate::syntax::json;
use crate::tape::splice::{indentation, line_end, rotate, whole_lines, xml_comments};
use crate::tape::{Dialect, Node, Notation, Site, Span, Splice, Step, Tag};

/// Edits elements whose sites come from `parse`. A list is a run of elements with one name.
pub struct Xml;

impl Dialect for Xml {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (text, site) = (step.node().body(), step.node().site());
        let name = |node: Node| Some(node.site().key.of(text)).filter(|name| !name.is_empty());
        // The comments in what is replaced go before what takes its place.
        let comments = |span: Span| xml_comments(span.of(text)).collect::<String>();
        let splice = match step {
            Step::Insert(list, index, value) => {
                let before = list.item(index.checked_sub(1)?)?;
                insert_after(text, before.site().entry, &element(name(before)?, value)?)
            }
            _ if site.entry.is_empty() => return None,
            Step::Set(_, value) if site.notation == Notation::Attribute => {
                Splice::new(site.value, in_attribute(&content(value)?))
            }
            Step::Set(node, list @ Value::List(_)) => {
                Splice::new(site.entry, comments(site.entry) + &element(name(node)?, list)?)
            }
            Step::Set(_, value) => fill(text, site.value, &(comments(site.value) + &content(value)?)),
            Step::Add(map, key, value) => match last_element(map) {
                Some(last) => insert_after(text, last, &element(key, value)?),
                None => insert_into(text, site, &element(key, value)?),
            },
            Step::Remove(_) => match (comments(site.entry), whole_lines(text, site.entry)) {
                (comments, Some(lines)) if comments.is_empty() => Splice::new(lines, ""),
                (comments, _) => Splice::new(site.entry, comments),
            },
            Step::Rename(node, key) => {
                let content = if is_self_closing(text, site.value) { "" } else { site.value.of(text) };
                name(node).filter(|_| is_name(key))?;
                Splice::new(site.entry, tagged(key, content))
            }
            Step::Move(item, to) => return rotate(item, to),
        };
        Some(vec![splice])
    }
}

fn last_element(container: Node) -> Option<Span> {
    let last = container.last_child()?;
    if last.is(Tag::List) { last_element(last) } else { Some(last.site().entry).filter(|entry| !entry.is_empty()) }
}

fn is_self_closing(text: &str, content: Span) -> bool {
    content.of(text) == "/>" && !text.get(..content.start as usize).is_some_and(|before| before.ends_with('>'))
}

/// Replaces the content of an element, which gives `<a/>` a closing tag.
fn fill(text: &str, content: Span, markup: &str) -> Splice {
    if !is_self_closing(text, content) {
        return Splice::new(content, markup);
    }
    let tag = text.get(..content.start as usize).and_then(|before| before.rsplit('<').next());
    let name = tag.and_then(|tag| tag.split_ascii_whitespace().next()).unwrap_or_default();
    Splice::new(content, format!(">{markup}</{name}>"))
}

/// Puts markup after an element, on a line of its own if that element starts one.
pub fn insert_after(text: &str, element: Span, markup: &str) -> Splice {
    let margin = indentation(text, element.start as usize).map(|indent| format!("{}{indent}", line_end(text)));
    // A comment at the end of the element's line stays with it.
    let end = after_remark(text, element.end as usize).unwrap_or(element.end as usize);
    Splice::new(Span::at(end), margin.unwrap_or_default() + markup)
}

/// The end of the line, if all that is left of it is one comment.
fn after_remark(text: &str, offset: usize) -> Option<usize> {
    let (comment, after) =
        text.get(offset..)?.trim_start_matches([' ', '\t']).strip_prefix("<!--")?.split_once("-->")?;
    let next = after.trim_start_matches([' ', '\t']);
    let ends_line = next.is_empty() || next.starts_with(['\n', '\r']);
    (ends_line && !comment.contains(['\n', '\r'])).then_some(text.len() - next.len())
}

/// Puts markup at the end of an element's content.
pub fn insert_into(text: &str, parent: Site, markup: &str) -> Splice {
    if is_self_closing(text, parent.value) {
        return fill(text, parent.value, markup);
    }
    let end = parent.value.end as usize;
    let line = indentation(text, end).map(|indent| format!("  {markup}{}{indent}", line_end(text)));
    Splice::new(Span::at(end), line.unwrap_or_else(|| markup.into()))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

pub fn element(name: &str, value: &Value) -> Option<String> {
    match value {
        Value::List(items) => items.iter().try_fold(String::new(), |out, item| Some(out + &element(name, item)?)),
        _ => is_name(name).then_some(tagged(name, &content(value)?)),
    }
}

/// Markup between the tags of an element.
pub fn tagged(name: &str, markup: &str) -> String {
    format!("<{name}>{markup}</{name}>")
}

fn content(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(escape(text)),
        Value::Map(entries) => {
            entries.iter().try_fold(String::new(), |out, (key, value)| Some(out + &element(key, value)?))
        }
        Value::Null => Some(String::new()),
        Value::List(_) => None,
        _ => Some(json::inline(value)),
    }
}

/// Text as the content of an element. A character that XML cannot hold becomes U+FFFD.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '\t' | '\n' => out.push(letter),
            '\r' | '\u{7f}'..='\u{9f}' => out.push_str(&format!("&#{};", u32::from(letter))),
            ..' ' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(letter),
        }
    }
    out
}

/// Escaped text, made safe between either kind of quotes.
pub fn in_attribute(escaped: &str) -> String {
    escaped.replace('"', "&quot;").replace('\'', "&apos;")
}
