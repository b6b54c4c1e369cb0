//! The `cluster` context: a total, a list of nodes, or a reply from `/ws/v1/cluster/metrics` or `/ws/v1/cluster/nodes`.

use super::families::{NODE_MEMORY, NODE_VCORES};
use super::rules::CLUSTER_REPLY;
use super::{Settings, java};
use crate::check::{Checker, ContextText, Unit, present};
use crate::report::Effect;
use crate::tape::limits::{Limit, MAX_ITEMS};
use crate::tape::{Node, Tag};
use crate::yarn::model::Resource;
use crate::yarn::rest_text::{items, parse};
use crate::yarn::wording::MINUTE;
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::BTreeMap;

pub(crate) const CLUSTER: ContextText = ContextText::new("cluster", parse);

/// A node reports one amount for each type that the cluster declares, and there are never this many.
const MOST_TYPES: usize = 66;

/// What a cluster has: one total, or its nodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum ClusterResources {
    /// The total of the nodes that have no label.
    Total(Resource),
    Nodes(Vec<NodeManagers>),
}

/// So many nodes of one size.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NodeManagers {
    #[serde(flatten)]
    pub size: Resource,
    /// 1 if it is left out.
    #[cfg_attr(feature = "schema", schemars(with = "Option<u32>"))]
    pub count: u32,
    /// Their node label. The default label is `""`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub label: String,
}

impl NodeManagers {
    pub fn new(size: Resource) -> Self {
        Self { size, count: 1, label: String::new() }
    }

    pub fn with_count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    pub fn with_label(self, label: &str) -> Self {
        Self { label: label.into(), ..self }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Cluster {
    /// Of the nodes that have no label.
    pub total: Resource,
    /// The total of each label.
    pub partitions: Vec<(String, Resource)>,
    /// `None` if only a total is known. No group is empty.
    pub nodes: Option<Vec<NodeManagers>>,
    /// Whether the reply that it came from shows containers running.
    pub is_in_use: bool,
}

impl Cluster {
    pub fn of(mut nodes: Vec<NodeManagers>) -> Self {
        nodes.retain(|group| group.count > 0);
        let mut totals = IndexMap::<&str, Resource>::new();
        for group in &nodes {
            let total = totals.entry(&group.label).or_default();
            *total = combine(total, &group.size, |sum, one| sum.saturating_add(one.saturating_mul(group.count.into())));
        }
        let total = totals.shift_remove("").unwrap_or_default();
        let partitions = totals.into_iter().map(|(label, total)| (label.to_owned(), total)).collect();
        Self { total, partitions, nodes: Some(nodes), is_in_use: false }
    }
}

/// `None` if it is absent, which is noted as skipped, or after reporting that it is unreadable.
pub(crate) fn from_context(cx: &mut Checker) -> Option<Cluster> {
    if cx.context(CLUSTER.key).is_none() {
        cx.skip(CLUSTER.key);
    }
    let cluster = cx.once(&[CLUSTER.key], |cx| cx.open(&CLUSTER).and_then(|opened| read(opened.root(), cx)));
    Option::clone(&cluster)
}

/// The size that yarn-site.xml gives every node, if it sets their memory.
pub(crate) fn node_size(settings: &Settings) -> Option<Resource> {
    const DEFAULT_VCORES: i64 = 8;
    let amount = |key| java::parse_setting(settings.text(key)?).filter(|&amount| amount > 0);
    Some(resource(amount(NODE_MEMORY)?, amount(NODE_VCORES).unwrap_or(DEFAULT_VCORES)))
}

/// Whether the largest node caps the maximum allocation. That starts some time after the ResourceManager does, by
/// default ten seconds. One that is told to wait much longer may still be waiting.
pub(crate) fn caps_allocation(settings: &Settings) -> bool {
    let wait = settings.text("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms");
    wait.and_then(java::parse_setting).is_none_or(|wait| wait <= 10 * MINUTE)
}

/// A resource that stands for nodes, and so has no amount below 0.
pub(crate) fn read_size(node: Node, cx: &mut Checker) -> Option<Resource> {
    let size = Resource::from_node(node, cx)?;
    size.warn_if_negative(node, cx);
    Some(combine(&Resource::default(), &size, i64::max))
}

fn read(root: Node, cx: &mut Checker) -> Option<Cluster> {
    let is_nested = root.children().next().is_some_and(|first| first.is(Tag::Map) || first.is(Tag::List));
    if root.is(Tag::List) {
        read_groups(root, cx)
    } else if let Some(metrics) = root.get("clusterMetrics") {
        read_metrics(metrics, cx)
    } else if let Some(nodes) = root.get("nodes") {
        if nodes.is(Tag::List) { read_groups(nodes, cx) } else { read_nodes(nodes, cx) }
    } else if is_nested && root.get("memory").is_none() {
        let help = "Paste the reply from /ws/v1/cluster/metrics or /ws/v1/cluster/nodes, or give memory and vCores.";
        cx.report(root, CLUSTER_REPLY.problem(Effect::Rejects, "This does not give the size of the cluster.", help));
        None
    } else {
        Some(Cluster { total: read_size(root, cx)?, ..Cluster::default() })
    }
}

fn read_groups(list: Node, cx: &mut Checker) -> Option<Cluster> {
    let groups: Vec<_> = list.children().map(|group| read_group(group, cx)).collect();
    let groups: Vec<_> = groups.into_iter().collect::<Option<_>>()?;
    if groups.iter().map(|group| u64::from(group.count)).sum::<u64>() > MAX_ITEMS as u64 {
        cx.report(list, Limit::Items.problem());
        return None;
    }
    Some(Cluster::of(groups))
}

fn read_group(node: Node, cx: &mut Checker) -> Option<NodeManagers> {
    let size = read_own_size(node, cx);
    let count = present(node.get("count")).map_or(Some(1), |count| {
        let number = u32::try_from(cx.int(count)?).ok();
        if number.is_none() {
            cx.wrong_type(count, "0 or more");
        }
        number
    });
    let label = present(node.get("label")).map_or(Some(""), |label| cx.name_in(label));
    let size = size?;
    size.warn_if_negative(node, cx);
    Some(NodeManagers { size: combine(&Resource::default(), &size, i64::max), count: count?, label: label?.into() })
}

fn read_own_size(node: Node, cx: &mut Checker) -> Option<Resource> {
    let mut others = cx.map(node)?.filter(|entry| !["memory", "vCores", "count", "label"].contains(&entry.key()));
    let size = resource(amount(node, "memory", cx)?, amount(node, "vCores", cx)?);
    others.try_fold(size, |size, entry| Some(size.with(entry.key(), cx.long(entry, Unit::Count)?)))
}

fn read_metrics(metrics: Node, cx: &mut Checker) -> Option<Cluster> {
    let total = resource(amount(metrics, "totalMB", cx)?, amount(metrics, "totalVirtualCores", cx)?);
    // Other types are only given over all labels, which is the same thing when no node has one.
    let overall = metrics.get("totalClusterResourcesAcrossPartition").and_then(|overall| read_resource(overall, cx));
    let total = overall.filter(|overall| overall.memory == total.memory).unwrap_or(total);
    Some(Cluster { total, is_in_use: is_above_zero(metrics.get("allocatedMB")), ..Cluster::default() })
}

fn read_nodes(reply: Node, cx: &mut Checker) -> Option<Cluster> {
    let mut counts = BTreeMap::<(Resource, &str), u32>::new();
    let mut is_in_use = false;
    for node in items(reply.get("node")) {
        if node.get("state").and_then(Node::as_str).is_some_and(|state| state != "RUNNING") {
            continue;
        }
        let size = read_resource(cx.required(node, node.get("totalResource"), "totalResource")?, cx)?;
        let label = items(node.get("nodeLabels")).into_iter().next().and_then(Node::as_str).unwrap_or_default();
        *counts.entry((size, label)).or_default() += 1;
        is_in_use |= is_above_zero(node.get("usedMemoryMB"));
    }
    let groups = counts.into_iter().map(|((size, label), count)| NodeManagers { size, count, label: label.into() });
    Some(Cluster { is_in_use, ..Cluster::of(groups.collect()) })
}

fn read_resource(node: Node, cx: &mut Checker) -> Option<Resource> {
    let mut size = resource(amount(node, "memory", cx)?, amount(node, "vCores", cx)?);
    for information in items(node.dig(&["resourceInformations", "resourceInformation"])).into_iter().take(MOST_TYPES) {
        match information.get("name").and_then(Node::as_str) {
            None | Some("memory-mb" | "vcores") => {}
            Some(name) => size = size.with(name, amount(information, "value", cx)?),
        }
    }
    Some(size)
}

fn resource(memory: i64, v_cores: i64) -> Resource {
    Resource::new(memory, v_cores.try_into().unwrap_or(i32::MAX))
}

fn combine(a: &Resource, b: &Resource, join: impl Fn(i64, i64) -> i64) -> Resource {
    let standard = resource(join(a.memory, b.memory), join(a.v_cores.into(), b.v_cores.into()));
    let others = a.others().chain(b.others()).take(2 * MOST_TYPES);
    others.fold(standard, |joined, (name, _)| joined.with(name, join(a.other(name), b.other(name))))
}

/// XML has only text, and Hadoop's older JSON quotes its numbers too.
fn quoted_number(node: Node) -> Option<i64> {
    java::parse_setting(node.as_str()?)
}

fn amount(map: Node, key: &str, cx: &mut Checker) -> Option<i64> {
    let node = cx.required(map, map.get(key), key)?;
    Some(quoted_number(node).or_else(|| cx.long(node, Unit::Count))?.max(0))
}

fn is_above_zero(node: Option<Node>) -> bool {
    node.is_some_and(|node| quoted_number(node) > Some(0) || node.as_number() > Some(0.0))
}
