//! What `check_all` gives.

use crate::engine::kinds::is_job;
use crate::report::{Problem, Range, Status, Value, Verdict};
use serde::Serialize;

/// The result of checking all that a text holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TextReport {
    /// The worst of the reports', or `unknown` if the text holds nothing to check.
    pub status: Status,
    /// The requests in the order of the text, and then its jobs.
    pub reports: Vec<RequestReport>,
}

impl TextReport {
    pub(crate) fn new(reports: Vec<RequestReport>) -> Self {
        Self { status: reports.iter().map(|report| report.verdict.status).min().unwrap_or(Status::Unknown), reports }
    }
}

/// The report on one request, list or job of a text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RequestReport {
    /// Absent when the text is too broken to tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'static str>,
    /// The `index` in a context that picks it from the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// True when it judges together the requests up to this one, which are too many to judge each beside the others.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub together: bool,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// How many of its problems were silenced, and so are not listed.
    #[serde(skip_serializing_if = "is_zero")]
    pub silenced: usize,
    /// The record with its defaults filled in, if it could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// What the real system would compute from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Value>,
    /// For a list, its indexes in stable order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Vec<u32>>,
    /// For a list, the field that separates each pair of neighbours, or nothing for a tie.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<Vec<Option<String>>>,
}

impl RequestReport {
    pub(crate) fn new(kind: Option<&'static str>, verdict: Verdict) -> Self {
        let (index, range, value, outcome, order, decided_by) = Default::default();
        Self { kind, index, range, together: false, verdict, silenced: 0, value, outcome, order, decided_by }
    }

    /// For a text that is too broken to tell its kind.
    pub(crate) fn unreadable(problems: Vec<Problem>) -> Self {
        Self::new(None, Verdict { status: Status::Fails, ok: false, problems, skipped: Vec::new() })
    }

    /// True for a whole program: a `ray-job` or an `application`.
    pub fn is_job(&self) -> bool {
        self.kind.is_some_and(is_job)
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
