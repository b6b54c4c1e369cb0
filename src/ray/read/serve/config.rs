//! A Serve config file, or any part of one that was pasted alone.

use super::schema::{APPLICATION, CONFIG};
use super::{deployment, llm};
use crate::ray::model::keywords;
use crate::ray::read::draft::Draft;
use crate::ray::read::keys::{Stray, meant, strays};
use crate::ray::read::rules::{NOT_MODELLED, SERVE};
use crate::report::Effect;
use crate::report::wording::Quoted;
use crate::syntax::tree::Item;
use crate::tape::Span;
use rustc_hash::FxHashSet;

/// The keys under which deployments are found. The items of a list have none.
const HOLDERS: &[&str] =
    &["", "applications", "deployments", "args", "llm_configs", "llm_config", "prefill_config", "decode_config"];
/// What `build_openai_app` takes.
const LLM_ARGS: &[&str] = &["llm_configs", "ingress_cls_config", "ingress_deployment_config"];

/// A deployment or a model that a config lists.
pub struct Listed {
    options: Item,
    is_model: bool,
    target_capacity: Option<f64>,
    /// The whole config, for the first that it lists, which answers for the rest of its keys.
    config: Option<Item>,
}

impl Listed {
    /// An alias is listed where it is used, which keeps the requests in order.
    pub fn span(&self) -> Span {
        Some(self.options.site().entry).filter(|entry| !entry.is_empty()).unwrap_or(self.options.span())
    }

    pub(in crate::ray::read) fn record(&self, draft: &mut Draft) -> Option<Item> {
        if let Some(config) = &self.config {
            check(config, draft);
        }
        if self.is_model {
            llm::record(&self.options, self.target_capacity, draft)
        } else {
            deployment::of_config(&self.options, self.target_capacity, draft)
        }
    }
}

pub fn find(config: &Item) -> Vec<Listed> {
    let mut found = Vec::new();
    visit(config, false, None, &mut found);
    found
}

/// What stands in `deployments` is one even if it sets nothing, and then has Serve's defaults.
fn visit(item: &Item, in_deployments: bool, target_capacity: Option<f64>, found: &mut Vec<Listed>) {
    let is_model = item.has_any(&["model_loading_config", "engine_kwargs"]);
    let has_defaults = in_deployments || item.has_any(&["num_replicas", "autoscaling_config"]);
    let has_group = keywords::DEPLOYMENT.keywords().any(|option| item.has_any(&[option]));
    if is_model || has_group || item.entry("ray_actor_options").map_or(has_defaults, asks_for_something) {
        return found.push(Listed { options: item.clone(), is_model, target_capacity, config: None });
    }
    let (first, capacity) = (found.len(), item.entry("target_capacity").and_then(percentage).or(target_capacity));
    for child in item.children().iter().filter(|child| HOLDERS.contains(&child.key())) {
        visit(child, item.key() == "deployments" && child.is_map(), capacity, found);
    }
    if let Some(first) = found.get_mut(first).filter(|_| item.has_any(&["applications"])) {
        first.config = Some(item.clone());
    }
}

fn asks_for_something(options: &Item) -> bool {
    let asks = |option: &Item| option.key() != "runtime_env" && option.truth() != Some(false);
    !options.has_any(&["num_cpus"]) || options.children().iter().any(asks)
}

fn percentage(value: &Item) -> Option<f64> {
    value.as_decimal().filter(|percent| (0.0..=100.0).contains(percent))
}

/// Checks what a config says above its deployments.
fn check(config: &Item, draft: &mut Draft) {
    check_keys(config, CONFIG, &["applications", "target_capacity"], draft);
    if let Some(capacity) = config.get("target_capacity").filter(|capacity| percentage(capacity).is_none()) {
        let message = "target_capacity must be a percentage, from 0 to 100.";
        draft.report(capacity, SERVE.problem(Effect::Rejects, message, "Write such a number, or remove it."));
    }
    let applications = config.children_at(&["applications"]);
    for application in applications {
        check_application(application, draft);
    }
    check_unique(applications, "name", "default", draft);
    check_unique(applications, "route_prefix", "/", draft);
}

fn check_application(application: &Item, draft: &mut Draft) {
    check_keys(application, APPLICATION, &["deployments", "args", "import_path"], draft);
    if let Some(address) = application.first_among(&["host", "port"]) {
        let message = format!("Serve does not take {} in one of several applications.", address.key());
        draft.report(address, SERVE.problem(Effect::Rejects, message, "Move it into http_options, at the top."));
    }
    let Some(args) = application.get("args") else { return };
    if application.get("import_path").and_then(Item::as_str) == Some("ray.serve.llm:build_openai_app") {
        draft.check_keys(args, LLM_ARGS, Stray::RefusedBy("build_openai_app"));
    }
    for file in args.children_at(&["llm_configs"]) {
        if let Some(path) = file.as_str() {
            let message = format!("The model in {} is not counted.", Quoted(path));
            draft
                .report(file, NOT_MODELLED.problem(Effect::Unknown, message, "Write its config in place of the path."));
        }
    }
}

/// Serve drops a key that it does not know. That matters if one of `placing` was meant.
fn check_keys(map: &Item, known: &[&'static str], placing: &[&str], draft: &mut Draft) {
    for entry in strays(map, known) {
        // Other keys may be there only to hold a YAML anchor.
        if let Some(meant) = meant(entry, map, known.iter().copied()) {
            let stray = if placing.contains(&meant) { Stray::Uncounted } else { Stray::Dropped };
            draft.report_stray(entry, map, Some(meant), stray);
        }
    }
}

/// An application with no `import_path` is only an excerpt, so its defaults are not held against it.
fn check_unique(applications: &[Item], key: &str, default: &'static str, draft: &mut Draft) {
    let mut seen = FxHashSet::default();
    for application in applications.iter().filter(|application| application.has_any(&["import_path"])) {
        let entry = application.entry(key);
        if let Some(value) = entry.map_or(Some(default), Item::as_str).filter(|&value| !seen.insert(value)) {
            let by_default = if entry.is_none() { ", which is the default" } else { "" };
            let message = format!("Serve refuses a second application with the {key} {}{by_default}.", Quoted(value));
            let problem = SERVE.problem(Effect::Rejects, message, format!("Give each its own {key}."));
            draft.report(entry.or(application.entry("import_path")).unwrap_or(application), problem);
        }
    }
}
