//! Which of Ray's two APIs a request is for.

use crate::check::Checker;
use crate::ray::model::context::Api;
use crate::report::{Effect, Example, Problem, Rule};
use crate::tape::Node;

pub const OTHER_API: Rule = Rule {
    id: "ray/other-api",
    summary: "An option does not exist for this API, or for this sort of call.",
    explanation: "Label selectors, topologies and a group's lifetime are Python's alone. Tasks and actors each have \
        options that the other refuses.",
    upstream: "Ray 2.61, PlacementGroupCreationOptions.java and ray_option_utils.py",
    bad: Example::of("placement-group", r#"{"bundles": [{"CPU": 1}], "strategy": "PACK", "lifetime": "detached"}"#),
    good: python("placement-group", r#"{"bundles": [{"CPU": 1}], "lifetime": "detached"}"#),
};

/// An example for Python's API.
pub const fn python(kind: &'static str, input: &'static str) -> Example {
    Example::of(kind, input).given(r#"{"api": "python"}"#)
}

/// The problem with an option that `whom` does not have.
pub fn not_an_option(node: Node, whom: &str, help: &'static str) -> Problem {
    let (key, fix) = (node.key(), node.remove().offered("Remove it"));
    OTHER_API.problem(Effect::Rejects, format!("{key} is not an option of {whom}."), help).fix(fix)
}

pub fn not_in_java(option: Node) -> Problem {
    not_an_option(option, "Ray's Java API", "Remove it, or check with api: \"python\".")
}

impl Api {
    /// The API that the context names.
    pub(in crate::ray) fn of(cx: &mut Checker) -> Self {
        let named = cx.context("api").and_then(|api| cx.one_of(api, &[("java", Self::Java), ("python", Self::Python)]));
        named.unwrap_or_default()
    }
}
