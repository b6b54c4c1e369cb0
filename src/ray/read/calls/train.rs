//! Train's `ScalingConfig`, which asks for one equal bundle for each worker.

use super::by_parameter;
use crate::ray::model::keywords;
use crate::ray::read::draft::{Draft, Form, copies, not_a_count, repeated, without_zeros};
use crate::ray::read::lines::lines;
use crate::ray::read::rules::{NOT_MODELLED, TRAIN};
use crate::report::Effect;
use crate::report::wording::Counted;
use crate::syntax::tree::{Data, Entries, Item, Shape};

const PARAMETERS: &[&str] = &[
    "trainer_resources",
    "num_workers",
    "use_gpu",
    "resources_per_worker",
    "placement_strategy",
    "accelerator_type",
    "label_selector",
    "use_tpu",
    "topology",
    "elastic_resize_monitor_interval_s",
];

/// An elastic run starts once its fewest workers are placed.
#[derive(Clone, Copy)]
struct Workers {
    fewest: u64,
    /// `None` if it is only known at run time.
    most: Option<u64>,
}

pub fn fill(call: &Item, draft: &mut Draft) {
    let config = by_parameter(call, PARAMETERS, draft);
    // An unknown first argument may be a placeholder, such as `...`.
    let is_meant = |given: &&Item| !given.is_unknown() || call.entry("trainer_resources").is_some();
    if let Some(given) = config.get("trainer_resources").filter(is_meant) {
        draft.report(given, TRAIN.problem(Effect::Rejects, "Train no longer takes trainer_resources.", "Remove it."));
    }
    doubt_version(call, draft);
    draft.leave_out(config.get("topology"));
    let bundle = worker_bundle(&config, draft);
    let given = config.get("num_workers");
    let workers = given
        .and_then(|given| workers(given, draft))
        .unwrap_or(Workers { fewest: 1, most: given.is_none().then_some(1) });
    if workers.fewest == 0 {
        draft.refuse_as_empty(call.span());
    }
    if config.is_true("use_tpu") {
        check_tpu(&config, workers.most.unwrap_or(workers.fewest) > 1, draft);
    }
    draft.fields.put("bundles", &copies(&bundle, workers.fewest, given.unwrap_or(call).span()));
    draft.fields.put_some("strategy", config.get("placement_strategy"));
    if let Some(selector) = draft.known(config.get("label_selector")) {
        let selectors = selectors(selector, workers, draft);
        draft.fields.put("bundleLabelSelector", &selectors);
    }
    draft.form = Form::Train;
}

/// Train V1 puts a bundle for the trainer before those of the workers.
fn doubt_version(call: &Item, draft: &mut Draft) {
    /// Whether a text shows a sign of it. It is kept, since a text may have many calls.
    struct MayBeV1(bool);
    let text = draft.reading.text();
    let imports_v1 = |line: &str| line.contains("ray.air") && line.contains("ScalingConfig");
    let switches_off = |line: &str| line.contains("RAY_TRAIN_V2_ENABLED") && !line.contains("\"1\"");
    if draft.reading.whole.parsed(|| MayBeV1(lines(text).any(|line| imports_v1(line) || switches_off(line)))).0 {
        let message = "This may be for Train V1, whose bundle for the trainer is not counted.";
        let help = "Import ScalingConfig from ray.train, and leave RAY_TRAIN_V2_ENABLED on.";
        draft.reading.report(call.span(), Vec::new(), NOT_MODELLED.problem(Effect::Unknown, message, help));
    }
}

fn workers(given: &Item, draft: &mut Draft) -> Option<Workers> {
    let (Some(Shape::Tuple), [fewest, most]) = (given.shape(), given.children()) else {
        let count = worker_count(given, 1, draft)?;
        return Some(Workers { fewest: count, most: Some(count) });
    };
    let fewest = worker_count(fewest, 0, draft)?;
    Some(Workers { fewest, most: if most.is_unknown() { None } else { worker_count(most, fewest, draft) } })
}

/// Train takes only an `int`, so `gpus / 2` is refused even where it comes out whole.
fn worker_count(value: &Item, least: u64, draft: &mut Draft) -> Option<u64> {
    let count = draft.count(Some(&value.named("num_workers")), least)?;
    if !matches!(value.data(), Data::Integer(_) | Data::Bool(_)) {
        let mut problem = not_a_count("num_workers", least);
        problem.help = "Train takes only an int, so write int(...) round it, or divide with //.".into();
        draft.refuse(value.span(), problem);
    }
    Some(count)
}

/// One selector for each of the fewest workers.
fn selectors(given: &Item, workers: Workers, draft: &mut Draft) -> Item {
    if !given.is_list() {
        return copies(given, workers.fewest, given.span());
    }
    let mut all = given.children();
    // For a fixed number of workers, the group's own rule reports a list of another length.
    if workers.most != Some(workers.fewest) {
        if let Some(most) = workers.most.filter(|&most| most != all.len() as u64) {
            let (wanted, given_count) = (Counted(most, "selector"), all.len());
            let message = format!("label_selector needs {wanted}, for the most workers, and has {given_count}.");
            draft.report(given, TRAIN.problem(Effect::Rejects, message, "Give one for each, or one dict for all."));
        }
        all = all.get(..workers.fewest as usize).unwrap_or(all);
    }
    repeated(all, 1, given.span())
}

fn check_tpu(config: &Item, has_several_workers: bool, draft: &mut Draft) {
    let lacks_tpu = |given: &Item| given.get("TPU").is_none_or(|tpus| tpus.truth() == Some(false));
    let needed = if config.is_true("use_gpu") {
        "use_gpu to be off"
    } else if config.get("resources_per_worker").is_some_and(lacks_tpu) {
        "TPU in resources_per_worker"
    } else if has_several_workers && !(config.has_any(&["topology"]) && config.has_any(&["accelerator_type"])) {
        "a topology and an accelerator_type for more than one worker"
    } else if has_several_workers && config.is_true("label_selector") {
        "label_selector to be left out for more than one worker"
    } else {
        return;
    };
    let problem = TRAIN.problem(Effect::Rejects, format!("use_tpu needs {needed}."), "Change one or the other.");
    draft.report(config.get("use_tpu").unwrap_or(config), problem);
}

fn worker_bundle(config: &Item, draft: &mut Draft) -> Item {
    let given = draft.known(config.get("resources_per_worker"));
    let mut bundle = given.map_or_else(Entries::default, without_zeros);
    for &(device, keyword) in keywords::TRAIN_FLAGS.0 {
        let flag = config.get(keyword);
        let is_on = draft.known(flag).and_then(Item::truth) == Some(true);
        match (flag, bundle.get(device)) {
            (Some(flag), None) if is_on => bundle.put_number(device, 1.0, flag.span()),
            (_, Some(asked)) if !is_on && !flag.unwrap_or(asked).is_unknown() => {
                let message =
                    format!("resources_per_worker asks for {device}, and Train allows that only with {keyword}=True.");
                let help = format!("Set {keyword}=True, or remove {device}.");
                draft.report(asked, TRAIN.problem(Effect::Rejects, message, help));
            }
            _ => {}
        }
    }
    if given.is_none() && bundle.0.is_empty() {
        bundle.put_number("CPU", 1.0, config.span());
    }
    let is_default_tpu = given.is_none() && config.is_true("use_tpu");
    draft.ask_for_accelerator(&mut bundle, config.get("accelerator_type").filter(|_| !is_default_tpu));
    match given {
        Some(given) if given.is_map() => bundle.at(given.site()),
        Some(other) => other.clone(),
        None => bundle.map(config.span()),
    }
}
