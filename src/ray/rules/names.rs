//! Resource names that Ray takes, although they can hardly be what was meant.

use super::bundle::Reader;
use super::entries::Entry;
use crate::check::Checker;
use crate::ray::model::nodes::NodeGroup;
use crate::report::wording::Named;
use crate::report::{Effect, Example, Rule};
use crate::support::{Interner, Scan, closest};

pub(in crate::ray) const HEAD: &str = "node:__internal_head__";

pub(in crate::ray) const MISSPELT_RESOURCE: Rule = Rule {
    id: "ray/misspelt-resource",
    summary: "A resource name looks like a slip for a built-in one.",
    explanation: "Names are case-sensitive and otherwise free, so Ray takes `gpu` or `num_cpus` for a custom resource \
        and waits for a node that declares it.",
    upstream: "Ray 2.61, scheduling_ids.cc",
    bad: Example::of("bundle", r#"{"CPU": 4, "gpu": 1}"#),
    good: Example::of("bundle", r#"{"CPU": 4, "GPU": 1}"#),
};

pub(in crate::ray) const NODE_ADDRESS: Rule = Rule {
    id: "ray/node-address",
    summary: "A `node:` resource names a host, and not an IP address.",
    explanation: "Each node has the resource `node:` followed by the address that it joined the cluster with.",
    upstream: "Ray 2.61, resource_and_label_spec.py",
    bad: Example::of("bundle", r#"{"node:worker-3": 0.01}"#),
    good: Example::of("bundle", r#"{"node:10.0.0.3": 0.01}"#),
};

const SPELLINGS: [(&str, &[&str]); 5] = [
    ("CPU", &["cpu", "cpus", "num_cpus", "num_cpu", "num-cpus", "vcores"]),
    ("GPU", &["gpu", "gpus", "num_gpus", "num_gpu", "num-gpus", "nvidia.com/gpu"]),
    ("TPU", &["tpu", "tpus", "num_tpus", "google.com/tpu"]),
    ("memory", &["mem", "ram"]),
    ("object_store_memory", &[]),
];

/// The name that this one is probably a slip for.
fn meant(name: &str) -> Option<&'static str> {
    let trimmed = name.trim();
    let slip = |&&(proper, others): &&(&str, &[&str])| {
        let near = proper.len() > 3 && name.len().abs_diff(proper.len()) < 3 && name.len() > 4;
        others.iter().any(|other| other.eq_ignore_ascii_case(trimmed)) || near && closest(name, &[proper]).is_some()
    };
    SPELLINGS.iter().find(slip).map(|spelling| spelling.0).filter(|&proper| proper != name)
}

pub(in crate::ray) fn is_address(text: &str) -> bool {
    text.has(":") || text.parts(".").count() == 4 && text.is_all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// Whether this is a `node:` resource that no node would give itself.
pub(in crate::ray) fn names_a_host(name: &str) -> bool {
    name != HEAD && name.strip_prefix("node:").is_some_and(|host| !is_address(host))
}

/// What the nodes say about doubtful names, gathered once for any number of bundles.
pub(in crate::ray) struct Directory {
    /// The doubtful names that some node does have.
    declared: Interner,
    /// Their addresses, in a list.
    addresses: String,
}

fn is_doubtful(name: &str) -> bool {
    meant(name).is_some() || names_a_host(name)
}

impl Directory {
    fn of(nodes: &[NodeGroup]) -> Self {
        let mut declared = Interner::default();
        for node in nodes {
            for (name, quantity) in node.resources.iter() {
                if quantity > 0.0 && is_doubtful(name) {
                    declared.intern(name);
                }
            }
        }
        let addresses = NodeGroup::list(nodes, true, "or");
        Self { declared, addresses }
    }
}

/// Reports a name that no node is likely to have, unless one does. Tells whether it reported.
pub(in crate::ray) fn check_asked(entry: &Entry, reader: &mut Reader, cx: &mut Checker) -> bool {
    let (name, nodes) = (entry.name, reader.nodes);
    if !is_doubtful(name) {
        return false;
    }
    let Directory { declared, addresses } =
        reader.directory.get_or_insert_with(|| Directory::of(nodes.unwrap_or_default()));
    if declared.get(name).is_some() {
        return false;
    }
    let given = nodes.is_some();
    let effect = if given { Effect::Hangs } else { Effect::Unknown };
    let problem = if let Some(proper) = meant(name) {
        let who = if given { "which no node has" } else { "and waits for a node that declares it" };
        let message = format!("Ray takes {} for a custom resource, {who}.", Named(name));
        let fix = entry.rename(proper).titled(format!("Rename to {proper}"), given);
        MISSPELT_RESOURCE.problem(effect, message, format!("Did you mean {proper}?")).fix(fix)
    } else {
        let message = format!("{} names a host, but Ray's nodes go by IP address.", Named(name));
        let help = match addresses.is_empty() {
            true => "Use the node's address, as in node:10.0.0.3. `ray.nodes()` lists them.".into(),
            false => format!("Use one of {addresses}."),
        };
        NODE_ADDRESS.problem(effect, message, help)
    };
    entry.report_name(problem, cx);
    true
}
