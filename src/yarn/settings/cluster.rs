//! The `cluster` context: a resource, or a reply from `/ws/v1/cluster/metrics` or `/ws/v1/cluster/nodes`.

use super::java;
use super::rules::CLUSTER_REPLY;
use crate::check::{Checker, ContextText};
use crate::support::Interner;
use crate::tape::{Node, Tag};
use crate::yarn::Resource;
use crate::yarn::rest_text::{items, parse};
use crate::yarn::wording::complaint;

pub(super) const CLUSTER: ContextText = ContextText { key: "cluster", read: parse };

/// A node reports one amount for each type that the cluster declares, and there are never this many.
const MOST_TYPES: usize = 66;

#[derive(Default)]
pub(crate) struct Cluster {
    /// Of the nodes that have no label.
    pub total: Resource,
    pub partitions: Vec<(String, Resource)>,
}

/// `None` if it is absent, which is noted as skipped, or after reporting that it is unreadable.
pub(crate) fn from_context(cx: &mut Checker) -> Option<Cluster> {
    if cx.context(CLUSTER.key).is_none() {
        cx.skip(CLUSTER.key);
    }
    let opened = cx.open(&CLUSTER)?;
    let root = opened.root();
    let total = match (root.get("clusterMetrics"), root.get("nodes")) {
        (Some(metrics), _) => read_metrics(metrics, cx)?,
        (_, Some(nodes)) => return read_nodes(nodes, cx),
        _ if root.get("memory").is_none()
            && root.is(Tag::Map)
            && root.children().next().is_some_and(|first| first.is(Tag::Map) || first.is(Tag::List)) =>
        {
            const HELP: &str =
                "Paste the reply from /ws/v1/cluster/metrics or /ws/v1/cluster/nodes, or give memory and vCores.";
            cx.report(
                root,
                complaint!(CLUSTER_REPLY, Rejects, "This does not give the size of the cluster.", HELP).about(&[]),
            );
            return None;
        }
        _ => read_size(root, cx)?,
    };
    Some(Cluster { total, ..Cluster::default() })
}

/// A resource that stands for nodes, and so has no amount below 0.
pub(crate) fn read_size(node: Node, cx: &mut Checker) -> Option<Resource> {
    let size = Resource::from_node(node, cx)?;
    size.warn_if_negative(node, cx);
    Some(combine(&Resource::default(), &size, i64::max))
}

fn read_metrics(metrics: Node, cx: &mut Checker) -> Option<Resource> {
    let total = Resource::new(amount(metrics, "totalMB", cx)?, amount(metrics, "totalVirtualCores", cx)? as i32);
    // Other types are only given over all labels, which is the same thing when no node has one.
    let overall = metrics.get("totalClusterResourcesAcrossPartition").and_then(|overall| read_resource(overall, cx));
    Some(overall.filter(|overall| overall.memory == total.memory).unwrap_or(total))
}

fn read_nodes(nodes: Node, cx: &mut Checker) -> Option<Cluster> {
    let (mut cluster, mut labels) = (Cluster::default(), Interner::default());
    for node in items(nodes.get("node")) {
        if node.get("state").and_then(Node::as_str).is_some_and(|state| state != "RUNNING") {
            continue;
        }
        let size = read_resource(cx.required(node, node.get("totalResource"), "totalResource")?, cx)?;
        let sum = match items(node.get("nodeLabels")).first().and_then(|label| label.as_str()) {
            None | Some("") => &mut cluster.total,
            Some(label) => {
                let place = labels.intern(label);
                if place == cluster.partitions.len() {
                    cluster.partitions.push((label.into(), Resource::default()));
                }
                &mut cluster.partitions.get_mut(place)?.1
            }
        };
        *sum = combine(sum, &size, i64::saturating_add);
    }
    Some(cluster)
}

fn read_resource(node: Node, cx: &mut Checker) -> Option<Resource> {
    let mut resource = Resource::new(amount(node, "memory", cx)?, amount(node, "vCores", cx)? as i32);
    for information in items(node.dig(&["resourceInformations", "resourceInformation"])).into_iter().take(MOST_TYPES) {
        match information.get("name").and_then(Node::as_str) {
            None | Some("memory-mb" | "vcores") => {}
            Some(name) => resource = resource.with(name, amount(information, "value", cx)?),
        }
    }
    Some(resource)
}

fn combine(a: &Resource, b: &Resource, join: fn(i64, i64) -> i64) -> Resource {
    let v_cores = join(a.v_cores.into(), b.v_cores.into()).min(i32::MAX.into()) as i32;
    let mut joined = Resource::new(join(a.memory, b.memory), v_cores);
    for (name, _) in a.others().chain(b.others()).take(2 * MOST_TYPES) {
        joined = joined.with(name, join(a.other(name), b.other(name)));
    }
    joined
}

/// XML has only text, and Hadoop's older JSON quotes its numbers too.
fn amount(map: Node, key: &str, cx: &mut Checker) -> Option<i64> {
    let node = cx.required(map, map.get(key), key)?;
    node.as_str()
        .and_then(java::parse_setting)
        .or_else(|| cx.long(node, crate::check::Unit::Count))
        .map(|amount| amount.max(0))
}
