//! Container sizings: what is asked for, and what is granted.

mod admission;
mod allocator;
mod capacity;
mod context;
mod maximum;
mod outcome;
mod room;
mod rules;
mod users;

pub(super) use admission::{QueueRefusal, admit, may_be_moved};
pub(super) use allocator::Allocator;
pub(super) use capacity::{Bottleneck, Count, LOOKS_AT_ALL_NODES, NodePool, QueueLimits, first_where, plus};
pub(super) use maximum::{Bound, MaximumAllocation, capping_nodes};
pub use outcome::{OrdinaryRequest, SentAs, SizeChange, SizeChangeReason, SizingContext, SizingOutcome};
pub(super) use rules::check;
pub(super) use users::RestrictedUser;

use super::setup::UNDECLARED_TYPE;
use crate::report::Rule;

pub(super) const RULES: &[Rule] = &[
    rules::COUNT,
    rules::CHANGED,
    rules::QUEUE_MAXIMUM,
    rules::TOO_LARGE,
    UNDECLARED_TYPE,
    context::REFUSED,
    room::NO_ROOM,
];
