//! Checks Ray and YARN resource requests before they are submitted: the cluster's own verdict, every problem at once,
//! a fix for each, and the order in which the requests sort.
//!
//! ```
//! use willitfit::yarn::{ReservationRequest, Resource};
//!
//! let stage = ReservationRequest::new(Resource::new(1024, 1), 10).with_concurrency(3);
//! let report = willitfit::check(&stage, &Default::default());
//! assert_eq!(report.verdict.problems[0].message, "10 containers do not divide into gangs of 3.");
//! ```
//!
//! [`check_all`] takes any text, and tells its kind. Records that have an order upstream implement [`Ord`] as it does
//! there, and [`Ordered::hash_code`] is Java's `hashCode`.
//!
//! ```
//! use willitfit::{Ordered, Status, yarn::Resource};
//!
//! let report = willitfit::check::<Resource>(r#"{"memory": 1024, "vCores": 1}"#, &Default::default());
//! assert_eq!(report.verdict.status, Status::Valid);
//! assert_eq!(report.value.map(|resource| resource.hash_code()), Some(50338));
//! ```

#![cfg_attr(not(feature = "readers"), allow(dead_code, reason = "the core is the same code, with less of it called"))]

mod check;
#[cfg(feature = "readers")]
#[doc(hidden)]
pub mod command;
mod engine;
#[cfg(feature = "python")]
mod python;
pub mod ray;
mod report;
mod syntax;
mod tape;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod wasm;
pub mod yarn;

pub use check::{Format, Kind, NoContext, Ordered, Record, TextOr, print};
pub use engine::api::{Input, ListInput, check, check_list, suggest};
#[cfg(feature = "schema")]
pub use engine::describe::describe;
pub use engine::editing::{EditError, edit, edit_queues};
pub use engine::finding::find;
pub use engine::fixing::{AppliedFix, Fixed, fix};
pub use engine::identity::{Identity, identify};
pub use engine::inspector::check_all;
pub use engine::kinds::{kind, kinds, rules};
pub use engine::text_report::{RequestReport, TextReport};
pub use report::{
    Action, Edit, Effect, Example, Fix, Found, ListReport, Problem, Range, Report, Rule, Segment, Severity, Sorted,
    Status, Value, Verdict, Within,
};
