//! The values of the Helm chart of vLLM's production stack, by its `templates/ray-cluster.yaml` in 0.1.12.
//!
//! A model with a `raySpec` gets a RayCluster of its own, on whose head `vllm serve` runs. The others run outside Ray.

use crate::syntax::shell::quote;
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::Span;

/// Each such model, as a RayJob that would do the same.
pub fn ray_jobs(values: &Item) -> Vec<Item> {
    let is_off = |map: &Item, key| map.get(key).and_then(Item::truth) == Some(false);
    let engines = values.get("servingEngineSpec").filter(|engines| !is_off(engines, "enableEngine"));
    let models = engines.map_or(&[][..], |engines| engines.children_at(&["modelSpec"]));
    models.iter().filter(|model| !is_off(model, "enabled")).filter_map(ray_job).collect()
}

fn ray_job(model: &Item) -> Option<Item> {
    let (ray, span) = (model.get("raySpec").filter(|ray| ray.is_true("enabled"))?, model.span());
    let mut workers = group(model);
    workers.put_word("groupName", "ray");
    workers.put_some("replicas", model.get("replicaCount"));
    let mut cluster = Entries::default();
    cluster.put("headGroupSpec", &group(ray.get("headNode")?).map(span));
    cluster.put("workerGroupSpecs", &Entries(vec![workers.map(span)]).list(span));
    let mut spec = Entries::default();
    spec.put(
        "entrypoint",
        &Data::String(command(model).into()).derived(model.get("vllmConfig").unwrap_or(model).span()),
    );
    spec.put("rayClusterSpec", &cluster.map(span));
    Some(only("spec", &spec.map(span), span))
}

fn command(model: &Item) -> String {
    let word = |item: &Item| item.as_number().map(|number| number.to_string()).or_else(|| item.as_str().map(quote));
    let mut words = vec!["vllm serve model --distributed-executor-backend ray".to_owned()];
    for (key, flag) in
        [("tensorParallelSize", "--tensor-parallel-size"), ("pipelineParallelSize", "--pipeline-parallel-size")]
    {
        words.extend(model.at_path(&["vllmConfig", key]).and_then(word).map(|size| format!("{flag} {size}")));
    }
    words.extend(model.children_at(&["vllmConfig", "extraArgs"]).iter().filter_map(word));
    words.join(" ")
}

/// The spec of a group whose one container has the `resources` of these values, or else what their other keys ask for.
fn group(values: &Item) -> Entries {
    let span = values.span();
    let mut limits = Entries::default();
    limits.put_some("cpu", values.get("limitCPU").or(values.get("requestCPU")));
    limits.put_some("memory", values.get("limitMemory").or(values.get("requestMemory")));
    let device = values.get("requestGPUType").and_then(Item::as_str).unwrap_or("nvidia.com/gpu");
    limits.put_some(device, values.get("requestGPU").filter(|count| count.as_decimal() > Some(0.0)));
    let asked = only("limits", &limits.map(span), span);
    let resources = values.get("resources").filter(|own| !own.children().is_empty()).unwrap_or(&asked);
    let containers = Entries(vec![only("resources", resources, span)]).list(span);
    let mut group = Entries::default();
    group.put("template", &only("spec", &only("containers", &containers, span), span));
    group
}

/// A map with one key.
fn only(key: &str, value: &Item, span: Span) -> Item {
    Entries(vec![value.named(key)]).map(span)
}
