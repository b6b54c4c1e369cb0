//! A deployment, from a config or from its decorator and `.options`.

use super::schema::{Written, check_layer, check_together};
use super::{actor, replicas};
use crate::ray::model::keywords;
use crate::ray::read::draft::{Draft, Form, copies, entries_of, of_one_actor, repeated};
use crate::ray::read::rules::{NOT_MODELLED, SERVE};
use crate::report::Effect;
use crate::syntax::tree::{Data, Item, Shape, overriding};

pub(super) fn of_config(deployment: &Item, target_capacity: Option<f64>, draft: &mut Draft) -> Option<Item> {
    check_layer(deployment, Written::InConfig, draft);
    record(deployment, Written::InConfig, target_capacity, draft)
}

/// `inherited` are the arguments of the decorator and of each `.options` before the last.
pub(in crate::ray::read) fn of_call(inherited: &[Item], last: &Item, draft: &mut Draft) -> Option<Item> {
    let is_auto = |options: &[Item]| {
        options.iter().rfind(|option| option.key() == "num_replicas").and_then(Item::as_str) == Some("auto")
    };
    let mut options = Vec::new();
    for layer in inherited.iter().chain([last]) {
        check_layer(layer, Written::InPython, draft);
        // "auto" sets an autoscaling_config anew, which a later number does not take away.
        if is_auto(layer.children()) {
            options.retain(|option: &Item| option.key() != "autoscaling_config");
        }
        let stays_auto = is_auto(&options);
        options.extend(entries_of(layer).filter(|option| !(stays_auto && option.key() == "num_replicas")));
    }
    let options = Data::container(Shape::Call(""), overriding(&options)).at(last.site());
    record(&options, Written::InPython, None, draft)
}

fn record(deployment: &Item, place: Written, target_capacity: Option<f64>, draft: &mut Draft) -> Option<Item> {
    let span = deployment.get("ray_actor_options").unwrap_or(deployment).span();
    let mut actor = actor::resources(deployment, place, draft);
    draft.ask_for_accelerator(&mut actor, deployment.at_path(&["ray_actor_options", "accelerator_type"]));
    let actor = actor.map(span);
    match deployment.get("placement_group_bundles") {
        Some(bundles) => with_bundles(deployment, bundles, &actor, draft),
        None => without_bundles(deployment, place, &actor, draft),
    }
    draft.leave_out(deployment.get("deployment_actors").filter(|actors| actors.truth() == Some(true)));
    draft.name = deployment.get("name").cloned();
    check_together(deployment, draft);
    replicas::imply_copies(deployment, 1, target_capacity, draft);
    draft.finish(deployment)
}

fn with_bundles(deployment: &Item, bundles: &Item, actor: &Item, draft: &mut Draft) {
    draft.fields.put("bundles", bundles);
    draft.fields.put_some("strategy", deployment.get("placement_group_strategy"));
    match deployment.get("placement_group_bundle_label_selector") {
        // A single selector goes for every bundle.
        Some(list) if list.is_list() && list.children().len() == 1 => {
            let each = repeated(list.children(), bundles.children().len() as u64, list.span());
            draft.fields.put("bundleLabelSelector", &each);
        }
        selectors => draft.fields.put_some("bundleLabelSelector", selectors),
    }
    draft.context.put("actor", actor);
    draft.form = Form::Serve;
}

fn without_bundles(deployment: &Item, place: Written, actor: &Item, draft: &mut Draft) {
    let of_group = |option: &&Item| keywords::DEPLOYMENT.name_of(option.key()).is_some() && !option.is_null();
    for option in deployment.children().iter().filter(of_group) {
        let message = format!("{} needs placement_group_bundles.", option.key());
        // A config's strategy may go with bundles that the code gives. Its selectors may not.
        let problem = if place == Written::InConfig && option.key() == "placement_group_strategy" {
            NOT_MODELLED.problem(
                Effect::Unknown,
                message,
                "If the code gives them, write them here too, so that they count.",
            )
        } else {
            SERVE.problem(Effect::Rejects, message, "Add the bundles, or remove this.")
        };
        draft.report(option, problem);
    }
    draft.leave_out(deployment.at_path(&["ray_actor_options", "fallback_strategy"]));
    draft.leave_out(deployment.get("max_replicas_per_node"));
    if actor.children().is_empty() {
        draft.refuse_as_empty(actor.span());
    }
    draft.fields.put("bundles", &copies(&of_one_actor(actor), 1, actor.span()));
    if let Some(selector) = deployment.at_path(&["ray_actor_options", "label_selector"]) {
        draft.fields.put("bundleLabelSelector", &copies(selector, 1, actor.span()));
    }
}
