//! Reads the REST API's reservations into our own records.

mod dialect;
mod record;
mod rest;

pub(super) use rest::{KIND, read_reservation};

use super::reservation::MISREAD;
use crate::check::{ContextText, Part};
use crate::report::Rule;

pub(super) const EXISTING: ContextText = ContextText { key: "existing", read: rest::read_existing };

pub(super) const PART: Part = Part { context_texts: &[EXISTING], find: rest::find, ..Part::EMPTY };

pub(super) const RULES: &[Rule] = &[rest::ENVELOPE, MISREAD, record::IGNORED];
