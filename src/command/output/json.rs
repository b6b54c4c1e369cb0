//! One JSON list, with an entry for each request and job.

use super::terminal::acts_on_terminal;
use crate::command::checking::CheckedFile;
use crate::engine::text_report::RequestReport;
use crate::report::{Fix, Value};
use crate::syntax::json;
use crate::tape::Emit;
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Serialize)]
struct Entry<'a> {
    file: &'a str,
    #[serde(flatten)]
    report: &'a RequestReport,
    suggestions: &'a [Fix],
    /// The titles of the fixes that were applied.
    applied: Vec<&'a str>,
}

pub fn document(files: &[CheckedFile]) -> String {
    let mut list = files.iter().flat_map(entries).collect::<Vec<_>>().to_value();
    make_finite(&mut list);
    let mut text = String::new();
    for character in json::pretty(&list).chars() {
        // Any other such character is within a string.
        if character != '\n' && acts_on_terminal(character) {
            text += &format!("\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

fn entries(file: &CheckedFile) -> Vec<Entry<'_>> {
    let mut applied: FxHashMap<_, Vec<&str>> = FxHashMap::default();
    for fix in &file.applied {
        // A text that was too broken to tell its kind has one request once it is mended.
        applied.entry(fix.index.unwrap_or(0)).or_default().push(&fix.title);
    }
    let entries = file.requests.iter().map(|request| Entry {
        file: &file.file.name,
        report: &request.report,
        suggestions: &request.suggestions,
        applied: applied.remove(&request.report.index.unwrap_or(0)).unwrap_or_default(),
    });
    entries.collect()
}

/// Strict JSON has no NaN or infinity.
fn make_finite(value: &mut Value) {
    match value {
        Value::Number(number) if !number.is_finite() => *value = Value::Null,
        Value::List(items) => items.iter_mut().for_each(make_finite),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| make_finite(value)),
        _ => {}
    }
}
