use crate::ray::{Bundle, Labels, Strategy};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;

/// In a topology, the key whose value is the strategy among single nodes.
pub(in crate::ray) const NODE_ID_LABEL: &str = "ray.io/node-id";

/// A placement group: bundles that Ray reserves together, or not at all.
///
/// ```
/// use willitfit::ray::{Bundle, PlacementGroupCreationOptions, Strategy};
///
/// let worker = Bundle::new().with("CPU", 4.0).with("GPU", 1.0);
/// let group = PlacementGroupCreationOptions::builder().bundles(vec![worker; 8]).strategy(Strategy::Spread).build()?;
/// assert_eq!(group.bundles().len(), 8);
/// # Ok::<(), willitfit::ray::BuildError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "Written"))]
pub struct PlacementGroupCreationOptions {
    pub(in crate::ray) name: Option<String>,
    pub(in crate::ray) bundles: Vec<Bundle>,
    /// Among single nodes, whether it is given by itself or within the topology.
    pub(in crate::ray) strategy: Strategy,
    pub(in crate::ray) lifetime: Option<String>,
    pub(in crate::ray) bundle_label_selector: Vec<Labels>,
    pub(in crate::ray) topology_strategy: Option<Labels>,
    pub(in crate::ray) soft_target_node_id: Option<String>,
}

impl PlacementGroupCreationOptions {
    pub fn builder() -> GroupBuilder {
        GroupBuilder::default()
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn bundles(&self) -> &[Bundle] {
        &self.bundles
    }

    /// The strategy among single nodes, which a topology gives under `ray.io/node-id`.
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    pub fn lifetime(&self) -> Option<&str> {
        self.lifetime.as_deref()
    }

    /// One selector for each bundle, or none at all.
    pub fn bundle_label_selector(&self) -> &[Labels] {
        &self.bundle_label_selector
    }

    /// Empty if the group has none.
    pub fn topology_strategy(&self) -> &Labels {
        static NONE: Labels = Labels::new();
        self.topology_strategy.as_ref().unwrap_or(&NONE)
    }

    pub fn soft_target_node_id(&self) -> Option<&str> {
        self.soft_target_node_id.as_deref()
    }
    pub(in crate::ray) fn with_strategy(&self, strategy: Strategy) -> Self {
        let mut changed = self.clone();
        changed.strategy = strategy;
        changed
    }

    /// The label of which all the group's nodes must have one value.
    pub(in crate::ray) fn topology_label(&self) -> Option<&str> {
        self.topology_strategy().iter().map(|entry| entry.0).find(|&key| key != NODE_ID_LABEL)
    }
}

/// Why a builder refuses, as Ray's Java builders do. [`check`](crate::check()) finds much more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildError {
    NameSetTwice,
    NoBundles,
    NoStrategy,
    /// The resource whose quantity Java's API does not take.
    Quantity(String),
}

impl std::fmt::Display for BuildError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NameSetTwice => out.write_str("the group already has a name"),
            Self::NoBundles => out.write_str("a group needs at least one bundle"),
            Self::NoStrategy => out.write_str("a group needs a strategy"),
            Self::Quantity(name) => write!(out, "the quantity of {name} is out of range"),
        }
    }
}

impl std::error::Error for BuildError {}

/// Builds a [`PlacementGroupCreationOptions`].
#[derive(Clone, Debug, Default)]
pub struct GroupBuilder {
    group: PlacementGroupCreationOptions,
    has_strategy: bool,
}

impl GroupBuilder {
    /// Names the group, once.
    pub fn name(mut self, name: impl Into<String>) -> Result<Self, BuildError> {
        self.group.name.replace(name.into()).map_or(Ok(self), |_| Err(BuildError::NameSetTwice))
    }

    /// Replaces the bundles.
    pub fn bundles(mut self, bundles: impl IntoIterator<Item = Bundle>) -> Self {
        self.group.bundles = bundles.into_iter().collect();
        self
    }

    pub fn strategy(mut self, strategy: Strategy) -> Self {
        (self.group.strategy, self.has_strategy) = (strategy, true);
        self
    }

    /// Lets the group outlive the job that made it. Python only.
    pub fn detached(mut self) -> Self {
        self.group.lifetime = Some("detached".into());
        self
    }

    /// One selector for each bundle. Python only.
    pub fn bundle_label_selector(mut self, selectors: impl IntoIterator<Item = Labels>) -> Self {
        self.group.bundle_label_selector = selectors.into_iter().collect();
        self
    }

    /// Keeps all bundles on nodes that share one value of this label. Python only.
    pub fn within(mut self, label: &str) -> Self {
        self.group.topology_strategy = Some(Labels::new().with(label, Strategy::StrictPack.as_str()));
        self
    }

    /// Refuses a group with no bundle, a quantity that is not above 0, or no strategy.
    pub fn build(self) -> Result<PlacementGroupCreationOptions, BuildError> {
        let mut group = self.group;
        if group.bundles.is_empty() {
            return Err(BuildError::NoBundles);
        }
        if let Some((name, _)) = group.bundles.iter().flat_map(Bundle::iter).find(|entry| !is_positive(entry.1)) {
            return Err(BuildError::Quantity(name.to_owned()));
        }
        let strategy = group.strategy.as_str();
        group.topology_strategy = group.topology_strategy.map(|topology| topology.with(NODE_ID_LABEL, strategy));
        self.has_strategy.then_some(group).ok_or(BuildError::NoStrategy)
    }
}

/// What Java asks of a quantity in a bundle. NaN fails it.
pub(in crate::ray) fn is_positive(quantity: f64) -> bool {
    quantity > 0.0
}

/// A placement group: bundles that Ray reserves together, or not at all.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PlacementGroupCreationOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Written<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    bundles: Cow<'a, [Bundle]>,
    /// Java has no default, and Python's is PACK. Not together with `topologyStrategy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    strategy: Option<Strategy>,
    /// `detached`, to outlive the job. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    lifetime: Option<Cow<'a, str>>,
    /// For each bundle, the labels that its node must have. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    bundle_label_selector: Option<Cow<'a, [Labels]>>,
    /// STRICT_PACK under at most one label, and any strategy under `ray.io/node-id`. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    topology_strategy: Option<Cow<'a, Labels>>,
    /// The node that a STRICT_PACK group prefers. Python only.
    #[serde(skip_serializing_if = "Option::is_none")]
    soft_target_node_id: Option<Cow<'a, str>>,
}

impl Serialize for PlacementGroupCreationOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let selectors = self.bundle_label_selector();
        let written = Written {
            name: self.name().map(Cow::from),
            bundles: self.bundles().into(),
            strategy: self.topology_strategy.is_none().then_some(self.strategy),
            lifetime: self.lifetime().map(Cow::from),
            bundle_label_selector: (!selectors.is_empty()).then(|| selectors.into()),
            topology_strategy: self.topology_strategy.as_ref().map(Cow::Borrowed),
            soft_target_node_id: self.soft_target_node_id().map(Cow::from),
        };
        written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PlacementGroupCreationOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Written::deserialize(deserializer)?;
        let topology_strategy = written.topology_strategy.map(Cow::into_owned);
        let among_nodes = topology_strategy.as_ref().and_then(|topology| topology.get(NODE_ID_LABEL));
        let among_nodes =
            among_nodes.map(|name| Strategy::deserialize(de::value::StrDeserializer::new(name))).transpose()?;
        Ok(Self {
            name: written.name.map(Cow::into_owned),
            bundles: written.bundles.into_owned(),
            strategy: among_nodes.or(written.strategy).unwrap_or_default(),
            lifetime: written.lifetime.map(Cow::into_owned),
            bundle_label_selector: written.bundle_label_selector.map(Cow::into_owned).unwrap_or_default(),
            topology_strategy,
            soft_target_node_id: written.soft_target_node_id.map(Cow::into_owned),
        })
    }
}
