//! The options of a task or actor.

use super::{Callee, Callsite, by_parameter, group};
use crate::ray::read::draft::Draft;
use crate::ray::read::editing::Form;
use crate::ray::read::notices;
use crate::syntax::tree::{Data, Entries, Item, Shape, overriding};
use crate::syntax::words::{is_among, translate};
use crate::tape::{Site, Span};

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

/// `options` starts with those of the decorator.
pub fn make(site: &Callsite, call: &Item, mut options: Entries, draft: &mut Draft) {
    for option in call.children() {
        if let Some(keyword) = accepted_as(option, call, site, draft) {
            options.put(keyword, option);
        }
    }
    let (options, mut resources) = (Entries(overriding(&options.0)).map(call.span()), Entries::default());
    for option in options.children() {
        let key = option.key();
        // `num_cpus=None` takes away the CPU that a task has by default.
        if option.is_null() && (key != "num_cpus" || site.callee != Callee::Options) {
            continue;
        }
        if let Some(name) = translate(key, BUILT_IN_KEYWORDS, BUILT_IN) {
            resources.put(name, option);
        } else if key == "resources" {
            // Those that Ray refuses here stay apart, for the record's rules to report.
            let mut reserved = Entries::default();
            for entry in option.children().iter().filter(|_| option.is_map()) {
                if is_among(entry.key(), BUILT_IN) { &mut reserved } else { &mut resources }.add(entry);
            }
            let reserved = reserved.at(option.site());
            draft.fields.put("customResources", if option.is_map() { &reserved } else { option });
        } else if let Some(field) = translate(key, ALL_OPTIONS, FIELDS) {
            draft.fields.put(field, option);
        }
    }
    draft.fields.put("resources", &resources.at(Site { value: call.span(), ..Site::default() }));
    scheduling(&options, draft);
    draft.leave_out(&options, "fallback_strategy");
    if let Some(is_actor) = site.is_actor {
        draft.context.put_word("target", if is_actor { "actor" } else { "task" });
    }
    draft.form = Form::Options;
}

/// The keyword that an option counts as. Whether the record's own fields suit a task or an actor is left to its rules.
fn accepted_as<'a>(option: &'a Item, call: &Item, site: &Callsite, draft: &mut Draft) -> Option<&'a str> {
    let key = option.key();
    let (notice, only_for) = match (site.callee, site.is_actor) {
        (Callee::Method, _) => return Some(key),
        _ if !is_among(key, ALL_OPTIONS) => {
            return draft.unknown_keyword(option, call, &notices::UNKNOWN_KEYWORD, ALL_OPTIONS);
        }
        (Callee::Options, _) if is_among(key, "max_calls concurrency_groups") => (&notices::DECORATOR_ONLY, ""),
        (_, Some(true)) if key == "concurrency_group" => (&notices::ONLY_FOR, "a call of an actor's method"),
        _ if translate(key, ALL_OPTIONS, FIELDS).is_some() => return Some(key),
        (_, Some(false)) if is_among(key, ACTOR_ONLY) => (&notices::ONLY_FOR, "actors, and this is a task"),
        (_, Some(true)) if is_among(key, TASK_ONLY) => (&notices::ONLY_FOR, "tasks, and this is an actor"),
        _ => return Some(key),
    };
    draft.report(notice, Some(option), only_for);
    None
}

/// Fills in the group and the bundle index, from `scheduling_strategy` or from the older keywords.
fn scheduling(options: &Item, draft: &mut Draft) {
    let older = options.get("placement_group").filter(|group| group.as_str() != Some("default"));
    let Some(strategy) = options.get("scheduling_strategy") else {
        return in_group(options, older.map_or(Span::default(), |group| group.site().entry), draft);
    };
    draft.report(&notices::GROUP_TWICE, older, strategy.key());
    match strategy.data() {
        Data::Container(Shape::Call("PlacementGroupSchedulingStrategy"), _) => {
            in_group(&by_parameter(strategy, IN_GROUP, draft), strategy.site().entry, draft);
        }
        Data::Container(Shape::Call("placement_group"), _) => draft.report(&notices::BARE_GROUP, Some(strategy), ""),
        Data::Container(Shape::Call(_), _) => draft.report(&notices::LEFT_OUT, Some(strategy), ""),
        _ => draft.fields.put(if strategy.is_unknown() { "group" } else { "schedulingStrategy" }, strategy),
    }
}

/// `entry` is the argument that has to go if the group is removed.
fn in_group(arguments: &Item, entry: Span, draft: &mut Draft) {
    if let Some(written) = arguments.get("placement_group").filter(|_| !entry.is_empty()) {
        let is_call = written.shape() == Some(Shape::Call("placement_group"));
        let group = if is_call { group::fields(written, false, draft).at(written.site()) } else { written.clone() };
        draft.fields.put("group", &group.entered(Span::default(), entry));
    }
    draft.fields.put_some("bundleIndex", arguments.get("placement_group_bundle_index"));
}
