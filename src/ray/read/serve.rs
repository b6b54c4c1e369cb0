//! Serve's deployments. Each replica is one group: its own bundles, or else one bundle for its actor.

use super::draft::{Draft, copies, of_one_actor, repeated, without_zeros};
use super::editing::Form;
use super::notices;
use super::request::{GROUP, Origin, Request};
use super::script::options::{BUILT_IN, BUILT_IN_KEYWORDS};
use crate::syntax::tree::{Entries, Item};
use crate::syntax::words::{is_among, translate};
use crate::tape::Span;

const ACTOR_OPTIONS: &str =
    "num_cpus num_gpus memory resources accelerator_type runtime_env label_selector fallback_strategy";
/// The fields of a group, and the options of a deployment that hold them.
pub const FIELDS: &str = "bundles strategy bundleLabelSelector";
pub const OPTIONS: &str = "placement_group_bundles placement_group_strategy placement_group_bundle_label_selector";
/// The keys under which deployments are found. The items of a list have none.
const HOLDERS: &str = " applications deployments args llm_configs llm_config prefill_config decode_config";
const EXCLUSIVE: &[(&str, &str)] = &[
    ("max_replicas_per_node", "placement_group_bundles"),
    ("max_replicas_per_node", "gang_scheduling_config"),
    ("placement_group_strategy", "gang_scheduling_config"),
    ("num_replicas", "autoscaling_config"),
];

/// Finds the deployments in a config, or in any part of one that was pasted alone. What `is_listed` under
/// `deployments` is one even if it sets nothing, and then has Serve's defaults.
pub fn find(config: &Item, is_listed: bool, requests: &mut Vec<Request>) {
    // An alias is listed where it is used, which keeps the requests in order.
    let span = if config.site().entry.is_empty() { config.span() } else { config.site().entry };
    let by_default = is_listed || config.has("num_replicas autoscaling_config");
    if config.has("model_loading_config engine_kwargs") {
        Request::add(requests, GROUP, span, Origin::Llm, Some(config));
    } else if config.has(OPTIONS) || config.entry("ray_actor_options").map_or(by_default, asks_for_something) {
        Request::add(requests, GROUP, span, Origin::Deployment, Some(config));
    } else {
        for child in config.children() {
            if is_among(child.key(), HOLDERS) {
                find(child, config.key() == "deployments" && child.is_map(), requests);
            }
        }
    }
}

fn asks_for_something(options: &Item) -> bool {
    let asks = |option: &Item| option.key() != "runtime_env" && option.truth() != Some(false);
    !options.has("num_cpus") || options.children().iter().any(asks)
}

pub fn group(deployment: &Item, draft: &mut Draft) -> Option<Item> {
    let span = deployment.get("ray_actor_options").unwrap_or(deployment).span();
    let mut actor = actor(deployment, draft);
    draft.ask_for_accelerator(&mut actor, deployment.dig("ray_actor_options accelerator_type"));
    let actor = actor.map(span);
    let mut selectors = deployment.get("placement_group_bundle_label_selector").cloned();
    if let Some(bundles) = deployment.get("placement_group_bundles") {
        draft.fields.put("bundles", bundles);
        draft.fields.put_some("strategy", deployment.get("placement_group_strategy"));
        // A single selector goes for every bundle.
        if let Some(list) = selectors.as_mut().filter(|list| list.is_list() && list.children().len() == 1) {
            *list = repeated(list.children(), bundles.children().len() as f64, list.span());
        }
        draft.context.put("actor", &actor);
        draft.form = Form::Serve;
    } else {
        draft.report(&notices::NEEDS_BUNDLES, deployment.first_of(OPTIONS), "");
        draft.leave_out(deployment, "ray_actor_options fallback_strategy");
        draft.leave_out(deployment, "max_replicas_per_node");
        if actor.children().is_empty() {
            draft.refuse(&notices::NO_RESOURCES, span, "", "");
        }
        draft.fields.put("bundles", &copies(&of_one_actor(&actor), 1.0, span));
        selectors = deployment.dig("ray_actor_options label_selector").map(|selector| copies(selector, 1.0, span));
    }
    draft.fields.put_some("bundleLabelSelector", selectors.as_ref());
    draft.name = deployment.get("name").cloned();
    replicas(deployment, 1.0, draft);
    draft.finish(deployment)
}

/// What the actor of a replica holds, but for its type of accelerator.
pub fn actor(deployment: &Item, draft: &mut Draft) -> Entries {
    let (options, mut resources) =
        (draft.get(deployment, "ray_actor_options").unwrap_or(deployment), Entries::default());
    if !options.has("num_cpus") {
        resources.put_number("CPU", 1.0, options.span());
    }
    for option in deployment.under("ray_actor_options") {
        if !is_among(option.key(), ACTOR_OPTIONS) {
            let notice = if deployment.is_map() { &notices::DROPPED_OPTION } else { &notices::UNKNOWN_KEYWORD };
            draft.unknown_keyword(option, options, notice, ACTOR_OPTIONS);
        } else if let Some(name) = translate(option.key(), BUILT_IN_KEYWORDS, BUILT_IN) {
            match option.as_decimal() {
                Some(..0.0) => draft.report(&notices::NEGATIVE, Some(option), ""),
                // Serve's schema reads a number in quotes.
                Some(number) if option.as_str().is_some() => resources.put_number(name, number, option.span()),
                _ if option.is_null() => {}
                _ => resources.put(name, &option.entered(Span::default(), option.site().entry)),
            }
        }
    }
    draft.get(deployment, "ray_actor_options resources");
    for entry in deployment.under("ray_actor_options resources") {
        match translate(entry.key(), BUILT_IN, BUILT_IN_KEYWORDS) {
            Some(keyword) => draft.report(&notices::MISPLACED, Some(entry), keyword),
            None => resources.add(entry),
        }
    }
    without_zeros(&resources.0)
}

/// Implies as many copies of the group as run at the least. A gang of replicas shares one group.
/// A data-parallel engine makes each replica a gang of its `ranks`.
pub fn replicas(deployment: &Item, ranks: f64, draft: &mut Draft) {
    let is_fixed = deployment.get("num_replicas").is_some_and(|replicas| replicas.as_str() != Some("auto"));
    for &(one, other) in EXCLUSIVE {
        // `.options` may replace what the decorator said of the replicas.
        let own = |key| deployment.first_of(key).filter(|option| option.key_span().start >= deployment.span().start);
        if deployment.has(other) && (one != "num_replicas" || (is_fixed && own(one).and(own(other)).is_some())) {
            draft.report(&notices::EXCLUSIVE, deployment.get(one).filter(|option| !option.is_unknown()), other);
        }
    }
    let keys = if is_fixed { "num_replicas" } else { "autoscaling_config min_replicas" };
    let written = deployment.dig(keys);
    if let Some(unknown) = written.filter(|written| written.is_unknown()) {
        return draft.context.put("copies", unknown);
    }
    let size = draft.count(deployment, "gang_scheduling_config gang_size", 1, 1.0);
    let groups = draft.count(deployment, keys, is_fixed.into(), size) / size;
    draft.report(&notices::BROKEN_GANG, written.filter(|_| groups.trunc() != groups), "");
    draft.context.put_number("copies", groups.ceil(), written.unwrap_or(deployment).span());
    if ranks > 1.0 || deployment.has("gang_scheduling_config") {
        for list in &std::mem::take(&mut draft.fields).0 {
            if draft.known(Some(list)).is_some_and(Item::is_list) {
                draft.fields.put(list.key(), &repeated(list.children(), size * ranks, list.span()));
            }
        }
        draft.fields.put_some("strategy", deployment.dig("gang_scheduling_config gang_placement_strategy"));
        draft.form = Form::Plain;
    }
}
