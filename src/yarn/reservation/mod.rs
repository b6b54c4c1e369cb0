//! Reservations and their admission.

mod examples;
mod existing;
mod manager;
mod misreading;
mod outcome;
mod planner;
mod queue;
mod refusals;
mod stages;
mod submission;
mod suggest;
mod system;
mod timing;
mod units;

pub(super) use examples::rest_body;
pub(super) use misreading::MISREAD;
pub use outcome::{Admission, ReservationContext, ReservationOutcome, Shortage, Span};
pub(super) use submission::Submission;
pub(super) use system::ReservationSystem;

use crate::report::Rule;

pub(super) const RULES: &[Rule] = &[
    timing::PAST,
    timing::WINDOW,
    timing::RECURRENCE,
    stages::NO_STAGES,
    stages::DURATION,
    stages::CONTAINER,
    stages::TWINS,
    units::WRONG_UNIT,
    manager::DISABLED,
    queue::QUEUE,
    refusals::NO_ROOM,
    refusals::GAP,
    refusals::AVERAGE,
    refusals::CUT,
    refusals::UNPLANNED,
    existing::LEFT_OUT,
];
