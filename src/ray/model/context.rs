//! What a check of a Ray request can be given besides the request.

use super::bundle::Bundle;
use super::call::Target;
use super::group::PlacementGroupCreationOptions;
use super::nodes::NodeGroup;
use crate::check::TextOr;
use serde::Serialize;

/// Whose rules apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Api {
    #[default]
    Java,
    Python,
}

/// The context of a bundle.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ApiContext {
    /// Java, unless the input is Python or YAML text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<Api>,
}

/// The context of a placement group.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GroupContext {
    /// Java, unless the input is Python or YAML text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<Api>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<TextOr<Vec<NodeGroup>>>,
    /// How many of the group run at once. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<u32>,
    /// Other groups that run at the same time, and are placed first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alongside: Option<Vec<Neighbour>>,
    /// What an actor that goes in bundle 0 needs, as a Ray Serve replica does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<Bundle>,
}

/// A group that runs beside the one being checked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Neighbour {
    #[serde(flatten)]
    pub group: PlacementGroupCreationOptions,
    /// The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copies: Option<u32>,
}

/// The context of a call.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CallContext {
    /// Java, unless the input is Python or YAML text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api: Option<Api>,
    /// A task, unless the input shows an actor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<TextOr<Vec<NodeGroup>>>,
}
