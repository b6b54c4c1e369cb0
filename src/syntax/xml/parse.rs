use crate::report::wording::quoted;
use crate::report::{Effect, Words};
use crate::support::Scan;
use crate::syntax::limits::{Limit, MAX_DEPTH, MAX_ITEMS, MAX_TEXT_BYTES};
use crate::syntax::reading::SYNTAX;
use crate::syntax::{Reading, Span, Splice};
use roxmltree::{Document, Error, ParsingOptions, TextPos};

/// How many further references roxmltree follows from one in the document.
const NESTED_REFERENCES: usize = 256;

/// The document that the whole text holds. `None` only after reporting why.
pub fn parse<'a>(reading: &mut Reading<'a>) -> Option<Document<'a>> {
    parse_part(reading, Span::new(0, reading.text().len()))
}

/// The document in a part of the text. Its ranges count from the start of that part.
pub fn parse_part<'a>(reading: &mut Reading<'a>, part: Span) -> Option<Document<'a>> {
    let text = part.of(reading.text());
    if most_entity_bytes(text) > MAX_TEXT_BYTES {
        return reading.past_limit(Span::default(), Limit::Text);
    }
    // An element mostly comes with a run of blanks, which is a node too.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 2 * MAX_ITEMS as u32, ..ParsingOptions::default() };
    match Document::parse_with_options(text, options) {
        Ok(document) if document.descendants().any(|node| node.ancestors().nth(MAX_DEPTH + 1).is_some()) => {
            reading.past_limit(Span::default(), Limit::Depth)
        }
        Ok(document) => Some(document),
        Err(Error::NodesLimitReached) => reading.past_limit(Span::default(), Limit::Items),
        Err(error) => {
            report(reading, part, &error);
            None
        }
    }
}

/// An upper bound on the text that the document's own entities expand to.
fn most_entity_bytes(text: &str) -> usize {
    let (mut longest, mut fan_out) = (0, 1);
    let mut rest = text;
    while let Some((_, declaration)) = rest.cut("<!ENTITY") {
        let literal = declaration.span(|byte| byte != b'"' && byte != b'\'').1.split_at_checked(1);
        let Some((value, after)) = literal.and_then(|(quote, rest)| rest.cut(quote)) else {
            // A stray mention, as in a comment, could hide a real declaration after it.
            (longest, fan_out) = (text.len(), NESTED_REFERENCES);
            break;
        };
        longest = longest.max(if value.has("<!ENTITY") { text.len() } else { value.len() });
        if value.has("&") || longest == text.len() {
            fan_out = NESTED_REFERENCES;
        }
        rest = after;
    }
    if longest == 0 { 0 } else { text.parts("&").count().saturating_mul(longest).saturating_mul(fan_out) }
}

fn report(reading: &mut Reading, part: Span, error: &Error) {
    let text = part.of(reading.text());
    let ends_early = matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream | Error::NoRootNode);
    let start =
        if ends_early { text.cut_last("<").map_or(0, |(before, _)| before.len()) } else { offset(text, error.pos()) };
    let rest = text.get(start..).unwrap_or_default();
    let (inside, after) = rest.span(|byte| !b">\r\n".contains(&byte));
    let length = inside.len() + usize::from(after.starts_with('>'));
    let at = part.start as usize + start;
    let (span, found) = (Span::new(at, at + length), quoted(rest.get(..length).unwrap_or_default()));
    let (mut effect, mut fix) = (Effect::Rejects, None);
    let (message, help): (Words, &str) = match error {
        _ if ends_early => {
            ("The XML ends before its elements are closed.".into(), "Add the missing end, such as </configuration>.")
        }
        Error::UnexpectedCloseTag(open, ..) => (
            format!("{found} comes while the element {} is still open.", quoted(open)).into(),
            "Close that element first, or correct this name.",
        ),
        Error::UnexpectedDeclaration(_) => {
            let before = Span::new(part.start as usize, at);
            if before.of(reading.text()).trim().is_empty() {
                fix = reading.fix("Remove the blanks before it", true, Splice::new(before, ""));
            }
            (
                "The XML declaration must be the very first thing in the file.".into(),
                "Remove what comes before it, even a blank line.",
            )
        }
        Error::UnknownEntityReference(name, _) if text.contains(&["<!ENTITY ", name, " "].concat()) => {
            effect = Effect::Unknown;
            (
                format!("The entity {} is in another file, so nothing was checked.", quoted(name)).into(),
                "Paste its content in its place.",
            )
        }
        Error::UnknownEntityReference(..) | Error::MalformedEntityReference(_) => {
            (format!("{found} does not begin with an entity that XML knows.").into(), "Write & as &amp;.")
        }
        Error::InvalidComment(_) => {
            ("This comment holds -- or is never closed.".into(), "XML allows -- only in the closing -->.")
        }
        Error::UnknownNamespace(prefix, _) => (
            format!("The prefix {} is not declared.", quoted(prefix)).into(),
            "Add its xmlns attribute to the root element.",
        ),
        _ => (
            format!("The XML is not well-formed at {found}.").into(),
            "Look for a stray character, an unquoted attribute, or text outside the one root element.",
        ),
    };
    reading.report(span, Vec::new(), SYNTAX.problem(effect, message, help).fix(fix));
}

fn offset(text: &str, position: TextPos) -> usize {
    let line: usize = text.parts("\n").take(position.row.saturating_sub(1) as usize).map(|line| line.len() + 1).sum();
    let letters = text.get(line..).unwrap_or_default().chars().take(position.col.saturating_sub(1) as usize);
    line + letters.map(char::len_utf8).sum::<usize>()
}
