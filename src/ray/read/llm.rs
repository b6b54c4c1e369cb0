//! Serve's `LLMConfig`: a bundle for each device of the engine, with the replica's actor added to the first.

use super::draft::{Draft, copies, meant, of_one_actor, without_zeros};
use super::{notices, serve};
use crate::support::Scan;
use crate::syntax::tree::{Entries, Item, merged};
use crate::syntax::words::is_among;
use crate::tape::Span;

/// The options of an engine that decide how many devices it takes.
const SIZES: &str = "tensor_parallel_size pipeline_parallel_size data_parallel_size";

pub fn group(config: &Item, draft: &mut Draft) -> Option<Item> {
    let none = Entries::default().map(config.span());
    let deployment = draft.get(config, "deployment_config").unwrap_or(&none);
    draft.report(&notices::MISPLACED, deployment.first_of(serve::OPTIONS), "placement_group_config");
    draft.leave_out(config, "accelerator_config topology");
    let (mut bundles, span) = engine_bundles(config, draft);
    if let Some(first) = bundles.0.first_mut() {
        let mut both = serve::actor(deployment, draft);
        both.add_all(first.children());
        *first = Entries(merged(&both.0, sum)).at(first.site());
    }
    draft.fields.put("bundles", &bundles.list(span));
    draft.fields.put_some("strategy", config.dig("placement_group_config strategy"));
    draft.name = config.dig("model_loading_config model_id").cloned();
    for option in config.under("engine_kwargs") {
        if !is_among(option.key(), SIZES) && meant(option.key(), SIZES).is_some() {
            draft.unknown_keyword(option, config.get("engine_kwargs")?, &notices::MISSPELT_SIZE, SIZES);
        }
    }
    let ranks = draft.count(config, "engine_kwargs data_parallel_size", 1, 1.0);
    serve::replicas(deployment, ranks, draft);
    draft.finish(config)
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
    let mut bundles = Entries::default();
    if let Some(listed) = draft.get(config, "placement_group_config bundles") {
        for bundle in listed.children() {
            bundles.add(&with_accelerator(bundle, config, draft));
        }
        return (bundles, listed.span());
    }
    const TENSOR: &str = "engine_kwargs tensor_parallel_size";
    let devices =
        draft.count(config, TENSOR, 1, 1.0) * draft.count(config, "engine_kwargs pipeline_parallel_size", 1, 1.0);
    let span = config.dig(TENSOR).unwrap_or(config).span();
    let device =
        match draft.get(config, "accelerator_config kind").or(config.get("accelerator_type")).and_then(Item::as_str) {
            Some("cpu") => "CPU",
            Some(name) if name == "tpu" || name.has("TPU") => "TPU",
            _ => "GPU",
        };
    bundles.put_number(device, 1.0, span);
    let default = std::mem::take(&mut bundles).map(span);
    let each = config.dig("placement_group_config bundle_per_worker").or(config.get("resources_per_bundle"));
    let all = copies(&of_one_actor(&with_accelerator(each.unwrap_or(&default), config, draft)), devices, span);
    draft.known(Some(&all));
    bundles.add_all(all.children());
    (bundles, span)
}

fn with_accelerator(bundle: &Item, config: &Item, draft: &mut Draft) -> Item {
    draft.known(Some(bundle));
    let (mut entries, written) = (without_zeros(bundle.children()), config.get("accelerator_type"));
    // Ray knows this one by its longer name.
    let renamed = written.filter(|name| name.as_str() == Some("A10")).map(|_| Item::word("A10G"));
    draft.ask_for_accelerator(&mut entries, renamed.as_ref().or(written));
    entries.map(bundle.span())
}
