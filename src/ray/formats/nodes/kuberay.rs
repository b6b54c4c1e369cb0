//! KubeRay's RayCluster, alone or inside a RayJob or RayService.

use super::{adjustable, labels, node, quantity};
use crate::ray::formats::editing::Form;
use crate::ray::formats::request::{Made, Making, Stop, count};
use crate::ray::formats::script::group::translate;
use crate::syntax::python::Evaluator;
use crate::syntax::tree::{Entries, Item, overriding};
use crate::syntax::{Reading, Site, Span};

const NO_MAXIMUM: f64 = i32::MAX as f64;

pub fn read(spec: &Item, reading: &mut Reading) -> Result<Item, Stop> {
    let autoscales = spec.get("enableInTreeAutoscaling").and_then(Item::truth) == Some(true);
    let mut nodes = Vec::new();
    if let Some(head) = spec.get("headGroupSpec") {
        let mut node = group(head, reading)?;
        node.put_word("name", "head");
        nodes.push(node.at(Site::derived(head.site().key)));
    }
    for workers in spec.under("workerGroupSpecs") {
        let mut node = group(workers, reading)?;
        let mut given =
            |key, default| workers.get(key).map_or(Ok(default), |written| count(Some(written), 0.0, reading));
        let (least, most) = (given("minReplicas", 0.0)?, given("maxReplicas", NO_MAXIMUM)?);
        let replicas = given("replicas", 0.0)?.max(least).min(most);
        let is_suspended = workers.get("suspend").and_then(Item::truth) == Some(true);
        let hosts = if is_suspended { 0.0 } else { given("numOfHosts", 1.0)? };
        let (name, cap) = (workers.get("groupName"), workers.get("maxReplicas"));
        let span = name.unwrap_or(workers).span();
        let (largest, written, cap) =
            if autoscales { (most, cap, None) } else { (replicas, workers.get("replicas"), cap) };
        node.put_some("name", name);
        node.put("count", &adjustable((largest * hosts).min(NO_MAXIMUM), written.filter(|_| hosts == 1.0), cap, span));
        if autoscales {
            node.put_number("minCount", (replicas * hosts).min(NO_MAXIMUM), span);
        }
        nodes.push(node.at(Site::derived(span)));
    }
    Ok(Item::list(nodes, spec.site().key))
}

/// Each resource is taken from the last of these that gives it: requests, limits, `rayStartParams`, the group's own.
fn group(group: &Item, reading: &mut Reading) -> Result<Entries, Stop> {
    let mut found = Entries::default();
    let container = group.under("template spec containers").first().unwrap_or(group);
    for entry in container.under("resources requests").iter().chain(container.under("resources limits")) {
        let (key, quantity) = (entry.key(), quantity(entry));
        let is_gpu = (key.ends_with("gpu") || key.starts_with("nvidia.com/mig-")) && quantity.as_number() != Some(0.0);
        let name = translate(key, "cpu memory google.com/tpu aws.amazon.com/neuroncore", "CPU memory TPU neuron_cores");
        if let Some(name) = name.or(is_gpu.then_some("GPU")) {
            found.put(name, &quantity);
        }
    }
    for entry in group.under("rayStartParams") {
        if let Some(name) =
            translate(entry.key(), "num-cpus num-gpus memory object-store-memory", "CPU GPU memory object_store_memory")
        {
            found.put(name, &quantity(entry));
        }
    }
    if group.under("resources").is_empty() {
        found.0.append(&mut quoted_resources(group.dig("rayStartParams resources"), reading)?.0);
    }
    for entry in group.under("resources") {
        found.put(entry.key(), &quantity(entry));
    }
    let mut node =
        node(Item::map(overriding(&found.0), container.get("resources").unwrap_or(group).span()), "declared");
    let mut all = Entries::default();
    let listed = group.dig("rayStartParams labels").and_then(Item::as_str).unwrap_or_default();
    for (key, value) in listed.trim_matches(['"', '\'']).split(',').filter_map(|label| label.split_once('=')) {
        all.put_word(key.trim(), value.trim());
    }
    all.0.extend_from_slice(group.under("labels"));
    node.put("labels", &labels(&Item::map(overriding(&all.0), Span::default())));
    Ok(node)
}

/// Resources as JSON in a string, which may have a shell's quotes and escapes around it.
fn quoted_resources(written: Option<&Item>, reading: &mut Reading) -> Result<Entries, Stop> {
    let mut resources = Entries::default();
    let Some(written) = written.filter(|written| written.as_str() != Some("")) else { return Ok(resources) };
    let json: String =
        written.as_str().unwrap_or_default().trim().trim_matches(['"', '\'']).chars().filter(|&c| c != '\\').collect();
    let Some(map) = Evaluator::standalone(&json, Span::new(0, json.len())).ok().filter(Item::is_map) else {
        let (message, help) =
            ("These resources are not a JSON object in a string.", r#"Write them as '"{\"name\": 1}"'."#);
        return Err(reading.unreadable(written.span(), message, help));
    };
    for entry in map.children() {
        resources.0.push(entry.at(Site::derived(written.span())));
    }
    Ok(resources)
}

/// The actor that runs a RayJob's entrypoint.
pub fn entrypoint(spec: &Item, reading: &mut Reading) -> Making {
    let mut resources = quoted_resources(spec.get("entrypointResources"), reading)?;
    let span = spec.get("entrypoint").unwrap_or(spec).span();
    resources.put("CPU", spec.get("entrypointNumCpus").unwrap_or(&Item::derived(0.0, span)));
    resources.put_some("GPU", spec.get("entrypointNumGpus"));
    let (resources, mut fields) = (resources.at(Site::derived(span)), Entries::default());
    fields.put("resources", &resources);
    let mut made = Made::of(fields, &resources, Form::Plain);
    made.context.put_word("target", "actor");
    Ok(made)
}
