//! The nodes that requests are placed on.

use super::labels::selects;
use super::quantity::{Amount, MOST_ON_A_NODE, WHOLE, is_bytes, is_device, to_amount};
use super::words::Worded;
use crate::check::{Checker, Shape, present};
use crate::ray::rules::entries::Entry;
use crate::ray::rules::names::{HEAD, is_address, names_a_host};
use crate::ray::{Bundle, Labels};
use crate::report::wording::{listing, named};
use crate::report::{Effect, Example, Rule};
use crate::support::Interner;
use crate::syntax::words::is_among;
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Node, Tag};
use serde::Serialize;

pub(in crate::ray) const ACCELERATOR: &str = "accelerator_type:";
const NODE: Shape<7> =
    Shape { noun: "a node", names: ["resources", "used", "labels", "name", "count", "minCount", "known"] };

pub(in crate::ray) const NODE_QUANTITY: Rule = Rule {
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
    pub(in crate::ray) fn total(&self, name: &str) -> Option<Amount> {
        if let Some(quantity) = self.resources.get(name) {
            return Some(to_amount(quantity));
        }
        let host = name.strip_prefix("node:").filter(|_| !names_a_host(name));
        if host.is_some() && host == self.name.as_deref() {
            return Some(WHOLE);
        }
        if let (Some(wanted), Some(labelled)) =
            (name.strip_prefix(ACCELERATOR), self.labels.get("ray.io/accelerator-type"))
            && self.known != Known::All
        {
            return Some(if wanted == labelled { WHOLE } else { 0 });
        }
        let may_have_devices =
            || self.known == Known::Unsized || self.resources.iter().any(|(name, _)| is_device(name));
        let detected = match self.known {
            _ if is_bytes(name) || self.computed.get(name).is_some() => true,
            _ if name == HEAD => self.may_be_head,
            Known::All => false,
            _ if name.starts_with(ACCELERATOR) || name.starts_with("TPU-") => may_have_devices(),
            Known::Totals => host.is_some(),
            known => host.is_some() || name == "CPU" || known == Known::Unsized && is_device(name),
        };
        (!detected).then_some(0)
    }

    /// The value of a label, if the nodes have it, or `None` if that is not known.
    pub(in crate::ray) fn label(&self, key: &str) -> Option<Option<&str>> {
        let value = self.labels.get(key);
        let detected = self.known == Known::Totals || self.known != Known::All && key.starts_with("ray.io/");
        (value.is_some() || !detected).then_some(value)
    }

    /// Whether the nodes meet one requirement of a selector, or `None` if that is not known.
    pub(in crate::ray) fn meets(&self, key: &str, wanted: &str) -> Option<bool> {
        // A node has these only if its environment sets them, so keeping away from one value is taken to work.
        let unset = wanted.starts_with('!') && is_among(key, "ray.io/region ray.io/zone ray.io/market-type");
        self.label(key).map(|value| selects(wanted, value)).or(unset.then_some(true))
    }

    /// Whether the nodes meet a whole selector, or `None` if that is not known.
    pub(in crate::ray) fn matches(&self, selector: &Labels) -> Option<bool> {
        selector.iter().try_fold(true, |all, (key, wanted)| Some(all & self.meets(key, wanted)?))
    }

    /// Whether an empty node may be large enough for a bundle.
    pub(in crate::ray) fn holds(&self, bundle: &Bundle) -> bool {
        bundle.iter().all(|(name, asked)| self.total(name).is_none_or(|total| to_amount(asked) <= total))
    }

    /// The resource that pins a request to this node, if it lists one or is named by its address.
    pub(in crate::ray) fn address(&self) -> Option<String> {
        let listed = self.resources.iter().find_map(|(name, _)| name.strip_prefix("node:").filter(|_| name != HEAD));
        Some(format!("node:{}", listed.or(self.name.as_deref().filter(|name| is_address(name)))?))
    }

    /// Lists the addresses of the nodes, or else their other resources. It is empty if there are none.
    pub(in crate::ray) fn list(nodes: &[Self], addresses: bool, conjunction: &str) -> String {
        let mut names = Interner::default();
        for node in nodes.iter().filter(|node| node.count > 0) {
            for (name, quantity) in node.resources.iter() {
                if !addresses && quantity > 0.0 && !name.starts_with("node:") {
                    names.intern(name);
                }
            }
            if addresses && let Some(address) = node.address() {
                names.intern(&address);
            }
        }
        let mut all = vec![];
        names.iter().for_each(|name| all.push(name));
        listing(&all, conjunction)
    }

    pub(in crate::ray) fn title(&self, entry: usize) -> String {
        self.name.as_deref().map_or_else(|| format!("node {entry}"), named)
    }

    /// The nodes of the context. `None` if there are none, or after reporting that they cannot be read.
    pub(in crate::ray) fn given(cx: &mut Checker) -> Option<Vec<Self>> {
        let (mut nodes, mut readable, mut headless, mut running) = (vec![], true, true, 0);
        if cx.context("nodes").is_some() {
            let opened = cx.open(&crate::ray::NODES)?;
            for node in cx.list(opened.root())? {
                let mut group = Self::new(Bundle::new());
                readable &= group.read(node, cx).is_some();
                headless &= group.resources.get(HEAD).is_none();
                running = group.min_count.saturating_add(running);
                // An autoscaler's maximum is not counted: KubeRay's default for it is the largest int.
                if running > MAX_ITEMS {
                    cx.report(node, Limit::Items.problem());
                    return None;
                }
                nodes.push(group);
            }
        }
        nodes.iter_mut().for_each(|node| node.may_be_head = headless);
        if nodes.is_empty() {
            cx.skip("nodes");
        }
        (readable && !nodes.is_empty()).then_some(nodes)
    }

    /// Reads every field, even after one that cannot be read.
    fn read(&mut self, node: Node, cx: &mut Checker) -> Option<()> {
        const KNOWN: [Known; 4] = [Known::All, Known::Declared, Known::Unsized, Known::Totals];
        let [resources, used, labels, name, count, min_count, known] = cx.fields(node, &NODE)?;
        let mut readable = present(known).is_some() || cx.required(node, resources, "resources").is_some();
        if let Some(known) = present(known) {
            let known = cx.choice(known, &["all", "declared", "unsized", "totals"]).and_then(|known| KNOWN.get(known));
            readable &= known.map(|&known| self.known = known).is_some();
        }
        readable &= quantities(resources, &mut self.resources, Some(&mut self.computed), cx);
        readable &= quantities(used, &mut self.used, None, cx);
        if let Some(labels) = present(labels) {
            readable &= Labels::read(labels, cx).map(|labels| self.labels = labels).is_some();
        }
        self.name = present(name).and_then(|name| cx.name_in(name)).map(str::to_owned);
        let count = present(count).map_or(Some(1), |count| read_count(count, cx));
        self.min_count = present(min_count).map_or(count, |count| read_count(count, cx))?.min(count?);
        self.count = count?;
        readable.then_some(())
    }
}

pub(in crate::ray) fn read_count(node: Node, cx: &mut Checker) -> Option<usize> {
    let count = cx.int(node)?;
    if count < 0 {
        let message = format!("{} must be 0 or more, not {count}.", node.key());
        cx.report(node, NODE_QUANTITY.problem(Effect::Rejects, message, "Give how many there are."));
    }
    usize::try_from(count).ok()
}

/// Tells whether all could be read. With `computed` they are what a node declares; without, what is in use.
fn quantities(node: Option<Node>, read: &mut Bundle, mut computed: Option<&mut Bundle>, cx: &mut Checker) -> bool {
    let Some(node) = present(node) else { return true };
    let Some(entries) = Entry::all(node, cx) else { return false };
    let (mut found, mut readable) = (vec![], true);
    for entry in &entries {
        if let (Some(computed), true) = (&mut computed, entry.quantity.is(Tag::Unknown)) {
            computed.set(entry.name, 0.0);
            continue;
        }
        let quantity = entry.number(cx).map(|quantity| if is_bytes(entry.name) { quantity.floor() } else { quantity });
        let possible = |&quantity: &f64| {
            (0.0..=MOST_ON_A_NODE).contains(&quantity) && (computed.is_none() || quantity.fract() == 0.0)
        };
        match quantity {
            Some(quantity) if possible(&quantity) => found.push((entry.name, quantity)),
            Some(quantity) => {
                let message = format!("A node cannot have {}.", Worded(entry.name, quantity));
                let help = "Give a number from 0 to 1e14, which must be whole unless it is what is in use.";
                cx.report(entry.quantity, NODE_QUANTITY.problem(Effect::Rejects, message, help));
            }
            None => {}
        }
        readable &= quantity.as_ref().is_some_and(possible);
    }
    read.merge(&found);
    readable
}
