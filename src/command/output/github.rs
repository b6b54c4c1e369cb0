//! Workflow commands, which GitHub shows as annotations.

use super::terminal::inert;
use super::{Located, Results, Shown, summary};
use crate::report::Severity;

pub fn lines(results: &Results) -> Vec<String> {
    let (mut lines, mut shown) = (Vec::new(), Shown::default());
    for file in results.files {
        for report in file.requests.iter().map(|request| &request.report) {
            for Located { problem, name, .. } in shown.take(&report.verdict, file, results.sources) {
                let properties = [
                    ("file", Some(name)),
                    ("line", problem.range.map(|range| range.line.to_string())),
                    ("col", problem.range.map(|range| range.column.to_string())),
                    ("title", Some(problem.rule.to_owned())),
                ];
                let level = if problem.severity == Severity::Error { "error" } else { "warning" };
                lines.push(annotation(level, &properties, &format!("{}\n{}", problem.message, problem.help)));
            }
            if !report.verdict.skipped.is_empty() {
                let properties = [
                    ("file", Some(file.file.name.clone())),
                    ("line", report.range.map(|range| range.line.to_string())),
                    ("title", report.kind.map(str::to_owned)),
                ];
                lines.push(annotation("notice", &properties, &summary(&report.verdict)));
            }
        }
    }
    lines
}

fn annotation(level: &str, properties: &[(&str, Option<String>)], message: &str) -> String {
    let properties = properties.iter().filter_map(|(key, value)| {
        Some(format!("{key}={}", escaped(value.as_ref()?).replace(':', "%3A").replace(',', "%2C")))
    });
    format!("::{level} {}::{}", properties.collect::<Vec<_>>().join(","), escaped(message))
}

fn escaped(text: &str) -> String {
    inert(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}
