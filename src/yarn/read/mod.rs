//! Reservations as the REST API and Java write them.

mod dialect;
mod misreading;
mod record;
mod rest;
mod schema;

pub(super) use misreading::{is_misread, report_misreadings, trace_to_misreading};
pub(super) use rest::{Listed, read_reservation};

use crate::check::{ContextText, Part};
use crate::report::Rule;

pub(super) const EXISTING: ContextText = ContextText { key: "existing", read: rest::read_existing };

pub(super) const PART: Part = Part { context_texts: &[EXISTING], find: rest::find, ..Part::EMPTY };

pub(super) const RULES: &[Rule] = &[rest::ENVELOPE, misreading::MISREAD, record::IGNORED];

/// A REST body with this capability, for a rule's example.
macro_rules! body {
    ($capability:literal) => {
        $crate::report::Example::of(
            "reservation",
            concat!(
                r#"{"reservation-submission-context": {"queue": "etl", "reservation-id": "reservation_1_1",
 "reservation-definition": {"arrival": 2840140800000, "deadline": 2840144400000,
  "reservation-requests": {"reservation-request-interpreter": 1, "reservation-request": [
   {"capability": {"#,
                $capability,
                r#"}, "num-containers": 4, "min-concurrency": 2, "duration": 60000}]}}}}"#
            ),
        )
    };
}
use body;
