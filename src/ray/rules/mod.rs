//! What Ray demands of a request, each rule beside its check.

mod api;
mod bundle;
mod call;
pub mod call_fit;
mod call_quantities;
pub mod entries;
pub mod group;
pub mod labels;
mod names;
pub mod nodes;

pub use bundle::DEVICE_FRACTION;
pub use call::ReadCall;

use super::model::context::Api;
use super::model::nodes::NodeGroup;
use crate::check::Checker;
use crate::report::{Effect, Problem, Rule};
use crate::tape::Node;

pub const RULES: &[Rule] = &[
    bundle::BUNDLE_QUANTITY,
    bundle::BEYOND_ANY_NODE,
    bundle::EMPTY_BUNDLE,
    bundle::DEVICE_FRACTION,
    bundle::RESERVED_NAME,
    bundle::PRECISION,
    bundle::OBJECT_STORE_MEMORY,
    entries::REPEATED_RESOURCE,
    names::MISSPELT_RESOURCE,
    names::NODE_ADDRESS,
    group::NO_BUNDLES,
    group::STRATEGY,
    group::TOPOLOGY,
    group::SELECTOR_LIST,
    group::NAME_IN_USE,
    labels::LABEL_SYNTAX,
    api::OTHER_API,
    call_quantities::CALL_QUANTITY,
    call_quantities::BUILT_IN_AS_CUSTOM,
    call::CALL_OPTION,
    call_fit::BUNDLE_INDEX,
    call_fit::CALL_EXCEEDS_BUNDLE,
    call_fit::SELECTOR_IN_GROUP,
    nodes::NODE_QUANTITY,
];

/// Reads requests under one API, and keeps track of what its problems leave to be judged.
pub struct Reader<'a> {
    pub api: Api,
    pub nodes: Option<&'a [NodeGroup]>,
    /// Made when it is first needed.
    node_names: Option<names::NodeNames<'a>>,
    /// Whether Ray would never get as far as placing the request.
    pub refused: bool,
    /// The bundles, by index, that are already said to wait for ever.
    pub hung: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(api: Api, nodes: Option<&'a [NodeGroup]>) -> Self {
        Self { api, nodes, node_names: None, refused: false, hung: Vec::new() }
    }

    /// For reading without judging: Python's API has every option, and lets most through.
    pub fn lenient() -> Self {
        Self::new(Api::Python, None)
    }

    fn report(&mut self, node: Node, problem: Problem, cx: &mut Checker) {
        self.refused |= matches!(problem.effect, Effect::Rejects | Effect::Crashes);
        cx.report(node, problem);
    }
}
