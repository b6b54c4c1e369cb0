use super::bundle::Bundle;
use super::group::PlacementGroupCreationOptions;
use super::labels::Labels;
use serde::{Deserialize, Serialize};

/// What a call starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Target {
    #[default]
    Task,
    Actor,
}

impl Target {
    pub(in crate::ray) fn noun(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::Actor => "actor",
        }
    }

    fn is_task(&self) -> bool {
        *self == Self::Task
    }
}

/// The options of a task or an actor.
///
/// ```
/// use willitfit::ray::{Bundle, CallOptions, Target};
///
/// let call = CallOptions::new(Bundle::new().with("GPU", 0.5)).with_target(Target::Actor).with_name("reward");
/// assert_eq!(call.resources.get("GPU"), Some(0.5));
/// assert_eq!(call.bundle_index, -1);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "The options of a task or an actor.")
)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct CallOptions {
    /// A task by default. `target` in the context overrides it.
    #[serde(skip_serializing_if = "Target::is_task")]
    pub target: Target,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Every quantity, under either API: Python's `num_cpus` is `CPU`.
    pub resources: Bundle,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<PlacementGroupCreationOptions>,
    /// The bundle of the group to run in, or -1 for any.
    pub bundle_index: i32,
    pub concurrency_group_name: String,
    /// The labels that its node must have. Python only.
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub label_selector: Labels,
    /// `DEFAULT` or `SPREAD`. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduling_strategy: Option<String>,
    /// For an actor with a name. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub get_if_exists: Option<bool>,
    /// For a task. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_calls: Option<i32>,
    /// For a task, with -1 for no limit. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_retries: Option<i32>,
    /// For a task. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub num_returns: Option<NumReturns>,
    /// For an actor: `detached`, to outlive the job, or `non_detached`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifetime: Option<String>,
    /// For an actor, with -1 for no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_restarts: Option<i32>,
    /// For an actor, with -1 for no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_task_retries: Option<i32>,
    /// For an actor, with -1 for no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_pending_calls: Option<i32>,
    /// For an actor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_concurrency: Option<i32>,
    /// The keywords of a Python call whose values are not kept, such as `runtime_env`. An export names them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_options: Vec<String>,
}

/// How many values a task returns.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
pub enum NumReturns {
    Count(i32),
    /// `streaming` or `dynamic`.
    Generator(String),
}

impl Default for CallOptions {
    fn default() -> Self {
        Self::new(Bundle::new())
    }
}

impl CallOptions {
    /// A task outside any group.
    pub fn new(resources: Bundle) -> Self {
        Self {
            target: Target::Task,
            name: None,
            resources,
            group: None,
            bundle_index: -1,
            concurrency_group_name: String::new(),
            label_selector: Labels::new(),
            scheduling_strategy: None,
            get_if_exists: None,
            max_calls: None,
            max_retries: None,
            num_returns: None,
            lifetime: None,
            max_restarts: None,
            max_task_retries: None,
            max_pending_calls: None,
            max_concurrency: None,
            other_options: Vec::new(),
        }
    }

    pub fn with_target(self, target: Target) -> Self {
        Self { target, ..self }
    }

    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Runs the call in any bundle of a group, unless [`Self::with_bundle_index`] names one.
    pub fn with_group(self, group: PlacementGroupCreationOptions) -> Self {
        Self { group: Some(group), ..self }
    }

    pub fn with_bundle_index(self, bundle_index: i32) -> Self {
        Self { bundle_index, ..self }
    }

    pub fn with_concurrency_group_name(self, name: impl Into<String>) -> Self {
        Self { concurrency_group_name: name.into(), ..self }
    }

    /// Python only.
    pub fn with_label_selector(self, label_selector: Labels) -> Self {
        Self { label_selector, ..self }
    }
}

/// What a check of a call computes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CallOutcome {
    /// What the call needs in order to start, with Python's default of one CPU.
    pub demand: Bundle,
    /// The bundles of its group that are large enough for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fits_bundles: Option<Vec<u32>>,
}
