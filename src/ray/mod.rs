//! Ray 2.61: placement groups and call options.

mod formats;

use crate::check::Part;
use crate::report::Rule;

pub(crate) const PARTS: &[Part] = &[formats::PART];

pub(crate) const RULES: &[&[Rule]] = &[formats::RULES];
