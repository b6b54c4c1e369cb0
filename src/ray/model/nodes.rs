//! The nodes that requests are placed on.

use super::bundle::Bundle;
use super::labels::{Labels, selects};
use super::quantity::{Amount, WHOLE, amount, is_bytes, is_device, quantity};
use crate::report::wording::Named;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// What the name of the resource that marks a node's type of accelerator starts with.
pub const ACCELERATOR: &str = "accelerator_type:";
/// The label under which a node shows that type.
pub const ACCELERATOR_LABEL: &str = "ray.io/accelerator-type";
/// The resource that marks the head.
pub const HEAD: &str = "node:__internal_head__";
/// Every node has 1 of each resource whose name starts with this. Serve's `max_replicas_per_node` asks for a share.
pub const IMPLICIT: &str = "node:__internal_implicit_resource_";

/// How much a description of nodes tells. What it does not tell is unknown, and not missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Known {
    /// Everything, as for a node that runs. Only memory may be left out.
    #[default]
    All,
    /// What a manifest says. The node detects its address, its accelerator type and its `ray.io/` labels, and its
    /// CPUs and memory if they are left out.
    Declared,
    /// As `declared`, and it detects its devices too.
    Unsized,
    /// Only the sum over the whole cluster.
    Totals,
}

/// One node, or several that are alike.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(extend("required" = [])))]
#[serde(rename_all = "camelCase")]
pub struct NodeGroup {
    /// What each node has.
    pub resources: Bundle,
    /// What is in use on each node.
    pub used: Bundle,
    pub labels: Labels,
    pub name: Option<String>,
    /// How many there are, or for a group that autoscales, the most that there can be. The default is 1.
    pub count: usize,
    /// How many a group that autoscales starts with. The default is `count`.
    pub min_count: usize,
    pub known: Known,
    /// The resources whose quantity is only known at run time, by name.
    #[serde(skip)]
    pub(in crate::ray) unknown: Vec<String>,
    /// True when no node says that it is the head.
    #[serde(skip)]
    pub(in crate::ray) may_be_head: bool,
}

impl NodeGroup {
    /// One idle node.
    pub fn new(resources: Bundle) -> Self {
        Self {
            resources,
            used: Bundle::new(),
            labels: Labels::new(),
            name: None,
            count: 1,
            min_count: 1,
            known: Known::All,
            unknown: Vec::new(),
            may_be_head: false,
        }
    }

    /// So many of them.
    pub fn times(self, count: usize) -> Self {
        self.autoscaling(count, count)
    }

    pub fn autoscaling(self, min_count: usize, count: usize) -> Self {
        Self { min_count, count, ..self }
    }

    /// How much each node has of a resource, or `None` if that is not known.
    pub(in crate::ray) fn total(&self, name: &str) -> Option<Amount> {
        let is_own_address = || address_in(name).is_some_and(|address| Some(address) == self.name.as_deref());
        match self.resources.get(name) {
            Some(quantity) => Some(amount(quantity)),
            None if name.starts_with(IMPLICIT) || is_own_address() => Some(WHOLE),
            None if self.may_detect(name) => None,
            None => Some(0),
        }
    }

    /// Whether a node may turn out to have a resource that its description leaves out.
    fn may_detect(&self, name: &str) -> bool {
        let may_have_devices = || {
            self.known == Known::Unsized
                || self.resources.iter().any(|(name, _)| is_device(name))
                || self.unknown.iter().any(|name| is_device(name))
        };
        match self.known {
            _ if is_bytes(name) || self.unknown.binary_search_by(|other| other.as_str().cmp(name)).is_ok() => true,
            _ if name == HEAD => self.may_be_head,
            Known::All => false,
            _ if name.starts_with(ACCELERATOR) || name.starts_with("TPU-") => may_have_devices(),
            _ if address_in(name).is_some() => true,
            Known::Totals => false,
            Known::Declared => name == "CPU",
            Known::Unsized => name == "CPU" || is_device(name),
        }
    }

    /// The value of a label, if the nodes have it, or `None` if that is not known.
    pub(in crate::ray) fn label(&self, key: &str) -> Option<Option<&str>> {
        let value = self.labels.get(key);
        let detected = self.known == Known::Totals || self.known != Known::All && key.starts_with("ray.io/");
        (value.is_some() || !detected).then_some(value)
    }

    /// Whether the nodes meet one requirement of a selector, or `None` if that is not known.
    pub(in crate::ray) fn meets(&self, key: &str, wanted: &str) -> Option<bool> {
        self.label(key).map(|value| selects(wanted, value))
    }

    /// Whether the nodes meet a whole selector, or `None` if that is not known.
    pub(in crate::ray) fn matches(&self, selector: &Labels) -> Option<bool> {
        selector.iter().try_fold(true, |all, (key, wanted)| Some(all & self.meets(key, wanted)?))
    }

    /// Whether an empty node may be large enough for a bundle.
    pub(in crate::ray) fn holds(&self, bundle: &Bundle) -> bool {
        bundle.iter().all(|(name, asked)| self.total(name).is_none_or(|total| amount(asked) <= total))
    }

    /// What each node has free of a resource, or `None` if that is not known.
    pub(in crate::ray) fn free(&self, name: &str) -> Option<Amount> {
        Some(self.total(name)?.saturating_sub(self.used.amount(name)).max(0))
    }

    /// Whether one of the nodes is sure to have room for a bundle now.
    pub(in crate::ray) fn has_room_for(&self, bundle: &Bundle) -> bool {
        let is_free = |(name, asked)| self.free(name).unwrap_or(0) >= amount(asked);
        self.count > 0 && self.known != Known::Totals && bundle.iter().all(is_free)
    }

    /// The nodes at their worst, if the fractions in use may be spread over more devices than their sum needs.
    ///
    /// Ray opens a device only for a fraction that fits no other, so any two that are open hold more than one between
    /// them. A whole sum is taken for whole devices.
    pub(in crate::ray) fn with_devices_scattered(&self) -> Option<Self> {
        let mut worst: Option<Self> = None;
        for (name, used) in
            self.used.iter().filter(|&(name, used)| used > 1.0 && used.fract() != 0.0 && is_device(name))
        {
            let open = ((2.0 * used).ceil() - 1.0).min(self.resources.get(name).unwrap_or(f64::INFINITY));
            // The emptiest of the open devices has at least the average left. The rest of them count as full.
            let taken = amount(open).saturating_sub(amount((open - used) / open));
            worst.get_or_insert_with(|| self.clone()).used.set(name, quantity(taken));
        }
        worst
    }

    /// As `with_devices_scattered`, for a whole cluster.
    pub(in crate::ray) fn all_with_devices_scattered(nodes: &[Self]) -> Option<Vec<Self>> {
        let at_worst = |node: &Self| node.with_devices_scattered().unwrap_or_else(|| node.clone());
        nodes.iter().any(|node| node.with_devices_scattered().is_some()).then(|| nodes.iter().map(at_worst).collect())
    }

    /// The resource that pins a request to this node, if it lists one or is named by its address.
    pub(in crate::ray) fn address(&self) -> Option<String> {
        let listed = self.resources.iter().find_map(|(name, _)| name.strip_prefix("node:").filter(|_| name != HEAD));
        Some(format!("node:{}", listed.or(self.name.as_deref().filter(|name| is_address(name)))?))
    }

    /// What a message calls it, given its index among the nodes.
    pub(in crate::ray) fn title(&self, entry: usize) -> String {
        self.name.as_deref().map_or_else(|| format!("node {entry}"), |name| Named(name).to_string())
    }
}

/// The resources that pin a request to one of the nodes.
pub fn addresses(nodes: &[NodeGroup]) -> IndexSet<String, FxBuildHasher> {
    nodes.iter().filter(|node| node.count > 0).filter_map(NodeGroup::address).collect()
}

/// The other resources that the nodes have.
pub fn resource_names(nodes: &[NodeGroup]) -> IndexSet<&str, FxBuildHasher> {
    let all = nodes.iter().filter(|node| node.count > 0).flat_map(|node| node.resources.iter());
    all.filter(|&(name, quantity)| quantity > 0.0 && !name.starts_with("node:")).map(|(name, _)| name).collect()
}

fn is_address(text: &str) -> bool {
    text.contains(':') || text.split('.').count() == 4 && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// The IP address that a `node:` resource names.
fn address_in(name: &str) -> Option<&str> {
    name.strip_prefix("node:").filter(|address| is_address(address))
}

/// Whether this is a `node:` resource that no node would give itself.
pub fn names_a_host(name: &str) -> bool {
    name.starts_with("node:") && name != HEAD && !name.starts_with(IMPLICIT) && address_in(name).is_none()
}
