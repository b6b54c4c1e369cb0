//! Train's `ScalingConfig`, which asks for one equal bundle for each worker.

use crate::ray::read::draft::{Draft, copies, repeated, without_zeros};
use crate::ray::read::editing::Form;
use crate::ray::read::notices;
use crate::syntax::tree::{Entries, Item, Shape};

const PARAMETERS: &str = "trainer_resources num_workers use_gpu resources_per_worker placement_strategy \
    accelerator_type label_selector use_tpu topology elastic_resize_monitor_interval_s";

pub fn make(call: &Item, draft: &mut Draft) {
    let config = super::by_parameter(call, PARAMETERS, draft);
    draft.report(&notices::TRAINER_RESOURCES, config.get("trainer_resources"), "");
    draft.leave_out(&config, "topology");
    let bundle = worker_bundle(&config, draft);
    // An elastic run starts once its fewest workers are placed.
    let given = config.get("num_workers");
    let fewest = given.filter(|given| given.shape() == Some(Shape::Tuple)).and_then(|range| range.children().first());
    let mut size = Entries::default();
    size.put_some("num_workers", fewest.or(given));
    let workers = draft.count(&size.map(call.span()), "num_workers", 0, 1.0);
    if workers == 0.0 {
        draft.refuse(&notices::NO_RESOURCES, call.span(), "", "");
    }
    if config.is_true("use_tpu") {
        check_tpu(&config, fewest.is_some() || workers > 1.0, draft);
    }
    draft.fields.put("bundles", &copies(&bundle, workers, given.unwrap_or(call).span()));
    draft.fields.put_some("strategy", config.get("placement_strategy"));
    if let Some(selector) = draft.get(&config, "label_selector") {
        let (all, span) = (selector.children(), selector.span());
        let each = all.get(..workers as usize).filter(|_| fewest.is_some()).unwrap_or(all);
        let selectors = if selector.is_list() { repeated(each, 1.0, span) } else { copies(selector, workers, span) };
        draft.fields.put("bundleLabelSelector", &selectors);
    }
    draft.form = Form::Train;
}

fn check_tpu(config: &Item, has_several_workers: bool, draft: &mut Draft) {
    let lacks_tpu = |given: &Item| given.get("TPU").is_none_or(|tpus| tpus.truth() == Some(false));
    let needed = if config.is_true("use_gpu") {
        "use_gpu to be off"
    } else if config.get("resources_per_worker").is_some_and(lacks_tpu) {
        "TPU in resources_per_worker"
    } else if has_several_workers && !(config.has("topology") && config.has("accelerator_type")) {
        "a topology and an accelerator_type for more than one worker"
    } else {
        return;
    };
    draft.report(&notices::TPU_NEEDS, config.get("use_tpu"), needed);
}

fn worker_bundle(config: &Item, draft: &mut Draft) -> Item {
    let given = draft.get(config, "resources_per_worker");
    let mut bundle = without_zeros(config.under("resources_per_worker"));
    for &(device, keyword) in &[("GPU", "use_gpu"), ("TPU", "use_tpu")] {
        let (flag, asked) = (config.get(keyword), bundle.get(device));
        match draft.known(flag).filter(|flag| flag.truth() == Some(true)) {
            Some(flag) if asked.is_none() => bundle.put_number(device, 1.0, flag.span()),
            None if !flag.or(asked).is_some_and(Item::is_unknown) => {
                draft.report(&notices::DEVICE_WITHOUT_FLAG, asked, keyword)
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
