//! Parses a text within the limits.

use super::declaration;
use super::element::Document;
use super::errors::XmlError;
use crate::report::{Effect, Problem};
use crate::tape::limits::{LIMIT, Limit, MAX_DEPTH, MAX_ITEMS, MAX_TEXT_BYTES};
use crate::tape::{Reading, Span};
use memchr::{memchr_iter, memmem};
use roxmltree::{Node, ParsingOptions};

/// The parser compares each attribute of an element, and each namespace, with all the others.
const MAX_ATTRIBUTES: usize = 256;
/// How many references the parser follows within one entity.
const NESTED_REFERENCES: usize = 255;

/// The document in a part of the text. `None` only after reporting why.
pub fn parse<'a>(reading: &mut Reading<'a>, part: Span) -> Option<Document<'a>> {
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
    let tree = well_formed(text).map_err(|error| error.report(Span::new(shift, part.end as usize), reading)).ok()?;
    match passed_limit(&tree) {
        Some(limit) => reading.past_limit(Span::default(), limit),
        None => Some(Document { tree, shift }),
    }
}

fn passed_limit(tree: &roxmltree::Document) -> Option<Limit> {
    tree.descendants().filter(Node::is_element).enumerate().find_map(|(earlier, element)| {
        // Its ancestors start with itself, and end with the document.
        let is_deep = element.ancestors().nth(MAX_DEPTH + 1).is_some();
        is_deep.then_some(Limit::Depth).or((earlier >= MAX_ITEMS).then_some(Limit::Items))
    })
}

fn well_formed(text: &str) -> Result<roxmltree::Document<'_>, XmlError> {
    if declaration::find(text).is_some_and(|declaration| !declaration::is_valid(declaration)) {
        return Err(XmlError::bad_declaration());
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document =
        roxmltree::Document::parse_with_options(text, options).map_err(|error| XmlError::of_parser(&error, text))?;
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
    let count = |sign| memchr_iter(sign, text.as_bytes()).count();
    // Each of either has an equals sign.
    if count(b'=') > MAX_ATTRIBUTES
        && (text.split('<').any(|tag| attributes(tag) > MAX_ATTRIBUTES)
            || text.matches("xmlns").count() > MAX_ATTRIBUTES)
    {
        let message =
            format!("This has more than the limit of {MAX_ATTRIBUTES} attributes in a tag, or namespaces in a file.");
        return Some(LIMIT.problem(Effect::Rejects, message, "Remove those that are not needed."));
    }
    if count(b'<') > 2 * MAX_ITEMS {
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
    let declarations = memmem::find(text.as_bytes(), b"<!ENTITY").and_then(|first| text.get(first..));
    for entity in declarations.unwrap_or_default().split("<!ENTITY").skip(1) {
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
