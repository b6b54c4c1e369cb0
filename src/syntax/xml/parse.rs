//! From a text to its elements, with their sites.

use super::declaration;
use super::errors::XmlError;
use crate::report::{Effect, Problem};
use crate::tape::limits::{LIMIT, Limit, MAX_DEPTH, MAX_ITEMS, MAX_TEXT_BYTES};
use crate::tape::{Notation, Reading, Site, Span};
use roxmltree::{Document, Node, ParsingOptions};
use std::ops::Range;

/// The parser compares each attribute of an element, and each namespace, with all the others.
const MAX_ATTRIBUTES: usize = 256;
/// How many references the parser follows within one entity.
const NESTED_REFERENCES: usize = 255;

/// An element or an attribute. In a document each is followed by all that it holds, attributes first.
pub struct Element<'a> {
    /// Without its prefix.
    pub name: &'a str,
    /// Its own text, with CDATA and without comments.
    pub text: String,
    /// Its content, its name and the whole. The content of `<a/>` is its `/>`.
    pub site: Site,
    /// How many elements and attributes it holds, at any depth.
    pub size: usize,
}

/// The document in a part of the text, root first. `None` only after reporting why.
pub fn parse<'a>(reading: &mut Reading<'a>, part: Span) -> Option<Vec<Element<'a>>> {
    // The second of two files that were joined may still have its byte-order mark.
    let text = part.of(reading.text());
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // The parser knows a declaration only by a space after its name, where Hadoop takes any blank.
    let unusual = declaration::find(text).filter(|found| !found.starts_with("<?xml ") && declaration::is_valid(found));
    let text = unusual.and_then(|declaration| text.strip_prefix(declaration)).unwrap_or(text);
    let shift = part.end as usize - text.len();
    if let Some(problem) = too_costly(text) {
        reading.report(Span::default(), Vec::new(), problem);
        return None;
    }
    let document =
        well_formed(text).map_err(|error| error.report(Span::new(shift, part.end as usize), reading)).ok()?;
    let mut elements = Vec::new();
    match flatten(document.root_element(), shift, 0, &mut elements) {
        Ok(()) => Some(elements),
        Err(limit) => reading.past_limit(Span::default(), limit),
    }
}

fn well_formed(text: &str) -> Result<Document<'_>, XmlError> {
    if declaration::find(text).is_some_and(|declaration| !declaration::is_valid(declaration)) {
        return Err(XmlError::bad_declaration());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| XmlError::of_parser(&error, text))?;
    let is_declaration =
        |node: &Node| node.pi().is_some_and(|instruction| instruction.target.eq_ignore_ascii_case("xml"));
    match document.descendants().filter(is_declaration).map(|node| node.range().start).find(|&at| at > 0) {
        Some(at) => Err(XmlError::late_declaration(at)),
        None => Ok(document),
    }
}

/// The limits that have to hold before the parser starts, since it sets none of its own on them.
fn too_costly(text: &str) -> Option<Problem> {
    let attributes =
        |tag: &str| tag.split('=').skip(1).filter(|value| value.trim_start().starts_with(['"', '\''])).count();
    if text.split('<').any(|tag| attributes(tag) > MAX_ATTRIBUTES) || text.matches("xmlns").count() > MAX_ATTRIBUTES {
        let message =
            format!("This has more than the limit of {MAX_ATTRIBUTES} attributes in a tag, or namespaces in a file.");
        return Some(LIMIT.problem(Effect::Rejects, message, "Remove those that are not needed."));
    }
    if text.matches('<').count() > 2 * MAX_ITEMS {
        return Some(Limit::Items.problem());
    }
    (most_expanded(text) > MAX_TEXT_BYTES).then(|| Limit::Text.problem())
}

/// A bound on the bytes that declared entities expand to, and on the work of looking them up.
fn most_expanded(text: &str) -> usize {
    let references = |text: &str| {
        let is_built_in =
            |name: &str| ["#", "amp;", "lt;", "gt;", "quot;", "apos;"].iter().any(|start| name.starts_with(start));
        text.split('&').skip(1).filter(|name| !is_built_in(name)).count()
    };
    let (mut entities, mut longest, mut fan_out) = (0, 0, 1);
    for entity in text.split("<!ENTITY").skip(1) {
        let quote = entity.chars().find(|&letter| letter == '"' || letter == '\'').unwrap_or('"');
        let value = entity.split_once(quote).and_then(|(_, rest)| rest.split_once(quote)).map(|(value, _)| value);
        entities += 1;
        longest = longest.max(value.map_or(text.len(), str::len));
        if value.is_none_or(|value| references(value) > 0) {
            fan_out = NESTED_REFERENCES;
        }
    }
    references(text).saturating_mul(longest + entities).saturating_mul(fan_out)
}

fn flatten<'a>(node: Node<'_, 'a>, shift: usize, depth: usize, out: &mut Vec<Element<'a>>) -> Result<(), Limit> {
    if depth >= MAX_DEPTH || out.len() >= MAX_ITEMS {
        return Err(if depth >= MAX_DEPTH { Limit::Depth } else { Limit::Items });
    }
    let span = |range: Range<usize>| Span::new(shift + range.start, shift + range.end);
    let (place, whole) = (out.len(), node.range());
    let (name, content) = name_and_content(node.document().input_text().get(whole.clone()).unwrap_or_default());
    let within = |range: Range<usize>| span(whole.start + range.start..whole.start + range.end);
    // It comes from an entity, which is declared before the root.
    let used_elsewhere = depth > 0 && out.first().is_some_and(|root| within(0..0).start < root.site.entry.start);
    let site = Site {
        key: within(name),
        value: within(content),
        entry: span(whole.clone()),
        used_elsewhere,
        ..Site::default()
    };
    let text = node.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    out.push(Element { name: node.tag_name().name(), text, site, size: 0 });
    out.extend(node.attributes().map(|attribute| {
        let site = Site { value: span(attribute.range_value()), notation: Notation::Attribute, ..Site::default() };
        Element { name: attribute.name(), text: attribute.value().into(), site, size: 0 }
    }));
    node.children().filter(Node::is_element).try_for_each(|child| flatten(child, shift, depth + 1, out))?;
    let size = out.len() - place - 1;
    if let Some(element) = out.get_mut(place) {
        element.size = size;
    }
    Ok(())
}

/// Where the name and the content are in the markup of one element.
fn name_and_content(markup: &str) -> (Range<usize>, Range<usize>) {
    let name = 1..markup.find([' ', '\t', '\n', '\r', '/', '>']).unwrap_or(markup.len());
    if markup.ends_with("/>") {
        return (name, markup.len() - "/>".len()..markup.len());
    }
    let mut quote = None;
    let tag_end = markup.find(|letter| {
        match quote {
            Some(open) if letter == open => quote = None,
            None if letter == '"' || letter == '\'' => quote = Some(letter),
            _ => {}
        }
        quote.is_none() && letter == '>'
    });
    (name, tag_end.map_or(0, |end| end + 1)..markup.rfind('<').unwrap_or(0))
}
