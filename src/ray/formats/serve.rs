//! Serve's deployments. Each replica is one group: its own bundles, or else one bundle for its actor.

use super::editing::Form;
use super::request::{
    GROUP, Made, Making, Origin, Request, Stop, ask_for_accelerator, count, known, repeated, without_zeros,
};
use super::rules::{self, SERVE};
use super::script::group::translate;
use super::script::options::{BUILT_IN, BUILT_IN_KEYWORDS};
use crate::report::Effect;
use crate::syntax::python::is_among;
use crate::syntax::tree::{Entries, Item};
use crate::syntax::{Reading, Site, Span};

const ACTOR_OPTIONS: &str =
    "num_cpus num_gpus memory resources accelerator_type runtime_env label_selector fallback_strategy";
/// The fields of a group, and the options of a deployment that hold them.
pub const FIELDS: &str = "bundles strategy bundleLabelSelector";
pub const OPTIONS: &str = "placement_group_bundles placement_group_strategy placement_group_bundle_label_selector";
const EXCLUSIVE: [(&str, &str); 3] = [
    ("max_replicas_per_node", "placement_group_bundles"),
    ("max_replicas_per_node", "gang_scheduling_config"),
    ("placement_group_strategy", "gang_scheduling_config"),
];

/// Finds the deployments in a config, or in any part of one that was pasted alone.
pub fn find(config: &Item, requests: &mut Vec<Request>) {
    let span = config.site().entry;
    let span = if span.is_empty() { config.span() } else { span };
    if config.has("model_loading_config engine_kwargs") {
        requests.push(Request { kind: GROUP, span, origin: Origin::Llm(config.clone()) });
    } else if config.has(OPTIONS) || config.get("ray_actor_options").is_some_and(asks_for_something) {
        requests.push(Request { kind: GROUP, span, origin: Origin::Deployment(config.clone()) });
    } else {
        let holders = "applications deployments args llm_configs llm_config prefill_config decode_config";
        for child in config.children().iter().filter(|child| config.is_list() || is_among(child.key(), holders)) {
            find(child, requests);
        }
    }
}

fn asks_for_something(options: &Item) -> bool {
    let asks = |option: &Item| option.key() != "runtime_env" && option.truth() != Some(false);
    options.get("num_cpus").is_none() || options.children().iter().any(asks)
}

pub fn group(deployment: &Item, reading: &mut Reading) -> Making {
    let bundles = deployment.get("placement_group_bundles");
    for option in OPTIONS.split(' ').filter_map(|option| deployment.get(option)).filter(|_| bundles.is_none()) {
        let message = [option.key(), " needs placement_group_bundles."].concat();
        rules::report(option, SERVE.problem(Effect::Rejects, message, "Add the bundles, or remove this."), reading);
    }
    let mut actor = actor(deployment, reading)?;
    ask_for_accelerator(&mut actor, deployment.dig("ray_actor_options accelerator_type"))?;
    let actor = actor.at(Site::derived(deployment.get("ray_actor_options").unwrap_or(deployment).span()));
    let mut fields = Entries::default();
    let Some(bundles) = bundles else {
        if actor.truth() == Some(false) {
            return Err(rules::asks_for_nothing(actor.span(), reading));
        }
        fields.put("bundles", &Item::list(vec![actor.clone()], actor.span()));
        if let Some(selector) = deployment.dig("ray_actor_options label_selector") {
            fields.put("bundleLabelSelector", &Item::list(vec![selector.clone()], selector.span()));
        }
        rules::not_modelled(deployment.dig("ray_actor_options fallback_strategy"), reading);
        return replicas(fields, deployment, deployment, Form::Plain, reading);
    };
    fields.put("bundles", bundles);
    fields.put_some("strategy", deployment.get("placement_group_strategy"));
    if let Some(selectors) = deployment.get("placement_group_bundle_label_selector") {
        // A single selector goes for every bundle.
        let spread = repeated(selectors.children(), bundles.children().len() as f64, selectors.span());
        fields.put(
            "bundleLabelSelector",
            if selectors.children().len() == 1 && selectors.is_list() { &spread } else { selectors },
        );
    }
    let mut made = replicas(fields, deployment, deployment, Form::Serve, reading)?;
    made.context.put("actor", &actor);
    Ok(made)
}

/// What the actor of a replica holds, but for its type of accelerator.
pub fn actor(deployment: &Item, reading: &mut Reading) -> Result<Entries, Stop> {
    let none = Item::map(Vec::new(), deployment.span());
    let options = known(deployment.get("ray_actor_options"))?.unwrap_or(&none);
    let mut resources = Entries::default();
    if options.get("num_cpus").is_none() {
        resources.put_number("CPU", 1.0, options.span());
    }
    for option in options.children().iter().filter(|option| !option.is_null()) {
        if !is_among(option.key(), ACTOR_OPTIONS) {
            let effect = if deployment.is_map() { Effect::Changes } else { Effect::Rejects };
            rules::unknown_keyword(option, options, "Serve", ACTOR_OPTIONS, effect, reading);
        } else if option.as_number().is_some_and(|number| number < 0.0) {
            let message = [option.key(), " cannot be negative."].concat();
            rules::report(option, SERVE.problem(Effect::Rejects, message, "Write 0 or more."), reading);
        } else if let Some(name) = translate(option.key(), BUILT_IN_KEYWORDS, BUILT_IN) {
            // Serve's schema reads a number in quotes.
            let quoted = option.as_str().and(option.as_decimal()).map(|number| Item::derived(number, option.span()));
            resources.put(name, &quoted.unwrap_or_else(|| option.entered(Span::default(), option.site().entry)));
        }
    }
    for entry in known(options.get("resources"))?.map_or(&[][..], Item::children) {
        match translate(entry.key(), BUILT_IN, BUILT_IN_KEYWORDS) {
            Some(keyword) => {
                let message = ["Ray does not take ", entry.key(), " among an actor's resources."].concat();
                rules::report(
                    entry,
                    SERVE.problem(Effect::Rejects, message, ["Set ", keyword, " instead."].concat()),
                    reading,
                );
            }
            None => resources.0.push(entry.clone()),
        }
    }
    Ok(without_zeros(&resources.at(Site::default())))
}

/// The record of one replica's group, or of one gang's, with as many copies as run at the least.
pub fn replicas(
    mut fields: Entries,
    deployment: &Item,
    source: &Item,
    mut form: Form,
    reading: &mut Reading,
) -> Making {
    let fixed = deployment.get("num_replicas").filter(|replicas| replicas.as_str() != Some("auto"));
    let is_fixed = fixed.and_then(Item::as_number).is_some();
    for (one, other) in EXCLUSIVE.into_iter().chain(is_fixed.then_some(("num_replicas", "autoscaling_config"))) {
        if let Some(option) = deployment.get(one).filter(|_| deployment.get(other).is_some()) {
            let message = ["Serve does not take ", one, " together with ", other, "."].concat();
            rules::report(option, SERVE.problem(Effect::Rejects, message, "Remove one of the two."), reading);
        }
    }
    let written = fixed.or(deployment.dig("autoscaling_config min_replicas"));
    let span = written.unwrap_or(source).span();
    let mut copies = match count(written, if fixed.is_some() { 1.0 } else { 0.0 }, reading) {
        Ok(copies) => Item::derived(copies, span),
        Err(unknown) => unknown.ok_or(None)?,
    };
    let is_capped =
        |cap: &&Item| fields.get("bundles").is_some() && form == Form::Plain && cap.as_number() < copies.as_number();
    rules::not_modelled(deployment.get("max_replicas_per_node").filter(is_capped), reading);
    if let Some(gang) = deployment.get("gang_scheduling_config") {
        let size = count(gang.get("gang_size"), 1.0, reading)?;
        let gangs = known(Some(&copies))?.and_then(Item::as_number).unwrap_or(size) / size;
        if gangs.trunc() != gangs && written.is_some() {
            let (message, help) = ("The replicas do not make whole gangs.", "Use a multiple of gang_size.");
            reading.report(span, Vec::new(), SERVE.problem(Effect::Rejects, message, help));
        }
        let mut whole = Entries::default();
        for list in fields.0.iter().filter(|field| field.key() != "strategy") {
            whole.put(
                list.key(),
                &if list.is_list() { repeated(list.children(), size, list.span()) } else { list.clone() },
            );
        }
        whole.put_some("strategy", gang.get("gang_placement_strategy"));
        (fields, copies, form) = (whole, Item::derived(gangs.ceil(), span), Form::Plain);
    }
    let mut made = Made::of(fields, source, form);
    made.context.put("copies", &copies);
    made.context.put_some("deployment", source.get("name").or(source.dig("model_loading_config model_id")));
    Ok(made)
}
