//! Ray 2.61: bundles, placement groups and call options, and the nodes that they are placed on.

mod job;
mod kinds;
mod model;
mod placement;
mod placing;
mod print;
mod read;
mod rules;

pub use job::{
    HolderCount, HolderKind, InputKind, Job, JobContext, JobHolder, JobInput, JobOutcome, Stuck, Uncounted, Written,
};
pub use model::bundle::Bundle;
pub use model::call::{CallOptions, CallOutcome, NumReturns, Target};
pub use model::context::{Api, ApiContext, CallContext, GroupContext, Neighbour};
pub use model::group::PlacementGroupCreationOptions;
pub use model::labels::Labels;
pub use model::nodes::{Known, NodeGroup};
pub use model::strategy::Strategy;
pub use placement::{GroupOutcome, Growth, Held, NodeUse, Placement};

pub(crate) use read::{is_last_of_many, may_have_request};
#[cfg(feature = "python")]
pub(crate) use {kinds::PENDING_DEMAND, placement::rules::PLACEMENT_UNDECIDED};

use crate::check::{Kind, Part};
use crate::report::Rule;
use read::NODES;

const RECORDS: Part = Part {
    kinds: &[Kind::of::<PlacementGroupCreationOptions>(), Kind::of::<CallOptions>(), Kind::ordered::<Bundle>()],
    context_texts: &[NODES],
    ..Part::EMPTY
};

pub(crate) const PARTS: &[Part] = &[RECORDS, read::PART, job::PART];

pub(crate) const RULES: &[&[Rule]] = &[rules::RULES, placement::rules::RULES, read::RULES, kinds::RULES, job::RULES];
