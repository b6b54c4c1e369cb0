//! Checks a value or a text as the command checks a file.

use crate::check::{Context, Kind};
use crate::command::{CheckedFile, CheckedRequest, GivenContext};
use crate::engine::inspector::Inspector;
use crate::engine::request::context_tape;
use crate::engine::source::Source;
use crate::engine::text_report::RequestReport;
use crate::report::{Report, Value};

/// What a text or a value is called in a report, where a file has its path.
pub const UNNAMED: &str = "<input>";

pub fn check_record(kind: &'static Kind, input: &Value, context: &[(String, Value)]) -> CheckedRequest {
    let context = Value::Map(context.to_vec());
    let Report { verdict, value, outcome } = kind.check(input, &context);
    let report = RequestReport { value, outcome, ..RequestReport::new(Some(kind.name), verdict) };
    CheckedRequest::new(report, |_| kind.suggest(input, &context))
}

pub fn check_text(text: &str, given: &GivenContext) -> CheckedFile {
    let tape = context_tape(&Value::Map(given.entries.clone()));
    let (context, source) = (Context::new(tape.context()), Source::for_all_requests(text));
    let inspector = Inspector::new(&context);
    let reports = inspector.check_all(&source).reports;
    CheckedFile::of_reports(UNNAMED, text, CheckedRequest::all_of(inspector, &source, reports))
}

pub fn as_file(name: &str, input: &Value, request: CheckedRequest) -> CheckedFile {
    let text = if let Value::String(text) = input { text } else { "" };
    CheckedFile::of_reports(name, text, vec![request])
}
