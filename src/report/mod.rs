//! The types that a check hands back: reports, problems, fixes, edits and rules.

mod edit;
mod problem;
mod problems;
mod rule;
pub mod spelling;
mod status;
mod value;
pub mod wording;

pub use edit::{Action, Edit, Fix, Segment, Within};
pub use problem::{Effect, Problem, Range, Severity};
pub use problems::{MOST_PROBLEMS, Problems};
pub use rule::{Example, Rule};
pub use status::Status;
pub use value::Value;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use std::borrow::Cow;

/// Text that is most often a constant.
pub type Words = Cow<'static, str>;

/// What is wrong with an input, and what could not be judged.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Verdict {
    pub status: Status,
    /// True when no problem is an error.
    pub ok: bool,
    pub problems: Vec<Problem>,
    /// The context keys that would decide more, had they been given.
    pub skipped: Vec<&'static str>,
}

/// The result of checking one record.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report<V, O> {
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The record with its defaults filled in, if it could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<V>,
    /// What the real system would compute from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<O>,
}

/// The result of checking a list of records.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ListReport {
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(flatten)]
    pub sorted: Sorted,
}

/// A stable order, with the field that separates each pair of neighbours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sorted {
    /// Indexes into the list. Unreadable items come last.
    pub order: Vec<u32>,
    /// For each pair of neighbours, an index into `fields`, or `TIE`.
    pub(crate) deciders: Vec<u32>,
    pub(crate) fields: Vec<String>,
}

impl Sorted {
    pub(crate) const TIE: u32 = u32::MAX;

    /// The field that separates each pair of neighbours, or `None` for a tie.
    pub fn decided_by(&self) -> impl Iterator<Item = Option<&str>> {
        self.deciders.iter().map(|&field| self.fields.get(field as usize).map(String::as_str))
    }
}

impl Serialize for Sorted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Sorted", 2)?;
        fields.serialize_field("order", &self.order)?;
        fields.serialize_field("decidedBy", &self.decided_by().collect::<Vec<_>>())?;
        fields.end()
    }
}

/// A request that a text holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Found {
    pub kind: &'static str,
    pub range: Range,
    /// True when it is a list of records of that kind, for `checkList`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub list: bool,
}
