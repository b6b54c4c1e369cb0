//! Ray 2.61: bundles, placement groups and call options, and the nodes that they are placed on.

mod model;
mod placement;
mod placing;
mod print;
mod read;
mod rules;

pub use model::bundle::Bundle;
pub use model::call::{CallBuilder, CallOptions, CallOutcome};
pub use model::context::{Api, ApiContext, CallContext, GroupContext, Neighbour, Target};
pub use model::group::{BuildError, GroupBuilder, PlacementGroupCreationOptions};
pub use model::labels::Labels;
pub use model::nodes::{Known, NodeGroup};
pub use model::strategy::Strategy;
pub use placement::{GroupOutcome, Growth, Held, NodeUse, Placement};

#[cfg(target_arch = "wasm32")]
pub(crate) use read::ends_crowd;

use crate::check::{ContextText, Kind, Part};
use crate::report::Rule;

const NODES: ContextText = ContextText { key: "nodes", read: read::read_nodes };

const RECORDS: Part = Part {
    kinds: &[Kind::of::<PlacementGroupCreationOptions>(), Kind::of::<CallOptions>(), Kind::ordered::<Bundle>()],
    context_texts: &[NODES],
    ..Part::EMPTY
};

pub(crate) const PARTS: &[Part] = &[RECORDS, read::PART];

pub(crate) const RULES: &[&[Rule]] = &[
    &[
        rules::bundle::BUNDLE_QUANTITY,
        rules::bundle::BEYOND_ANY_NODE,
        rules::bundle::EMPTY_BUNDLE,
        rules::bundle::DEVICE_FRACTION,
        rules::bundle::RESERVED_NAME,
        rules::bundle::PRECISION,
        rules::bundle::OBJECT_STORE_MEMORY,
        rules::entries::REPEATED_RESOURCE,
        rules::names::MISSPELT_RESOURCE,
        rules::names::NODE_ADDRESS,
        rules::group::NO_BUNDLES,
        rules::group::STRATEGY,
        rules::group::TOPOLOGY,
        rules::group::SELECTOR_LIST,
        rules::group_kind::NAME_IN_USE,
        model::labels::LABEL_SYNTAX,
        model::context::OTHER_API,
        rules::call_quantities::CALL_QUANTITY,
        rules::call_quantities::BUILT_IN_AS_CUSTOM,
        rules::call::CALL_OPTION,
        rules::call_fit::BUNDLE_INDEX,
        rules::call_fit::CALL_EXCEEDS_BUNDLE,
        rules::call_fit::SELECTOR_IN_GROUP,
        model::nodes::NODE_QUANTITY,
    ],
    placement::rules::RULES,
    read::RULES,
];
