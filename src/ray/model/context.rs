//! What a check of a Ray request can be given besides the request.

use crate::check::{Checker, TextOr};
use crate::ray::{Bundle, NodeGroup, PlacementGroupCreationOptions};
use crate::report::{Effect, Example, Problem, Rule};
use crate::tape::Node;
use serde::Serialize;

pub(in crate::ray) const OTHER_API: Rule = Rule {
    id: "ray/other-api",
    summary: "An option does not exist for this API, or for this sort of call.",
    explanation: "Label selectors, topologies and a group's lifetime are Python's alone. Tasks and actors each have \
        options that the other refuses.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and ray_option_utils.py",
    bad: Example::of("placement-group", r#"{"bundles": [{"CPU": 1}], "strategy": "PACK", "lifetime": "detached"}"#),
    good: python("placement-group", r#"{"bundles": [{"CPU": 1}], "lifetime": "detached"}"#),
};

pub(in crate::ray) const fn python(kind: &'static str, input: &'static str) -> Example {
    Example::of(kind, input).given(r#"{"api": "python"}"#)
}

/// The problem with an option that `whom` does not have.
pub(in crate::ray) fn not_an_option(node: Node, whom: &str, help: &'static str) -> Problem {
    let (key, fix) = (node.key(), node.remove().offered("Remove it"));
    OTHER_API.problem(Effect::Rejects, format!("{key} is not an option of {whom}."), help).fix(fix)
}

/// Whose rules apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Api {
    #[default]
    Java,
    Python,
}

/// What a call starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[default]
    Task,
    Actor,
}

fn is_second(key: &str, names: &[&str; 2], cx: &mut Checker) -> bool {
    cx.context(key).and_then(|node| cx.choice(node, names)) == Some(1)
}

impl Api {
    pub(in crate::ray) fn of(cx: &mut Checker) -> Self {
        if is_second("api", &["java", "python"], cx) { Self::Python } else { Self::Java }
    }
}

impl Target {
    pub(in crate::ray) fn of(cx: &mut Checker) -> Self {
        if is_second("target", &["task", "actor"], cx) { Self::Actor } else { Self::Task }
    }

    pub(in crate::ray) fn noun(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Actor => "actor",
        }
    }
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
    /// A task, unless the input's text shows an actor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<TextOr<Vec<NodeGroup>>>,
}
