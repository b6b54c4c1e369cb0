//! The nodes that requests are placed on.

use super::entries::Entry;
use super::group::NODE_ID_LABEL;
use super::labels::selects;
use super::names::{HEAD, MISSPELT_RESOURCE, is_address, meant, names_a_host};
use super::quantity::{Amount, MOST_ON_A_NODE, WHOLE, amount, is_bytes, is_device, worded};
use super::{Bundle, Labels};
use crate::check::{Checker, Shape, present};
use crate::report::wording::named;
use crate::report::{Effect, Example, Rule};
use crate::syntax::{Node, Tag};
use serde::Serialize;

const NODE: Shape<7> =
    Shape { noun: "a node", names: ["resources", "used", "labels", "name", "count", "minCount", "known"] };

pub(super) const NODE_QUANTITY: Rule = Rule {
    id: "ray/node-quantity",
    summary: "A quantity or a count describes no real cluster.",
    explanation: "A node declares whole quantities from 0 to 1e14, and Ray does not start one that declares otherwise. \
        Counts of nodes and of copies are whole and not negative.",
    upstream: "Ray 2.61, resource_and_label_spec.py",
    bad: Example::of("call-options", "{}").given(r#"{"nodes": [{"resources": {"CPU": 1.5}}]}"#),
    good: Example::of("call-options", "{}").given(r#"{"nodes": [{"resources": {"CPU": 2}}]}"#),
};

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
    /// The resources whose quantity is only known at run time.
    #[serde(skip)]
    computed: Bundle,
    /// True when no node says that it is the head.
    #[serde(skip)]
    may_be_head: bool,
}

impl NodeGroup {
    /// One idle node.
    pub fn new(resources: Bundle) -> Self {
        let (used, labels, name, known, computed) = Default::default();
        Self { resources, used, labels, name, count: 1, min_count: 1, known, computed, may_be_head: false }
    }

    /// So many of them.
    pub fn times(self, count: usize) -> Self {
        self.autoscaling(count, count)
    }

    pub fn autoscaling(self, min_count: usize, count: usize) -> Self {
        Self { min_count, count, ..self }
    }

    /// How much each node has of a resource, or `None` if that is not known.
    pub(super) fn total(&self, name: &str) -> Option<Amount> {
        if let Some(quantity) = self.resources.get(name) {
            return Some(amount(quantity));
        }
        let host = name.strip_prefix("node:").filter(|_| !names_a_host(name));
        if host.is_some() && host == self.name.as_deref() {
            return Some(WHOLE);
        }
        let may_have_devices =
            || self.known == Known::Unsized || self.resources.iter().any(|(name, _)| is_device(name));
        let detected = match self.known {
            _ if is_bytes(name) || self.computed.get(name).is_some() => true,
            _ if name == HEAD => self.may_be_head,
            Known::All => false,
            _ if name.starts_with("accelerator_type:") || name.starts_with("TPU-") => may_have_devices(),
            Known::Totals => host.is_some(),
            known => host.is_some() || name == "CPU" || known == Known::Unsized && is_device(name),
        };
        (!detected).then_some(0)
    }

    /// The value of a label, if the nodes have it, or `None` if that is not known.
    pub(super) fn label(&self, key: &str) -> Option<Option<&str>> {
        let value = self.labels.get(key);
        let detected = self.known == Known::Totals || self.known != Known::All && key.starts_with("ray.io/");
        (value.is_some() || !detected).then_some(value)
    }

    /// Whether the nodes meet one requirement of a selector, or `None` if that is not known.
    pub(super) fn meets(&self, key: &str, wanted: &str) -> Option<bool> {
        // A node has these only if its environment sets them, so keeping away from one value is taken to work.
        let unset = wanted.starts_with('!') && matches!(key, "ray.io/region" | "ray.io/zone" | "ray.io/market-type");
        self.label(key).map(|value| selects(wanted, value)).or(unset.then_some(true))
    }

    /// Whether an empty node may be large enough for a bundle.
    pub(super) fn holds(&self, bundle: &Bundle) -> bool {
        bundle.iter().all(|(name, asked)| self.total(name).is_none_or(|total| amount(asked) <= total))
    }

    /// The resource that pins a request to this node.
    pub(super) fn address(&self) -> Option<String> {
        let listed = self.resources.iter().find_map(|(name, _)| name.strip_prefix("node:").filter(|_| name != HEAD));
        listed.or(self.name.as_deref().filter(|name| is_address(name))).map(|address| format!("node:{address}"))
    }

    /// A new node of this sort.
    pub(super) fn fresh(&self) -> Self {
        let resources = self.resources.iter().filter(|(name, _)| !name.starts_with("node:")).collect();
        Self { labels: self.labels.clone().without(NODE_ID_LABEL), ..Self::new(resources) }
    }

    pub(super) fn title(&self, entry: usize) -> String {
        self.name.as_deref().map_or_else(|| format!("node {entry}"), named)
    }

    /// The nodes of the context. `None` if there are none, or after reporting that they cannot be read.
    pub(super) fn given(cx: &mut Checker) -> Option<Vec<Self>> {
        if cx.context("nodes").is_none_or(|nodes| nodes.is(Tag::List) && nodes.is_empty()) {
            cx.skip("nodes");
            return None;
        }
        let opened = cx.open(&super::NODES)?;
        let read: Vec<_> = cx.list(opened.root())?.map(|node| Self::read(node, cx)).collect();
        let mut nodes: Vec<_> = read.into_iter().collect::<Option<_>>()?;
        let headless = nodes.iter().all(|node| node.resources.get(HEAD).is_none());
        nodes.iter_mut().for_each(|node| node.may_be_head = headless);
        if nodes.is_empty() {
            cx.skip("nodes");
        }
        Some(nodes).filter(|nodes| !nodes.is_empty())
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        let [resources, used, labels, name, count, min_count, known] = cx.fields(node, &NODE)?.map(present);
        let kinds = [Known::All, Known::Declared, Known::Unsized, Known::Totals];
        let known = known.map_or(Some(0), |known| cx.choice(known, &["all", "declared", "unsized", "totals"]));
        let known = known.and_then(|known| kinds.get(known).copied());
        if known == Some(Known::All) {
            cx.required(node, resources, "resources")?;
        }
        let mut computed = Bundle::new();
        let resources = quantities(resources, Some(&mut computed), cx);
        let used = quantities(used, None, cx);
        let labels = labels.map_or(Some(Labels::new()), |labels| Labels::read(labels, cx));
        let name = name.and_then(|name| cx.string(name)).map(str::to_owned);
        let count = count.map_or(Some(1), |count| read_count(count, cx));
        let min_count = min_count.map_or(count, |count| read_count(count, cx));
        let (count, min_count) = (count?, min_count?.min(count?));
        let (resources, used, labels, known) = (resources?, used?, labels?, known?);
        Some(Self { resources, used, labels, name, count, min_count, known, computed, may_be_head: false })
    }
}

pub(super) fn read_count(node: Node, cx: &mut Checker) -> Option<usize> {
    let count = cx.int(node)?;
    if count < 0 {
        let message = format!("{} must be 0 or more, not {count}.", node.key());
        cx.report(node, NODE_QUANTITY.problem(Effect::Rejects, message, "Give how many there are."));
    }
    usize::try_from(count).ok()
}

/// With `computed`, these are what a node declares; without, what is in use, which may be a fraction.
fn quantities(node: Option<Node>, computed: Option<&mut Bundle>, cx: &mut Checker) -> Option<Bundle> {
    let Some(node) = node else { return Some(Bundle::new()) };
    let declared = computed.is_some();
    let (mut read, mut unknown, mut readable) = (vec![], vec![], true);
    for entry in Entry::all(node, cx)? {
        if declared && entry.quantity.is(Tag::Unknown) {
            unknown.push((entry.name, 0.0));
            continue;
        }
        let Some(mut quantity) = entry.number(cx) else {
            readable = false;
            continue;
        };
        if is_bytes(entry.name) {
            quantity = quantity.floor();
        }
        if !(0.0..=MOST_ON_A_NODE).contains(&quantity) || declared && quantity.fract() != 0.0 {
            readable = false;
            let message =
                format!("A node cannot {} {}.", if declared { "have" } else { "use" }, worded(entry.name, quantity));
            let help = if declared { "Give a whole number from 0 to 1e14." } else { "Give a number from 0 to 1e14." };
            cx.report(entry.quantity, NODE_QUANTITY.problem(Effect::Rejects, message, help));
        } else if let Some(proper) = meant(entry.name).filter(|proper| node.get(proper).is_none()) {
            let message =
                format!("Ray takes {} for a custom resource, so this node has no {proper}.", named(entry.name));
            let problem = MISSPELT_RESOURCE.problem(Effect::None, message, format!("Did you mean {proper}?"));
            entry.report_name(problem.fix(entry.rename(proper).offered(format!("Rename to {proper}"))), cx);
        }
        read.push((entry.name, quantity));
    }
    computed.into_iter().for_each(|computed| computed.extend(unknown.drain(..)));
    readable.then(|| read.into_iter().collect())
}
