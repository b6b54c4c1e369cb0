//! Serve's `LLMConfig`: a bundle for each device of the engine, with the replica's actor added to the first.

use super::schema::{Written, check_layer, check_slips, check_together, exclusive, not_here};
use super::{actor, replicas};
use crate::ray::model::keywords;
use crate::ray::model::quantity::is_device;
use crate::ray::model::words::Worded;
use crate::ray::read::draft::{Draft, copies, of_one_actor, without_zeros, written};
use crate::ray::read::keys::{Stray, meant, strays};
use crate::ray::read::rules::SERVE;
use crate::ray::rules::DEVICE_FRACTION;
use crate::report::Effect;
use crate::report::spelling::closest;
use crate::report::wording::{Numeral, Quoted};
use crate::syntax::tree::{Entries, Item, merged};
use crate::tape::Span;

const KEYS: &[&str] = &[
    "model_loading_config",
    "engine_kwargs",
    "accelerator_type",
    "accelerator_config",
    "placement_group_config",
    "deployment_config",
    "runtime_env",
    "llm_engine",
    "lora_config",
    "server_cls",
    "experimental_configs",
    "log_engine_metrics",
    "callback_config",
];
const MODEL_KEYS: &[&str] = &["model_id", "model_source", "tokenizer_source"];
const GROUP_KEYS: &[&str] = &["bundles", "bundle_per_worker", "strategy"];
/// The options of an engine that decide how many devices it takes.
const SIZES: &[&str] = &["tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size"];
/// The names in `ray.util.accelerators`, and `A10`, which Serve reads as `A10G`.
const ACCELERATORS: &[&str] = &[
    "V100",
    "P100",
    "T4",
    "P4",
    "K80",
    "A10",
    "A10G",
    "L4",
    "L40S",
    "A100",
    "A100-40G",
    "A100-80G",
    "H100",
    "H200",
    "H20",
    "B200",
    "B300",
    "GB200",
    "GB300",
    "RTX-PRO-6000",
    "MXC500",
    "MXC550",
    "Ascend910B",
    "Ascend910B4",
    "FURIOSA_RNGD",
    "MOBILINT_ARIES",
    "MOBILINT_REGULUS",
    "aws-neuron-core",
];
/// What the other names there start with.
const ACCELERATOR_FAMILIES: &[&str] = &["TPU-V", "AMD-", "Intel-", "Apple-", "M1", "M2", "M3"];

pub(in crate::ray::read) fn record(config: &Item, target_capacity: Option<f64>, draft: &mut Draft) -> Option<Item> {
    check(config, draft);
    let none = Entries::default().map(config.span());
    let deployment = draft.known(config.get("deployment_config")).unwrap_or(&none);
    check_layer(deployment, Written::InPython, draft);
    for option in keywords::DEPLOYMENT.keywords().filter_map(|option| deployment.first_among(&[option])) {
        draft.report(option, not_here(option, "placement_group_config"));
    }
    draft.leave_out(config.at_path(&["accelerator_config", "topology"]));

    let (mut bundles, span) = engine_bundles(config, draft);
    if let Some(first) = bundles.0.first_mut() {
        let mut both = actor::resources(deployment, Written::InPython, draft);
        check_fractions(&both, first, draft);
        both.add_all(first.children());
        *first = Entries(merged(&both.0, sum)).at(first.site());
    }
    draft.fields.put("bundles", &bundles.list(span));
    draft.fields.put_some("strategy", config.at_path(&["placement_group_config", "strategy"]));
    draft.name = config.at_path(&["model_loading_config", "model_id"]).cloned();
    let data_parallel_size = draft.count(config.at_path(&["engine_kwargs", "data_parallel_size"]), 1).unwrap_or(1);
    check_together(deployment, draft);
    replicas::imply_copies(deployment, data_parallel_size, target_capacity, draft);
    draft.finish(config)
}

fn check(config: &Item, draft: &mut Draft) {
    let refused = Stray::RefusedBy("An LLMConfig");
    for entry in strays(config, KEYS) {
        match entry.key() {
            "resources_per_bundle" => {
                draft.report(entry, not_here(entry, "bundle_per_worker in placement_group_config"))
            }
            key if SIZES.contains(&key) => draft.report_misplaced(entry, "engine_kwargs", refused),
            key if MODEL_KEYS.contains(&key) => draft.report_misplaced(entry, "model_loading_config", refused),
            "num_replicas" | "autoscaling_config" | "ray_actor_options" => {
                draft.report_misplaced(entry, "deployment_config", refused)
            }
            _ => draft.report_stray(entry, config, meant(entry, config, KEYS.iter().copied()), refused),
        }
    }
    if let Some(model) = config.get("model_loading_config") {
        draft.check_keys(model, MODEL_KEYS, Stray::RefusedBy("model_loading_config"));
    }
    check_slips(config.get("engine_kwargs"), SIZES, Stray::NotOfEngine, draft);
    if let Some(group) = written(config, "placement_group_config") {
        draft.check_keys(group, GROUP_KEYS, Stray::RefusedBy("placement_group_config"));
        match (group.get("bundles"), group.get("bundle_per_worker")) {
            (Some(bundles), Some(_)) => draft.report(bundles, exclusive("bundles", "bundle_per_worker")),
            (None, None) => {
                let message = "placement_group_config needs bundles or bundle_per_worker.";
                draft.report(group, SERVE.problem(Effect::Rejects, message, "Add bundle_per_worker: {GPU: 1}."));
            }
            _ => {}
        }
    }
    if let Some(accelerator) = written(config, "accelerator_type") {
        check_accelerator(accelerator, device(config), draft);
    }
}

fn check_accelerator(accelerator: &Item, device: Option<&str>, draft: &mut Draft) {
    let name = accelerator.as_str().unwrap_or_default();
    let is_known = ACCELERATORS.contains(&name) || ACCELERATOR_FAMILIES.iter().any(|family| name.starts_with(family));
    let (message, help) = match device {
        _ if !is_known => (
            format!("An LLMConfig takes no accelerator_type {}.", Quoted(name)),
            closest(name, ACCELERATORS.iter().copied())
                .map_or("Use a name from ray.util.accelerators.".into(), |meant| format!("Did you mean {meant}?")),
        ),
        Some(device) if device != device_of(name) => (
            format!(
                "accelerator_type {} needs an engine on {}s, and this one is on {device}s.",
                Quoted(name),
                device_of(name)
            ),
            "Change the bundles or accelerator_config, or remove accelerator_type.".into(),
        ),
        _ => return,
    };
    draft.report(accelerator, SERVE.problem(Effect::Rejects, message, help));
}

fn device_of(accelerator: &str) -> &'static str {
    if accelerator.starts_with("TPU") { "TPU" } else { "GPU" }
}

/// The resource that the engine runs on, or `None` if that is only known at run time.
fn device(config: &Item) -> Option<&'static str> {
    if let Some(kind) = config.at_path(&["accelerator_config", "kind"]) {
        return ["CPU", "TPU", "GPU"]
            .into_iter()
            .find(|device| kind.as_str().is_some_and(|kind| kind.eq_ignore_ascii_case(device)));
    }
    let Some(given) =
        config.get("placement_group_config").and_then(|group| group.get("bundles").or(group.get("bundle_per_worker")))
    else {
        return Some(device_of(config.get("accelerator_type").and_then(Item::as_str).unwrap_or_default()));
    };
    let bundles = if given.is_list() { given.children() } else { std::slice::from_ref(given) };
    for device in ["TPU", "GPU"] {
        for quantity in bundles.iter().filter_map(|bundle| bundle.get(device)) {
            if quantity.truth()? {
                return Some(device);
            }
        }
    }
    Some("CPU")
}

/// A fraction on the actor is added to the engine's whole devices, which the group's own rule could not explain.
fn check_fractions(actor: &Entries, first: &Item, draft: &mut Draft) {
    for entry in actor.0.iter().filter(|entry| is_device(entry.key())) {
        let name = entry.key();
        let Some((own, engine)) = entry.as_number().zip(first.get(name).and_then(Item::as_number)) else { continue };
        if own + engine > 1.0 && (own + engine).fract() != 0.0 {
            let message = format!(
                "Serve adds the actor's {} to the {} of the engine's first bundle, and Ray refuses {}.",
                Worded(name, own),
                Worded(name, engine),
                Worded(name, own + engine),
            );
            let help = format!(
                "To share a device, remove it here, and give placement_group_config a bundle_per_worker of {{{name}: {}}}.",
                Numeral(own),
            );
            draft.refuse(entry.span(), DEVICE_FRACTION.problem(Effect::Rejects, message, help));
        }
    }
}

fn sum(one: &Item, other: &Item) -> Item {
    match (one.as_number(), other.as_number()) {
        (Some(first), Some(second)) => Item::derived(first + second, other.span()).named(one.key()),
        (Some(_), None) => other.clone(),
        (None, _) => one.clone(),
    }
}

/// The bundles, and where they follow from.
fn engine_bundles(config: &Item, draft: &mut Draft) -> (Entries, Span) {
    if let Some(listed) = draft.known(config.at_path(&["placement_group_config", "bundles"])) {
        let bundles = listed.children().iter().map(|bundle| with_accelerator(bundle, config, draft));
        return (Entries(bundles.collect()), listed.span());
    }
    let [tensor, pipeline] =
        ["tensor_parallel_size", "pipeline_parallel_size"].map(|size| config.at_path(&["engine_kwargs", size]));
    let devices = draft.count(tensor, 1).unwrap_or(1).saturating_mul(draft.count(pipeline, 1).unwrap_or(1));
    let span = tensor.unwrap_or(config).span();
    draft.known(config.at_path(&["accelerator_config", "kind"]));
    let one_device = Entries(vec![Item::derived(1.0, span).named(device(config).unwrap_or("GPU"))]).map(span);
    let each = config.at_path(&["placement_group_config", "bundle_per_worker"]).unwrap_or(&one_device);
    let all = copies(&of_one_actor(&with_accelerator(each, config, draft)), devices, span);
    (Entries(draft.known(Some(&all)).map_or(&[][..], Item::children).to_vec()), span)
}

fn with_accelerator(bundle: &Item, config: &Item, draft: &mut Draft) -> Item {
    draft.known(Some(bundle));
    let (mut entries, given) = (without_zeros(bundle), config.get("accelerator_type"));
    let renamed = given.filter(|name| name.as_str() == Some("A10")).map(|_| Item::word("A10G"));
    draft.ask_for_accelerator(&mut entries, renamed.as_ref().or(given));
    entries.map(bundle.span())
}
