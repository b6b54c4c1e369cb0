use crate::report::Value;
use crate::report::wording::Numeral;
use crate::syntax::separated;
use crate::tape::splice::rotate;
use crate::tape::{Dialect, Node, Splice, Step};

/// Narrow enough for the page's text column.
const WIDEST_LINE: usize = 32;

pub struct Json;

impl Dialect for Json {
    fn splices(&self, step: Step) -> Option<Vec<Splice>> {
        let (text, site) = (step.node().body(), step.node().site());
        let append = |container: Node, entry: &str| {
            separated::append(text, site.value, container.last_child().map(|last| last.site().entry), entry)
        };
        if site.value.is_empty() {
            return None;
        }
        Some(match step {
            Step::Set(_, value) => vec![Splice::new(site.value, inline(value))],
            Step::Add(map, key, value) => append(map, &format!("{}: {}", quote(key), inline(value))),
            Step::Insert(list, index, value) => match list.item(index) {
                Some(next) => separated::insert_before(text, next.site().entry, &inline(value)),
                None => append(list, &inline(value)),
            },
            Step::Remove(node) => separated::remove(text, node.parent().map(|_| site.entry)?)?,
            Step::Rename(_, key) if !site.key.is_empty() => vec![Splice::new(site.key, quote(key))],
            Step::Rename(..) => return None,
            Step::Move(item, to) => rotate(item, to)?,
        })
    }
}

/// A string in double quotes. Python and YAML read it the same way.
pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}') => {
                out.push_str(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => out.push(character),
        }
    }
    out.push('"');
    out
}

/// A value on one line.
pub fn inline(value: &Value) -> String {
    write(value, None)
}

/// A value with each long list or map spread over indented lines.
pub fn pretty(value: &Value) -> String {
    write(value, Some("\n")) + "\n"
}

/// `margin` is the line end and indentation of the line that the value starts on, if lines may be broken.
fn write(value: &Value, margin: Option<&str>) -> String {
    let inner = margin.map(|margin| format!("{margin}  "));
    let mut entries = Vec::new();
    let (open, close) = match value {
        Value::Null => return "null".into(),
        Value::Bool(value) => return value.to_string(),
        Value::Number(number) => return Numeral(*number).to_string(),
        Value::String(text) => return quote(text),
        Value::List(items) => {
            entries.extend(items.iter().map(|item| write(item, inner.as_deref())));
            ("[", "]")
        }
        Value::Map(map) => {
            entries
                .extend(map.iter().map(|(key, value)| format!("{}: {}", quote(key), write(value, inner.as_deref()))));
            ("{", "}")
        }
    };
    let width: usize = entries.iter().map(|entry| entry.len() + 2).sum();
    match margin.zip(inner) {
        Some((margin, inner)) if !entries.is_empty() && width + inner.len() > WIDEST_LINE => {
            format!("{open}{inner}{}{margin}{close}", entries.join(&format!(",{inner}")))
        }
        _ => format!("{open}{}{close}", entries.join(", ")),
    }
}
