//! Ray 2.61: bundles, placement groups and call options, and the nodes that they are placed on.

mod bundle;
mod bundle_check;
mod call;
mod call_check;
mod call_fit;
mod call_quantities;
mod context;
mod entries;
mod formats;
mod group;
mod group_check;
mod group_kind;
mod labels;
mod names;
mod nodes;
mod placement;
mod placing;
mod quantity;
mod strategy;
mod words;

pub use bundle::Bundle;
pub use call::{CallBuilder, CallOptions, CallOutcome};
pub use context::{Api, ApiContext, CallContext, GroupContext, Neighbour, Target};
pub use group::{BuildError, GroupBuilder, PlacementGroupCreationOptions};
pub use labels::Labels;
pub use nodes::{Known, NodeGroup};
pub use placement::{GroupOutcome, Growth, Held, NodeUse, Placement};
pub use strategy::Strategy;

#[cfg(target_arch = "wasm32")]
pub(crate) use formats::ends_crowd;

use crate::check::{ContextText, Kind, Part};
use crate::report::Rule;

const NODES: ContextText = ContextText { key: "nodes", read: formats::read_nodes };

const RECORDS: Part = Part {
    kinds: &[Kind::of::<PlacementGroupCreationOptions>(), Kind::of::<CallOptions>(), Kind::ordered::<Bundle>()],
    context_texts: &[NODES],
    ..Part::EMPTY
};

pub(crate) const PARTS: &[Part] = &[RECORDS, formats::PART];

pub(crate) const RULES: &[&[Rule]] = &[
    &[
        bundle_check::BUNDLE_QUANTITY,
        bundle_check::BEYOND_ANY_NODE,
        bundle_check::EMPTY_BUNDLE,
        bundle_check::DEVICE_FRACTION,
        bundle_check::RESERVED_NAME,
        bundle_check::PRECISION,
        bundle_check::OBJECT_STORE_MEMORY,
        entries::REPEATED_RESOURCE,
        names::MISSPELT_RESOURCE,
        names::NODE_ADDRESS,
        group_check::NO_BUNDLES,
        group_check::STRATEGY,
        group_check::TOPOLOGY,
        group_check::SELECTOR_LIST,
        group_kind::NAME_IN_USE,
        labels::LABEL_SYNTAX,
        context::OTHER_API,
        call_quantities::CALL_QUANTITY,
        call_quantities::BUILT_IN_AS_CUSTOM,
        call_check::CALL_OPTION,
        call_fit::BUNDLE_INDEX,
        call_fit::CALL_EXCEEDS_BUNDLE,
        call_fit::SELECTOR_IN_GROUP,
        nodes::NODE_QUANTITY,
    ],
    placement::rules::RULES,
    formats::RULES,
];
