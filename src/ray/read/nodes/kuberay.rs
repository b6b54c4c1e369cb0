//! KubeRay's RayCluster, alone or inside a RayJob or RayService.

use super::{adjustable, labels, node, quantity};
use crate::ray::read::draft::Draft;
use crate::ray::read::notices;
use crate::support::Scan;
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Data, Entries, Item, overriding};
use crate::syntax::words::translate;
use crate::tape::Span;

const NO_MAXIMUM: f64 = i32::MAX as f64;
/// What a container or `rayStartParams` calls a resource, and what Ray does.
const KEYS: &str = "cpu num-cpus num-gpus memory object-store-memory google.com/tpu aws.amazon.com/neuroncore";
const RESOURCES: &str = "CPU CPU GPU memory object_store_memory TPU neuron_cores";

pub fn read(spec: &Item, nodes: &mut Entries, draft: &mut Draft) {
    let autoscales = spec.is_true("enableInTreeAutoscaling");
    if let Some(head) = spec.get("headGroupSpec") {
        let mut node = group(head, draft);
        node.put_word("name", "head");
        // More nodes like a lone head are workers with its spec, unless that has what only a head may.
        if spec.entry("workerGroupSpecs").is_none() && !head.has("serviceType headService enableIngress ingressOptions")
        {
            node.put("count", &Data::Integer(1.0).at(head.site()));
        }
        nodes.add(&node.map(head.key_span()));
    }
    for workers in spec.under("workerGroupSpecs") {
        let mut node = group(workers, draft);
        let mut given = |key, default| draft.count(workers, key, 0, default);
        let (least, most) = (given("minReplicas", 0.0), given("maxReplicas", NO_MAXIMUM));
        let replicas = given("replicas", 0.0).max(least).min(most);
        let hosts = if workers.is_true("suspend") { 0.0 } else { given("numOfHosts", 1.0) };
        let (name, cap) = (workers.get("groupName"), workers.get("maxReplicas"));
        let span = name.unwrap_or(workers).span();
        let (largest, written, cap) =
            if autoscales { (most, cap, None) } else { (replicas, workers.get("replicas"), cap) };
        node.put_some("name", name);
        node.put("count", &adjustable((largest * hosts).min(NO_MAXIMUM), written.filter(|_| hosts == 1.0), cap, span));
        if autoscales {
            node.put_number("minCount", (replicas * hosts).min(NO_MAXIMUM), span);
        }
        nodes.add(&node.map(span));
    }
}

/// Each resource is taken from the last of these that gives it: requests, limits, `rayStartParams`, the group's own.
fn group(group: &Item, draft: &mut Draft) -> Entries {
    let mut found = Entries::default();
    let container = group.under("template spec containers").first().unwrap_or(group);
    for &(holder, keys) in
        &[(container, "resources requests"), (container, "resources limits"), (group, "rayStartParams")]
    {
        for entry in holder.under(keys) {
            let (key, quantity) = (entry.key(), quantity(entry));
            let is_gpu = (key.ends_with("gpu") || key.has("nvidia.com/mig-")) && quantity.truth() != Some(false);
            if let Some(name) = translate(key, KEYS, RESOURCES).or(is_gpu.then_some("GPU")) {
                found.put(name, &quantity);
            }
        }
    }
    if group.under("resources").is_empty() {
        add_quoted(group.dig("rayStartParams resources"), &mut found, draft);
    }
    for entry in group.under("resources") {
        found.put(entry.key(), &quantity(entry));
    }
    let span = container.get("resources").unwrap_or(group).span();
    let (mut node, mut all) = (node(&Entries(overriding(&found.0)).map(span), "declared"), Entries::default());
    let listed = group.dig("rayStartParams labels").and_then(Item::as_str).unwrap_or_default();
    for label in unquoted(listed).parts(",") {
        if let Some((key, value)) = label.cut("=") {
            all.put_word(key.trim(), value.trim());
        }
    }
    all.add_all(group.under("labels"));
    node.put("labels", &labels(&overriding(&all.0), span));
    node
}

/// Without the quotes that it has for a shell.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    if let [b'"' | b'\'', .., b'"' | b'\''] = text.as_bytes() {
        text.get(1..text.len() - 1).unwrap_or(text)
    } else {
        text
    }
}

/// Adds resources that are given as JSON in a string.
fn add_quoted(written: Option<&Item>, resources: &mut Entries, draft: &mut Draft) {
    let Some(written) = written.filter(|written| written.truth() != Some(false)) else { return };
    let json = unquoted(written.as_str().unwrap_or_default()).replaced(&[("\\", "")]);
    match Evaluator::standalone(&json, Span::new(0, json.len())) {
        Ok(map) if map.is_map() => {
            for entry in map.children() {
                resources.put(entry.key(), &entry.data().clone().derived(written.span()));
            }
        }
        _ => draft.refuse(&notices::NOT_JSON, written.span(), "", ""),
    }
}

/// The actor that runs a RayJob's entrypoint.
pub fn entrypoint(spec: &Item, draft: &mut Draft) -> Option<Item> {
    let (mut resources, span) = (Entries::default(), spec.get("entrypoint").unwrap_or(spec).span());
    resources.put("CPU", spec.get("entrypointNumCpus").unwrap_or(&Item::derived(0.0, span)));
    resources.put_some("GPU", spec.get("entrypointNumGpus"));
    add_quoted(spec.get("entrypointResources"), &mut resources, draft);
    let resources = resources.map(span);
    draft.fields.put("resources", &resources);
    draft.context.put_word("target", "actor");
    draft.finish(&resources)
}
