use crate::report::wording::Quoted;
use crate::tape::{Reading, Site, Span};
use std::borrow::Cow;

const BLANKS: [char; 3] = [' ', '\t', '\u{c}'];

pub struct Property<'a> {
    pub key: Cow<'a, str>,
    pub value: Cow<'a, str>,
    pub site: Site,
    /// The value is written in double quotes, which `value` leaves out and Java would not.
    pub is_quoted: bool,
}

/// The properties in a part of the text, with their repeats. `None` only after reporting why.
pub fn read<'a>(reading: &mut Reading<'a>, part: Span) -> Option<Vec<Property<'a>>> {
    let text = part.of(reading.text());
    let mut properties = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = part.end as usize - rest.len();
        let is_comment = rest.starts_with(['#', '!']);
        let end = if is_comment { rest.find(['\r', '\n']) } else { find_unescaped(rest, &['\r', '\n']) };
        let (line, after) = end.and_then(|end| rest.split_at_checked(end)).unwrap_or((rest, ""));
        rest = after.trim_start();
        if is_comment {
            continue;
        }
        let Some(property) = parse_line(line, start) else {
            let message = format!("The line {} is not key=value.", Quoted(line));
            let help = "Give one key=value on each line, or XML, or JSON.";
            return reading.unreadable(Span::new(start, start + line.len()), message, help);
        };
        properties.push(property);
    }
    Some(properties)
}

/// Blanks around a value are dropped, unless they are all of it.
fn parse_line(line: &str, start: usize) -> Option<Property<'_>> {
    let (word, after) = line.split_at_checked(find_unescaped(line, &['=', ':', ' ', '\t', '\u{c}'])?)?;
    // Java lets a blank end any key. Only a dotted one is taken so here, or any sentence would pass for a property.
    let (key, written) = if word.contains('.') && !after.trim_start_matches(BLANKS).starts_with(['=', ':']) {
        (word, after.trim_start_matches(BLANKS))
    } else {
        let (key, separated) = line.split_at_checked(find_unescaped(line, &['=', ':'])?)?;
        (without_last_blanks(key), separated.get(1..)?)
    };
    let unindented = Some(written.trim_start_matches(BLANKS)).filter(|rest| !rest.is_empty());
    let value = unindented.map_or(written, without_last_blanks);
    let value_start = start + line.len() - unindented.unwrap_or(written).len();
    let unquoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    Some(Property {
        key: unescape(key),
        value: unescape(unquoted.unwrap_or(value)),
        site: Site::keyed(Span::new(start, start + key.len()), Span::new(value_start, value_start + value.len())),
        is_quoted: unquoted.is_some(),
    })
}

fn find_unescaped(text: &str, stops: &[char]) -> Option<usize> {
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        if stops.contains(&character) {
            return Some(at);
        }
        if character == '\\' && matches!(characters.next(), Some((_, '\r'))) {
            characters.next_if(|&(_, next)| next == '\n');
        }
    }
    None
}

fn without_last_blanks(text: &str) -> &str {
    let trimmed = text.trim_end_matches(BLANKS);
    let is_escaped = trimmed.chars().rev().take_while(|&c| c == '\\').count() % 2 == 1;
    text.get(..trimmed.len() + usize::from(is_escaped)).unwrap_or(text)
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    // Java counts in UTF-16, so two escapes may make one character.
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let mut after = escaped.chars();
        let letter = after.next();
        rest = after.as_str();
        match (letter, code_unit(rest)) {
            (None | Some('\r' | '\n'), _) => rest = rest.trim_start(),
            (Some('u'), Some((unit, after))) => {
                units.push(unit);
                rest = after;
            }
            (Some('n'), _) => units.push(b'\n'.into()),
            (Some('r'), _) => units.push(b'\r'.into()),
            (Some('t'), _) => units.push(b'\t'.into()),
            (Some('f'), _) => units.push(0xc),
            (Some(other), _) => units.extend_from_slice(other.encode_utf16(&mut [0; 2])),
        }
    }
    (String::from_utf16_lossy(&units) + rest).into()
}

/// The four hexadecimal digits at the start of a text, and what follows them.
fn code_unit(text: &str) -> Option<(u16, &str)> {
    let (digits, after) = text.split_at_checked(4)?;
    Some((u16::from_str_radix(digits, 16).ok()?, after))
}
