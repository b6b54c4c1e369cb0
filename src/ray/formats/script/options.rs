//! The options of a task or actor.

use super::group::{self, translate};
use super::{Callee, Callsite, by_parameter};
use crate::ray::formats::editing::Form;
use crate::ray::formats::request::Made;
use crate::ray::formats::rules::{self, KEYWORD, TWO_STRATEGIES};
use crate::report::Effect;
use crate::syntax::python::is_among;
use crate::syntax::tree::{Data, Entries, Item, Shape, overriding};
use crate::syntax::{Reading, Site, Span};

/// The resources that have keywords of their own, and those keywords.
pub const BUILT_IN: &str = "CPU GPU memory object_store_memory";
pub const BUILT_IN_KEYWORDS: &str = "num_cpus num_gpus memory object_store_memory";

/// The fields of the record that are each one keyword. `ALL_OPTIONS` starts with those keywords, in this order.
pub const FIELDS: &str = "name labelSelector acceleratorType lifetime getIfExists maxCalls maxRetries numReturns \
    maxRestarts maxTaskRetries maxPendingCalls maxConcurrency concurrencyGroupName";
pub const ALL_OPTIONS: &str = "name label_selector accelerator_type lifetime get_if_exists max_calls max_retries num_returns \
    max_restarts max_task_retries max_pending_calls max_concurrency concurrency_group \
    num_cpus num_gpus memory object_store_memory resources scheduling_strategy placement_group \
    placement_group_bundle_index placement_group_capture_child_tasks fallback_strategy runtime_env enable_task_events \
    _labels retry_exceptions _generator_backpressure_num_objects _num_objects_per_yield concurrency_groups \
    enable_tensor_transport namespace allow_out_of_order_execution _actor_generator_backpressure_num_objects";
pub const ACTOR_ONLY: &str = "lifetime get_if_exists max_restarts max_task_retries max_pending_calls max_concurrency \
    concurrency_groups enable_tensor_transport namespace allow_out_of_order_execution \
    _actor_generator_backpressure_num_objects";
const TASK_ONLY: &str = "retry_exceptions _generator_backpressure_num_objects _num_objects_per_yield";
const IN_GROUP: &str = "placement_group placement_group_bundle_index placement_group_capture_child_tasks";

pub fn make(site: &Callsite, call: &Item, inherited: &[Item], reading: &mut Reading) -> Made {
    let mut own: Vec<Item> = inherited.iter().filter(|option| is_among(option.key(), ALL_OPTIONS)).cloned().collect();
    for option in call.children() {
        own.extend(accepted_as(option, call, site, reading).map(|keyword| option.named(keyword)));
    }
    let options = Item::map(overriding(&own), call.span());
    let (mut fields, mut resources) = (Entries::default(), Entries::default());
    for option in options.children() {
        if let Some(name) = translate(option.key(), BUILT_IN_KEYWORDS, BUILT_IN) {
            if !option.is_null() || (name == "CPU" && site.callee == Callee::Options) {
                resources.put(name, option);
            }
        } else if option.key() == "resources" && option.is_map() {
            // Those that Ray refuses here stay apart, for the record's rules to report.
            let mut reserved = Entries::default();
            for entry in option.children() {
                if is_among(entry.key(), BUILT_IN) { &mut reserved } else { &mut resources }.0.push(entry.clone());
            }
            fields.put("customResources", &reserved.at(option.site()));
        } else if option.key() == "resources" && !option.is_null() {
            fields.put("customResources", option);
        } else if let Some(field) = translate(option.key(), ALL_OPTIONS, FIELDS).filter(|_| !option.is_null()) {
            fields.put(field, option);
        }
    }
    fields.put("resources", &resources.at(Site { value: call.span(), ..Site::default() }));
    scheduling(&options, &mut fields, reading);
    rules::not_modelled(options.get("fallback_strategy"), reading);
    let mut made = Made::of(fields, call, Form::Options);
    if let Some(is_actor) = site.is_actor {
        made.context.put_word("target", if is_actor { "actor" } else { "task" });
    }
    made
}

/// The keyword that an option counts as. Whether the record's own fields suit a task or an actor is left to its rules.
fn accepted_as<'a>(option: &'a Item, call: &Item, site: &Callsite, reading: &mut Reading) -> Option<&'a str> {
    let key = option.key();
    let (refusal, help) = match site.callee {
        Callee::Method => return Some(key),
        _ if !is_among(key, ALL_OPTIONS) => {
            let owner = if site.callee == Callee::Remote { "ray.remote" } else { ".options()" };
            return rules::unknown_keyword(option, call, owner, ALL_OPTIONS, Effect::Rejects, reading);
        }
        Callee::Options if is_among(key, "max_calls concurrency_groups") => {
            (" cannot be set in .options().", "Move it to the @ray.remote decorator.")
        }
        _ if site.is_actor == Some(true) && key == "concurrency_group" => {
            (" is only for a call of an actor's method.", "Remove it.")
        }
        _ if translate(key, ALL_OPTIONS, FIELDS).is_some() => return Some(key),
        _ if site.is_actor == Some(false) && is_among(key, ACTOR_ONLY) => {
            (" is only for actors, and this is a task.", "Remove it.")
        }
        _ if site.is_actor == Some(true) && is_among(key, TASK_ONLY) => {
            (" is only for tasks, and this is an actor.", "Remove it.")
        }
        _ => return Some(key),
    };
    rules::report(option, KEYWORD.problem(Effect::Rejects, [key, refusal].concat(), help), reading);
    None
}

/// Fills in the group and the bundle index, from `scheduling_strategy` or from the older keywords.
fn scheduling(options: &Item, fields: &mut Entries, reading: &mut Reading) {
    let older = options.get("placement_group").filter(|group| group.as_str() != Some("default"));
    let Some(strategy) = options.get("scheduling_strategy") else {
        return in_group(options, older.map_or(Span::default(), |group| group.site().entry), fields, reading);
    };
    if let Some(older) = older {
        let (message, help) =
            ("Ray takes either placement_group or scheduling_strategy, not both.", "Remove placement_group.");
        rules::report(older, TWO_STRATEGIES.problem(Effect::Rejects, message, help), reading);
    }
    match strategy.data() {
        Data::Container(Shape::Call(name @ "PlacementGroupSchedulingStrategy"), _) => {
            in_group(&by_parameter(strategy, name, IN_GROUP, reading), strategy.site().entry, fields, reading);
        }
        Data::Container(Shape::Call("placement_group"), _) => {
            let (message, help) = (
                "scheduling_strategy does not take a group itself.",
                "Wrap it in PlacementGroupSchedulingStrategy(...).",
            );
            rules::report(strategy, KEYWORD.problem(Effect::Rejects, message, help), reading);
        }
        Data::Container(Shape::Call(_), _) => rules::not_modelled(Some(strategy), reading),
        Data::Unknown(_) => fields.put("group", strategy),
        _ => fields.put("schedulingStrategy", strategy),
    }
}

/// `entry` is the argument that has to go if the group is removed.
fn in_group(arguments: &Item, entry: Span, fields: &mut Entries, reading: &mut Reading) {
    if let Some(written) = arguments.get("placement_group").filter(|_| !entry.is_empty()) {
        let is_call = written.shape() == Some(Shape::Call("placement_group"));
        let group = if is_call { group::make(written, false, reading).record } else { written.clone() };
        fields.put("group", &group.entered(Span::default(), entry));
    }
    fields.put_some("bundleIndex", arguments.get("placement_group_bundle_index"));
}
