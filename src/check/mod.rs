//! What every kind is checked with: the collector of problems, the readers of fields, and the order of records.

mod change;
mod checker;
mod context;
mod fields;
mod kind;
mod order;
mod radix;
mod readers;
mod record;
mod scalars;
mod sort;
mod units;

pub use change::Change;
pub use checker::{Checker, Mode};
pub use context::{Context, ContextText, Opened};
pub use fields::{Shape, present};
pub use kind::{Kind, Located, Part, print};
pub(crate) use order::order_by_fields;
pub use order::{Ordered, first_difference, stable_hash};
pub use readers::{HAS_READERS, if_built_in};
pub use record::{Checked, Format, NoContext, Record, TextOr};
pub use sort::{Sorter, sort};
pub use units::Unit;

use crate::report::Rule;

pub const RULES: &[Rule] = &[
    scalars::TYPE,
    scalars::CHOICE,
    scalars::RUN_TIME_VALUE,
    fields::MISSING,
    fields::UNKNOWN_KEY,
    checker::UNKNOWN_CONTEXT,
];
