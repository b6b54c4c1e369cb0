use super::group::BuildError;
use crate::ray::{Bundle, Labels, PlacementGroupCreationOptions};
use serde::{Deserialize, Serialize};

/// The options of a task or an actor.
///
/// ```
/// use willitfit::ray::CallOptions;
///
/// let call = CallOptions::builder().resource("CPU", 1.0).resources([("CPU", 2.0), ("GPU", 0.5)]).build()?;
/// assert_eq!(call.resources().get("CPU"), Some(2.0));
/// assert_eq!((call.bundle_index(), call.concurrency_group_name()), (-1, ""));
/// # Ok::<(), willitfit::ray::BuildError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(description = "The options of a task or an actor.")
)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct CallOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::ray) name: Option<String>,
    /// Every quantity, under either API: Python's `num_cpus` is `CPU`.
    pub(in crate::ray) resources: Bundle,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::ray) group: Option<PlacementGroupCreationOptions>,
    /// The bundle of the group to run in, or -1 for any.
    pub(in crate::ray) bundle_index: i32,
    pub(in crate::ray) concurrency_group_name: String,
    /// The labels that its node must have. Python only.
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub(in crate::ray) label_selector: Labels,
}

impl Default for CallOptions {
    fn default() -> Self {
        let (name, resources, group, concurrency_group_name, label_selector) = Default::default();
        Self { name, resources, group, bundle_index: -1, concurrency_group_name, label_selector }
    }
}

impl CallOptions {
    pub fn builder() -> CallBuilder {
        CallBuilder::default()
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn resources(&self) -> &Bundle {
        &self.resources
    }

    pub fn group(&self) -> Option<&PlacementGroupCreationOptions> {
        self.group.as_ref()
    }

    pub fn bundle_index(&self) -> i32 {
        self.bundle_index
    }

    pub fn concurrency_group_name(&self) -> &str {
        &self.concurrency_group_name
    }

    pub fn label_selector(&self) -> &Labels {
        &self.label_selector
    }
}

/// Builds a [`CallOptions`].
#[derive(Clone, Debug, Default)]
pub struct CallBuilder(CallOptions);

impl CallBuilder {
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(CallOptions { name: Some(name.into()), ..self.0 })
    }

    /// Sets one quantity, replacing any that the resource had.
    pub fn resource(self, name: &str, quantity: f64) -> Self {
        self.resources([(name, quantity)])
    }

    /// Merges these quantities into the ones already set.
    pub fn resources<'a>(mut self, quantities: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        self.0.resources.extend(quantities);
        self
    }

    /// Runs the call in any bundle of a group, unless [`Self::bundle_index`] names one.
    pub fn group(self, group: PlacementGroupCreationOptions) -> Self {
        Self(CallOptions { group: Some(group), ..self.0 })
    }

    pub fn bundle_index(self, bundle_index: i32) -> Self {
        Self(CallOptions { bundle_index, ..self.0 })
    }

    pub fn concurrency_group_name(self, name: impl Into<String>) -> Self {
        Self(CallOptions { concurrency_group_name: name.into(), ..self.0 })
    }

    /// Python only.
    pub fn label_selector(self, label_selector: Labels) -> Self {
        Self(CallOptions { label_selector, ..self.0 })
    }

    /// Refuses a quantity that is negative, or above 1 and not whole, as Java does.
    pub fn build(self) -> Result<CallOptions, BuildError> {
        let refused = self.0.resources.iter().find(|entry| java_refuses(entry.1));
        refused.map(|(name, _)| BuildError::Quantity(name.to_owned())).map_or(Ok(self.0), Err)
    }
}

/// Infinity is not whole, and NaN slips through both tests.
pub(in crate::ray) fn java_refuses(quantity: f64) -> bool {
    quantity < 0.0 || quantity > 1.0 && quantity.fract() != 0.0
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
