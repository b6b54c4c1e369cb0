use crate::report::Value;
use crate::syntax::json;
use crate::tape::splice::whole_lines;
use crate::tape::{Dialect, Splice, Step};

/// One `key=value`, without its line end.
pub fn line(key: &str, value: &str) -> String {
    format!("{}={}", escape_key(key), escape_value(value))
}

/// A string, number or boolean as the text of a setting.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(json::inline(value)),
        _ => None,
    }
}

fn escape_key(key: &str) -> String {
    escape(key, |_, character| matches!(character, '=' | ':' | '#' | '!' | ' '))
}

/// A space at either end would be trimmed, and so would quotes. After a blank, a sign would pass for the separator.
fn escape_value(value: &str) -> String {
    escape(value, |at, character| match character {
        ' ' => at == 0 || at + 1 == value.len(),
        '"' | '=' | ':' => at == 0,
        _ => false,
    })
}

fn escape(text: &str, needs_backslash: impl Fn(usize, char) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            _ if character.is_control() => out += &format!("\\u{:04x}", u32::from(character)),
            _ if needs_backslash(at, character) => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}

/// Changes the lines that are there. Where a new one goes is for the format to say.
pub struct Properties;

impl Dialect for Properties {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (text, site) = (step.node().body(), step.node().site());
        let splice = match step {
            _ if site.key.is_empty() => return None,
            Step::Set(_, value) => Splice::new(site.value, escape_value(&scalar(value)?)),
            Step::Remove(_) => Splice::new(whole_lines(text, site.entry).unwrap_or(site.entry), ""),
            Step::Rename(_, key) => Splice::new(site.key, escape_key(key)),
            Step::Add(..) | Step::Insert(..) | Step::Move(..) => return None,
        };
        Some(vec![splice])
    }
}
