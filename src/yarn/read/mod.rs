//! Reads the REST API's reservations into our own records.

mod dialect;
pub(super) mod hadoop_keys;
mod record;
mod rest;

pub(super) use rest::{KIND, read_reservation};

use super::reservation::MISREAD;
use crate::check::{ContextText, Part};
use crate::report::Rule;

pub(super) const SETTINGS: ContextText = ContextText::new("settings", hadoop_keys::read_settings);
pub(super) const PREVIOUS: ContextText = ContextText::new("previous", hadoop_keys::read_settings);
pub(super) const EXISTING: ContextText = ContextText::new("existing", rest::read_existing);

pub(super) const PART: Part = Part { context_texts: &[EXISTING], ..Part::finding(rest::find) };

pub(super) const RULES: &[Rule] = &[rest::ENVELOPE, MISREAD, record::IGNORED];
