//! Resource names that Ray takes, although they can hardly be what was meant.

use super::Reader;
use super::entries::Entry;
use crate::check::Checker;
use crate::ray::model::nodes::{NodeGroup, addresses, names_a_host};
use crate::report::spelling::{closest, is_respelling};
use crate::report::wording::{Named, listing};
use crate::report::{Effect, Example, Rule};
use crate::tape::Role;
use rustc_hash::FxHashSet;

pub const MISSPELT_RESOURCE: Rule = Rule {
    id: "ray/misspelt-resource",
    summary: "A resource name looks like a slip for a built-in one.",
    explanation: "Names are case-sensitive and otherwise free, so Ray takes `gpu` or `num_cpus` for a custom resource \
        and waits for a node that declares it.",
    upstream: "Ray 2.61, scheduling_ids.cc",
    bad: Example::of("bundle", r#"{"CPU": 4, "gpu": 1}"#),
    good: Example::of("bundle", r#"{"CPU": 4, "GPU": 1}"#),
};

pub const NODE_ADDRESS: Rule = Rule {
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
        others.iter().any(|other| other.eq_ignore_ascii_case(trimmed)) || near && closest(name, [proper]).is_some()
    };
    SPELLINGS.iter().find(slip).map(|spelling| spelling.0).filter(|&proper| proper != name)
}

fn is_doubtful(name: &str) -> bool {
    meant(name).is_some() || names_a_host(name)
}

/// What the nodes say about doubtful names, gathered once for any number of bundles.
pub struct NodeNames<'a> {
    /// The doubtful names that some node does have.
    declared: FxHashSet<&'a str>,
    /// Their addresses, in a list.
    addresses: String,
}

impl<'a> NodeNames<'a> {
    fn of(nodes: &'a [NodeGroup]) -> Self {
        let resources = nodes.iter().flat_map(|node| node.resources.iter());
        let declared = resources.filter(|&(name, quantity)| quantity > 0.0 && is_doubtful(name)).map(|(name, _)| name);
        Self { declared: declared.collect(), addresses: listing(addresses(nodes), "or") }
    }
}

impl Reader<'_> {
    /// Reports a name that no node is likely to have, unless one does. Tells whether it reported.
    pub(super) fn check_name(&mut self, entry: &Entry, cx: &mut Checker) -> bool {
        let (name, nodes) = (entry.name, self.nodes);
        if !is_doubtful(name) {
            return false;
        }
        let known = self.node_names.get_or_insert_with(|| NodeNames::of(nodes.unwrap_or_default()));
        if known.declared.contains(name) {
            return false;
        }
        let effect = if nodes.is_some() { Effect::Hangs } else { Effect::Unknown };
        let problem = if let Some(proper) = meant(name) {
            let who = if nodes.is_some() { "which no node has" } else { "and waits for a node that declares it" };
            let message = format!("Ray takes {} for a custom resource, {who}.", Named(name));
            // An actor's built-in resources have keywords of their own, so there a new name is not enough.
            let is_of_actor = entry.whole().parent().is_some_and(|map| map.site().role == Some(Role::OneActor));
            let is_safe = nodes.is_some() && is_respelling(name, proper) && !is_of_actor;
            let fix = entry.rename(proper).titled(format!("Rename to {proper}"), is_safe);
            MISSPELT_RESOURCE.problem(effect, message, format!("Did you mean {proper}?")).fix(fix)
        } else {
            let message = format!("{} names a host, but Ray's nodes go by IP address.", Named(name));
            let help = match known.addresses.as_str() {
                "" => "Use the node's address, as in node:10.0.0.3. `ray.nodes()` lists them.".into(),
                addresses => format!("Use one of {addresses}."),
            };
            NODE_ADDRESS.problem(effect, message, help)
        };
        entry.report_name(problem, cx);
        true
    }
}
