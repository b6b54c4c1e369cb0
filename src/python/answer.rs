//! What a check hands to Python.

use super::checking::{UNNAMED, as_file};
use super::values::Refusal;
use crate::command::{self, CheckedFile, CheckedRequest, GivenContext};
use crate::engine::text_report::RequestReport;
use crate::report::{Fix, Status, Value};
use pyo3::prelude::*;
use pythonize::pythonize;
use serde::Serialize;

/// The worst status, the entry of each request, and the command's text.
pub type Answer<'py> = Bound<'py, PyAny>;

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    report: &'a RequestReport,
    suggestions: &'a [Fix],
}

/// Runs a check. An argument that is past a limit gets a report that says so, as it does in every other language.
pub fn answer<'py>(
    py: Python<'py>,
    status_of_none: Status,
    check: impl FnOnce() -> Result<(Vec<CheckedFile>, GivenContext), Refusal>,
) -> PyResult<Answer<'py>> {
    let (files, given) = match check() {
        Ok(checked) => checked,
        Err(Refusal::Raised(error)) => return Err(error),
        Err(Refusal::Past(limit)) => {
            let report = RequestReport::unreadable(vec![limit.problem()]);
            let file = as_file(UNNAMED, &Value::Null, CheckedRequest { report, suggestions: Vec::new() });
            (vec![file], GivenContext::default())
        }
    };
    let requests = files.iter().flat_map(|file| &file.requests);
    let entries: Vec<_> = requests.map(|it| Entry { report: &it.report, suggestions: &it.suggestions }).collect();
    let status = files.iter().filter_map(CheckedFile::status).min().unwrap_or(status_of_none);
    Ok(pythonize(py, &(status, entries, command::as_text(&files, &given).trim_end()))?)
}
