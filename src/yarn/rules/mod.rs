//! The rules on resources and stages, wherever they are written.

pub mod reservation_request;
mod resource;

use crate::report::Rule;

pub const RULES: &[Rule] =
    &[resource::NEGATIVE, reservation_request::COUNT, reservation_request::GANGS, reservation_request::NO_DURATION];
