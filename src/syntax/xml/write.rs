use crate::report::Value;
use crate::support::Scan;
use crate::syntax::json;
use crate::tape::Notation;
use crate::tape::splice::{indentation, line_end, rotate, whole_lines};
use crate::tape::{Dialect, Node, Site, Span, Splice, Step, Tag};

/// Edits elements whose sites come from `parse`. A list is a run of elements with one name.
pub struct Xml;

impl Dialect for Xml {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (text, site) = (step.node().body(), step.node().site());
        let name = |node: Node| Some(node.site().key.of(text)).filter(|name| !name.is_empty());
        let splice = match step {
            Step::Insert(list, index, value) => {
                let before = list.children().nth(index.checked_sub(1)?)?;
                insert_after(text, before.site().entry, &element(name(before)?, value)?)
            }
            _ if site.entry.is_empty() => return None,
            Step::Set(_, value) if site.notation == Notation::Attribute => {
                Splice::new(site.value, in_attribute(&content(value)?))
            }
            Step::Set(node, list @ Value::List(_)) => Splice::new(site.entry, element(name(node)?, list)?),
            Step::Set(_, value) => fill(text, site.value, &content(value)?),
            Step::Add(map, key, value) => match last_element(map) {
                Some(last) => insert_after(text, last, &element(key, value)?),
                None => insert_into(text, site, &element(key, value)?),
            },
            Step::Remove(_) => Splice::new(whole_lines(text, site.entry).unwrap_or(site.entry), ""),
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
    let last = container.children().last()?;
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
    let tag = text.get(..content.start as usize).unwrap_or_default().last_part("<");
    Splice::new(content, [">", markup, "</", tag.span(|byte| byte > b' ').0, ">"].concat())
}

/// Puts markup after an element, on a line of its own if that element starts one.
pub fn insert_after(text: &str, element: Span, markup: &str) -> Splice {
    let margin = indentation(text, element.start as usize).map(|indent| [line_end(text), indent].concat());
    // A comment at the end of the element's line stays with it.
    let rest = text.get(element.end as usize..).unwrap_or_default().span(|byte| byte != b'\r' && byte != b'\n').0;
    let remark = rest
        .trim()
        .strip_prefix("<!--")
        .and_then(|remark| remark.cut("-->"))
        .is_some_and(|(_, after)| after.is_empty());
    let end = element.end as usize + if remark { rest.len() } else { 0 };
    Splice::new(Span::at(end), margin.unwrap_or_default() + markup)
}

/// Puts markup at the end of an element's content.
pub fn insert_into(text: &str, parent: Site, markup: &str) -> Splice {
    if is_self_closing(text, parent.value) {
        return fill(text, parent.value, markup);
    }
    let end = parent.value.end as usize;
    let line = indentation(text, end).map(|indent| ["  ", markup, line_end(text), indent].concat());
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
    ["<", name, ">", markup, "</", name, ">"].concat()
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
    let is_banned =
        |letter| matches!(letter, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    let legal: String = text.chars().map(|letter| if is_banned(letter) { '\u{fffd}' } else { letter }).collect();
    legal.replaced(&[("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")])
}

/// Escaped text, made safe between either kind of quotes.
pub fn in_attribute(escaped: &str) -> String {
    escaped.replaced(&[("\"", "&quot;"), ("'", "&apos;")])
}
