//! Writes values as Python.

use crate::report::Value;
use crate::report::wording::Numeral;
use crate::syntax::json::quote;

/// A value on one line, with each run of equal items as `[x] * n`.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::String(text) => quote(text),
        Value::Number(number) if number.is_finite() => Numeral(*number).to_string(),
        Value::Number(number) => format!("float(\"{}\")", Numeral(*number)),
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", quote(key), literal(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(", "))
        }
        Value::List(items) if items.is_empty() => "[]".into(),
        Value::List(items) => {
            let runs = Vec::from_iter(items.chunk_by(|a, b| a == b));
            Vec::from_iter(runs.chunk_by(|a, b| a.len() == 1 && b.len() == 1).map(term)).join(" + ")
        }
    }
}

/// One run of equal items, or several items that each stand alone.
fn term(runs: &[&[Value]]) -> String {
    let items = Vec::from_iter(runs.iter().filter_map(|run| run.first()).map(literal)).join(", ");
    match runs {
        [run] if run.len() > 1 => format!("[{items}] * {}", run.len()),
        _ => format!("[{items}]"),
    }
}
