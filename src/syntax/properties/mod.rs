//! `key=value` lines, with the comments, escapes and continued lines of a Java properties file.

use super::json;
use crate::report::wording::quoted;
use crate::report::{Effect, Value};
use crate::support::Scan;
use crate::tape::reading::SYNTAX;
use crate::tape::splice::{line_end, whole_lines};
use crate::tape::{Builder, Dialect, Reading, Site, Span, Splice, Step, Tape};

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// Reads a map of strings, which may repeat a key. Blanks around a value are dropped, unless they are all of it.
pub fn read(reading: &mut Reading) -> Option<Tape> {
    let text = reading.text();
    let span = |part: &str| {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        Span::new(start, start + part.len())
    };
    let mut out = Builder::for_text();
    out.site(Site::item(span(text))).begin_map();
    let (mut rest, mut has_quotes) = (text.trim_start(), false);
    while !rest.is_empty() {
        let is_comment = matches!(rest.as_bytes(), [b'#' | b'!', ..]);
        let (line, after) = split_at_unescaped(rest, b"\r\n", !is_comment);
        rest = after.trim_start();
        if is_comment {
            continue;
        }
        let (key, separated) = split_at_unescaped(line, b"=:", true);
        let Some(written) = separated.get(1..) else {
            let message = ["The line ", &quoted(line), " is not key=value."].concat();
            return reading.unreadable(span(line), message, "Give one key=value on each line, or XML, or JSON.");
        };
        let (key, value) = (without_last_blanks(key), without_last_blanks(written.span(is_blank).1));
        let value = if value.is_empty() { written } else { value };
        let bare = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if bare.is_some() && !std::mem::replace(&mut has_quotes, true) {
            let message =
                "Quotes would be part of a value in key=value lines. Each quoted value was checked without them.";
            reading.report(span(value), Vec::new(), SYNTAX.problem(Effect::Unknown, message, "Remove the quotes."));
        }
        out.key(&unescape(key)).site(Site::keyed(span(key), span(value))).string(&unescape(bare.unwrap_or(value)));
    }
    Some(out.finish().with_dialect(Properties))
}

fn split_at_unescaped<'a>(text: &'a str, stops: &[u8], escapes: bool) -> (&'a str, &'a str) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at).filter(|byte| !stops.contains(byte)) {
        let escaped = if bytes.get(at + 1..at + 3) == Some(b"\r\n") { 2 } else { 1 };
        at += 1 + if escapes && byte == b'\\' { escaped } else { 0 };
    }
    text.split_at_checked(at.min(text.len())).unwrap_or((text, ""))
}

fn without_last_blanks(text: &str) -> &str {
    let trimmed = text.span_back(is_blank).0;
    let is_escaped = trimmed.span_back(|byte| byte == b'\\').1.len() % 2 == 1;
    text.get(..trimmed.len() + usize::from(is_escaped)).unwrap_or(text)
}

fn unescape(mut text: &str) -> String {
    let mut out = String::new();
    while let Some((plain, escaped)) = text.cut("\\") {
        let (mut letter, mut rest) = escaped.split_at_checked(1).unwrap_or(("", escaped));
        let mut buffer = [0; 4];
        match letter {
            "\r" | "\n" => (letter, rest) = ("", rest.trim_start()),
            "n" => letter = "\n",
            "r" => letter = "\r",
            "t" => letter = "\t",
            "u" => {
                if let Some((code, after)) = rest
                    .split_at_checked(4)
                    .and_then(|(digits, after)| Some((i64::from_str_radix(digits, 16).ok()?, after)))
                {
                    (letter, rest) =
                        (char::from_u32(code as u32).unwrap_or('\u{fffd}').encode_utf8(&mut buffer), after);
                }
            }
            _ => {}
        }
        out.extend([plain, letter]);
        text = rest;
    }
    out + text
}

fn escape(text: &str, is_key: bool) -> String {
    const ESCAPES: [(&str, &str); 8] = [
        ("\\", r"\\"),
        ("\n", r"\n"),
        ("\r", r"\r"),
        ("\t", r"\t"),
        ("=", r"\="),
        (":", r"\:"),
        ("#", r"\#"),
        ("!", r"\!"),
    ];
    let escaped = text.replaced(ESCAPES.get(..if is_key { 8 } else { 4 }).unwrap_or_default());
    // A space at either end would be trimmed, and so would quotes.
    let (start, rest) = match escaped.strip_prefix(' ') {
        Some(rest) => (r"\ ", rest),
        None => (if escaped.starts_with('"') { "\\" } else { "" }, escaped.as_str()),
    };
    let (middle, end) = rest.strip_suffix(' ').map_or((rest, ""), |middle| (middle, r"\ "));
    [start, middle, end].concat()
}

/// One `key=value`, without its line end.
pub fn line(key: &str, value: &str) -> String {
    [&escape(key, true), "=", &escape(value, false)].concat()
}

/// A string, number or boolean as the text of a setting.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(json::inline(value)),
        _ => None,
    }
}

pub struct Properties;

impl Dialect for Properties {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (text, site) = (step.node().body(), step.node().site());
        let splice = match step {
            Step::Add(map, key, value) => {
                let line = line(key, &scalar(value)?);
                match nearest_key(map, key) {
                    Some(near) => {
                        Splice::new(Span::at(near.site().entry.end as usize), [line_end(text), &line].concat())
                    }
                    None => Splice::new(Span::at(0), line + line_end(text)),
                }
            }
            _ if site.key.is_empty() => return None,
            Step::Set(_, value) => Splice::new(site.value, escape(&scalar(value)?, false)),
            Step::Remove(_) => Splice::new(whole_lines(text, site.entry).unwrap_or(site.entry), ""),
            Step::Rename(_, key) => Splice::new(site.key, escape(key, true)),
            Step::Insert(..) | Step::Move(..) => return None,
        };
        Some(vec![splice])
    }
}

/// The last entry among those that share the most dotted parts with `key`: a new key reads best after it.
pub fn nearest_key<'a>(map: crate::tape::Node<'a>, key: &str) -> Option<crate::tape::Node<'a>> {
    let (mut nearest, mut most) = (None, 0);
    for entry in map.children() {
        let shared = entry.key().parts(".").zip(key.parts(".")).take_while(|(a, b)| a == b).count();
        if shared >= most {
            (nearest, most) = (Some(entry), shared);
        }
    }
    nearest
}
