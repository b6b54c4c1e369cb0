//! Hadoop YARN 3.5: resources, reservations, sizings and queue layouts.

mod model;
mod print;
mod queues;
mod read;
mod reservation;
mod rest_text;
mod settings;
mod sizing;
mod wording;

pub use queues::*;
pub use reservation::*;
pub use reservation_request::ReservationRequest;
pub use resource::Resource;
pub use settings::*;
pub use sizing::*;

use crate::check::{Kind, Part};
use crate::report::Rule;
use model::{reservation_request, resource};

const RECORDS: Part =
    Part { kinds: &[Kind::ordered::<ReservationRequest>(), Kind::ordered::<Resource>()], ..Part::EMPTY };

pub(crate) const PARTS: &[Part] = &[reservation::PART, sizing::PART, read::PART, queues::PART, settings::PART, RECORDS];

pub(crate) const RULES: &[&[Rule]] = &[
    &[resource::NEGATIVE, reservation_request::COUNT, reservation_request::GANGS, reservation_request::NO_DURATION],
    reservation::RULES,
    sizing::RULES,
    read::RULES,
    settings::RULES,
    queues::RULES,
];
