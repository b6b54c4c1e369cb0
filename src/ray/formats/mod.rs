//! Ray requests and nodes as people paste them.

use crate::check::Part;
use crate::report::Rule;

pub(super) const PART: Part = Part::EMPTY;

pub(super) const RULES: &[Rule] = &[];
