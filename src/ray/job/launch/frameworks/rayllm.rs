//! RayLLM, which `ray.serve.llm` has replaced. Each model is a deployment whose replicas have a group of workers.
//!
//! The keys are those of `rayllm/backend/server/models.py` in 0.5.0, and of the `LLMConfig` that followed it. The
//! router is not counted, so such a job can fail but not fit.

use crate::ray::job::python::launched::ModelFile;
use crate::syntax::tree::{Data, Entries, Item};
use crate::tape::Span;

/// A larger group is past what any cluster holds, and is counted as one of this size.
const MOST_WORKERS: f64 = 1024.0;

/// Whether the module of an `import_path` is RayLLM's, also under its first name.
pub fn is_meant(module: &str) -> bool {
    matches!(module.split('.').next(), Some("rayllm" | "aviary"))
}

/// Each is a model's config, or the path of one.
pub fn models(application: &Item) -> &[Item] {
    application.get("args").and_then(|args| args.first_among(&["llm_configs", "models"])).map_or(&[], Item::children)
}

/// The application, as if it listed a deployment for each model that is known.
pub fn with_deployments(application: &Item, files: &[ModelFile]) -> Item {
    let deployments = models(application).iter().filter_map(|model| {
        let file = files.iter().find(|file| model.as_str() == Some(&file.written));
        deployment(file.map_or(model, |file| &file.config), model.span())
    });
    let mut entries = Entries(application.children().iter().filter(|it| it.key() != "deployments").cloned().collect());
    entries.put("deployments", &Entries(deployments.collect()).list(application.span()));
    entries.at(application.site())
}

/// All its parts are put at `span`, since the model may be written in another file.
fn deployment(model: &Item, span: Span) -> Option<Item> {
    let number = |path: &[&str]| model.at_path(path).and_then(Item::as_decimal);
    let mut worker = Entries::default();
    let (name, workers) = if model.has_any(&["scaling_config"]) {
        for (resource, key) in [("CPU", "num_cpus_per_worker"), ("GPU", "num_gpus_per_worker")] {
            worker.put_number(resource, number(&["scaling_config", key]).unwrap_or(1.0), span);
        }
        for custom in model.children_at(&["scaling_config", "resources_per_worker"]) {
            worker.put_number(custom.key(), custom.as_decimal()?, span);
        }
        (model.at_path(&["engine_config", "model_id"])?, number(&["scaling_config", "num_workers"])?)
    } else {
        worker.put_number("GPU", 1.0, span);
        let degree = |parallelism| number(&[parallelism, "degree"]).unwrap_or(1.0);
        let workers = degree("tensor_parallelism") * degree("pipeline_parallelism");
        (model.at_path(&["model_loading_config", "model_id"])?, workers)
    };
    let mut scaling = Entries::default();
    let [least, initial] =
        ["min_replicas", "initial_replicas"].map(|key| number(&["deployment_config", "autoscaling_config", key]));
    let least = least.or(number(&["deployment_config", "num_replicas"]))?;
    let initial = initial.unwrap_or(least);
    for (key, count) in [("min_replicas", least), ("initial_replicas", initial), ("max_replicas", initial.max(1.0))] {
        scaling.put(key, &Data::Integer(count).derived(span));
    }
    let mut deployment = Entries::default();
    deployment.put("name", &Data::String(name.as_str()?.into()).derived(span));
    deployment.put("autoscaling_config", &scaling.map(span));
    let bundles = vec![worker.map(span); workers.clamp(1.0, MOST_WORKERS) as usize];
    deployment.put("placement_group_bundles", &Entries(bundles).list(span));
    Some(deployment.map(span)).filter(|_| model.get("enabled").and_then(Item::truth) != Some(false))
}
