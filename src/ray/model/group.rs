use super::bundle::Bundle;
use super::labels::Labels;
use super::strategy::Strategy;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;

/// In a topology, the key whose value is the strategy among single nodes.
pub const NODE_ID_LABEL: &str = "ray.io/node-id";

/// A placement group: bundles that Ray reserves together, or not at all.
///
/// ```
/// use willitfit::ray::{Bundle, PlacementGroupCreationOptions, Strategy};
///
/// let worker = Bundle::new().with("CPU", 4.0).with("GPU", 1.0);
/// let group = PlacementGroupCreationOptions::new(vec![worker; 8], Strategy::Spread).with_name("workers");
/// assert_eq!(group.bundles.len(), 8);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "Written"))]
pub struct PlacementGroupCreationOptions {
    pub name: Option<String>,
    pub bundles: Vec<Bundle>,
    /// The strategy among single nodes. A topology takes its place, and gives it under `ray.io/node-id`.
    pub strategy: Strategy,
    /// `detached`, to outlive the job. Python only.
    pub lifetime: Option<String>,
    /// One selector for each bundle, or none at all. Python only.
    pub bundle_label_selector: Vec<Labels>,
    /// Python only.
    pub topology_strategy: Option<Labels>,
    /// The node that a STRICT_PACK group prefers. Python only.
    pub soft_target_node_id: Option<String>,
}

impl PlacementGroupCreationOptions {
    pub fn new(bundles: impl IntoIterator<Item = Bundle>, strategy: Strategy) -> Self {
        Self { bundles: bundles.into_iter().collect(), strategy, ..Self::default() }
    }

    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// `detached` lets the group outlive the job that made it. Python only.
    pub fn with_lifetime(self, lifetime: impl Into<String>) -> Self {
        Self { lifetime: Some(lifetime.into()), ..self }
    }

    /// One selector for each bundle. Python only.
    pub fn with_bundle_label_selector(self, selectors: impl IntoIterator<Item = Labels>) -> Self {
        Self { bundle_label_selector: selectors.into_iter().collect(), ..self }
    }

    /// Keeps all bundles on nodes that share one value of this label. Python only.
    pub fn with_topology_label(self, label: &str) -> Self {
        let topology =
            Labels::new().with(label, Strategy::StrictPack.as_str()).with(NODE_ID_LABEL, self.strategy.as_str());
        Self { topology_strategy: Some(topology), ..self }
    }

    /// A copy to try in the group's place.
    pub(in crate::ray) fn with_strategy(&self, strategy: Strategy) -> Self {
        Self { strategy, ..self.clone() }
    }

    /// The label of which all the group's nodes must have one value.
    pub(in crate::ray) fn topology_label(&self) -> Option<&str> {
        self.topology_strategy.as_ref()?.iter().map(|(key, _)| key).find(|&key| key != NODE_ID_LABEL)
    }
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
        let selectors = self.bundle_label_selector.as_slice();
        let written = Written {
            name: self.name.as_deref().map(Cow::from),
            bundles: self.bundles.as_slice().into(),
            strategy: self.topology_strategy.is_none().then_some(self.strategy),
            lifetime: self.lifetime.as_deref().map(Cow::from),
            bundle_label_selector: (!selectors.is_empty()).then(|| selectors.into()),
            topology_strategy: self.topology_strategy.as_ref().map(Cow::Borrowed),
            soft_target_node_id: self.soft_target_node_id.as_deref().map(Cow::from),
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
