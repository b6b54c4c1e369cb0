//! Train's `ScalingConfig`, which asks for one equal bundle for each worker.

use crate::ray::formats::editing::Form;
use crate::ray::formats::request::{Made, Making, Stop, ask_for_accelerator, count, known, repeated, without_zeros};
use crate::ray::formats::rules::{self, TRAIN};
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item, Shape};
use crate::syntax::{Reading, Site};

const PARAMETERS: &str = "trainer_resources num_workers use_gpu resources_per_worker placement_strategy accelerator_type \
    label_selector use_tpu topology elastic_resize_monitor_interval_s";

pub fn make(call: &Item, reading: &mut Reading) -> Making {
    let config = super::by_parameter(call, "ScalingConfig", PARAMETERS, reading);
    if let Some(trainer) = config.get("trainer_resources") {
        let help = "Remove it: the trainer no longer has a bundle of its own.";
        rules::report(
            trainer,
            TRAIN.problem(Effect::Rejects, "Train no longer takes trainer_resources.", help),
            reading,
        );
    }
    rules::not_modelled(config.get("topology"), reading);
    let bundle = worker_bundle(&config, reading)?;
    // An elastic run starts once its fewest workers are placed.
    let given = config.get("num_workers");
    let fewest = given.filter(|given| given.shape() == Some(Shape::Tuple)).and_then(|range| range.children().first());
    let workers = count(fewest.map(|fewest| fewest.named("num_workers")).as_ref().or(given), 0.0, reading)?;
    if workers == 0.0 {
        return Err(rules::asks_for_nothing(call.span(), reading));
    }
    let mut fields = Entries::default();
    fields.put("bundles", &repeated(&[bundle], workers, given.unwrap_or(call).span()));
    fields.put_some("strategy", config.get("placement_strategy"));
    if let Some(selector) = known(config.get("label_selector"))? {
        let each =
            selector.children().get(..workers as usize).filter(|_| fewest.is_some()).unwrap_or(selector.children());
        let (items, times) = if selector.is_list() { (each, 1.0) } else { (std::slice::from_ref(selector), workers) };
        fields.put("bundleLabelSelector", &repeated(items, times, selector.span()));
    }
    Ok(Made::of(fields, call, Form::Train))
}

fn worker_bundle(config: &Item, reading: &mut Reading) -> Result<Item, Stop> {
    let given = known(config.get("resources_per_worker"))?;
    if let Some(other) = given.filter(|given| !given.is_map()) {
        return Ok(other.clone());
    }
    let mut bundle = given.map(without_zeros).unwrap_or_default();
    for (device, keyword) in [("GPU", "use_gpu"), ("TPU", "use_tpu")] {
        let flag = known(config.get(keyword))?.filter(|flag| flag.truth() == Some(true));
        match (flag, bundle.get(device)) {
            (Some(flag), None) => bundle.put_number(device, 1.0, flag.span()),
            (None, Some(quantity)) if !quantity.is_unknown() => {
                let message =
                    ["resources_per_worker asks for ", device, ", and Train allows that only with ", keyword, "=True."]
                        .concat();
                let problem = TRAIN.problem(
                    Effect::Rejects,
                    message,
                    ["Set ", keyword, "=True, or remove ", device, "."].concat(),
                );
                rules::report(quantity, problem, reading);
            }
            _ => {}
        }
    }
    if given.is_none() && bundle.0.is_empty() {
        bundle.put_number("CPU", 1.0, config.span());
    }
    ask_for_accelerator(&mut bundle, config.get("accelerator_type"))?;
    Ok(bundle.at(given.map_or(Site::derived(config.span()), Item::site)))
}
