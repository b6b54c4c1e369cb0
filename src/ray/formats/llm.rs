//! Serve's `LLMConfig`: a bundle for each device of the engine, with the replica's actor added to the first.

use super::editing::Form;
use super::request::{Making, Stop, ask_for_accelerator, count, known, repeated, without_zeros};
use super::rules::{self, SERVE};
use super::serve;
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item, merged};
use crate::syntax::{Reading, Site};

pub fn group(config: &Item, reading: &mut Reading) -> Making {
    let none = Item::map(Vec::new(), config.span());
    let deployment = known(config.get("deployment_config"))?.unwrap_or(&none);
    for option in serve::OPTIONS.split(' ').take(2).filter_map(|option| deployment.get(option)) {
        let message = ["An LLM's deployment_config does not take ", option.key(), "."].concat();
        rules::report(option, SERVE.problem(Effect::Rejects, message, "Set placement_group_config instead."), reading);
    }
    rules::not_modelled(config.dig("accelerator_config topology"), reading);
    let engine = engine_bundles(config, reading)?;
    let mut bundles = known(Some(&engine))?.map_or(&[][..], Item::children).to_vec();
    if let Some(first) = bundles.first_mut() {
        let both = [first.children(), &serve::actor(deployment, reading)?.0].concat();
        *first = Item::map(merged(&both, sum), first.span());
    }
    let mut fields = Entries::default();
    fields.put("bundles", &Item::list(bundles, engine.span()));
    fields.put_some("strategy", config.dig("placement_group_config strategy"));
    serve::replicas(fields, deployment, config, Form::Plain, reading)
}

fn sum(one: &Item, other: &Item) -> Item {
    match (one.as_number(), other.as_number()) {
        (Some(first), Some(second)) => Item::derived(first + second, one.span()).named(one.key()),
        (Some(_), None) => other.clone(),
        (None, _) => one.clone(),
    }
}

fn engine_bundles(config: &Item, reading: &mut Reading) -> Result<Item, Stop> {
    let written = known(config.get("accelerator_type"))?;
    let renamed = written.filter(|name| name.as_str() == Some("A10")).map(|name| Item::word("A10G").at(name.site()));
    let accelerator = renamed.as_ref().or(written);
    let marked = |bundle: &Item| {
        let mut entries = without_zeros(known(Some(bundle))?.unwrap_or(bundle));
        ask_for_accelerator(&mut entries, accelerator)?;
        Ok::<_, Stop>(entries.at(Site::derived(bundle.span())))
    };
    if let Some(listed) = known(config.dig("placement_group_config bundles"))? {
        let mut bundles = Vec::new();
        for bundle in listed.children() {
            bundles.push(marked(bundle)?);
        }
        return Ok(Item::list(bundles, listed.span()));
    }
    let (tensor, pipeline) =
        (config.dig("engine_kwargs tensor_parallel_size"), config.dig("engine_kwargs pipeline_parallel_size"));
    let devices = count(tensor, 1.0, reading)? * count(pipeline, 1.0, reading)?;
    let span = tensor.or(pipeline).map_or(config.span(), |size| size.site().entry);
    let device = match known(config.dig("accelerator_config kind"))?.or(accelerator).and_then(Item::as_str) {
        Some("cpu") => "CPU",
        Some(name) if name == "tpu" || name.starts_with("TPU") => "TPU",
        _ => "GPU",
    };
    let mut default = Entries::default();
    default.put_number(device, 1.0, span);
    let default = default.at(Site::derived(span));
    let each = config.dig("placement_group_config bundle_per_worker").or(config.get("resources_per_bundle"));
    Ok(repeated(&[marked(each.unwrap_or(&default))?], devices, span))
}
