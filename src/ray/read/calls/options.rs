//! The options of a task or actor.

use super::{Call, Callee, by_parameter, group};
use crate::ray::model::bundle::is_built_in;
use crate::ray::model::keywords;
use crate::ray::read::draft::{Draft, Form, entries_of};
use crate::ray::read::keys::{REFUSED_BY_CALL, meant};
use crate::ray::read::rules::{KEYWORD, TWO_STRATEGIES};
use crate::report::Effect;
use crate::syntax::tree::{Entries, Item, Shape, overriding};
use crate::tape::{Site, Span};

const IN_GROUP: &[&str] = &["placement_group", "placement_group_bundle_index", "placement_group_capture_child_tasks"];
/// The options that the record has no field for, by who takes them.
const OTHER_OF_BOTH: &[&str] = &["fallback_strategy", "runtime_env", "enable_task_events", "_labels"];
const OTHER_OF_TASKS: &[&str] = &["retry_exceptions", "_generator_backpressure_num_objects", "_num_objects_per_yield"];
const OTHER_OF_ACTORS: &[&str] = &[
    "concurrency_groups",
    "enable_tensor_transport",
    "namespace",
    "allow_out_of_order_execution",
    "_actor_generator_backpressure_num_objects",
];

fn other_options() -> impl Iterator<Item = &'static str> {
    [OTHER_OF_BOTH, OTHER_OF_TASKS, OTHER_OF_ACTORS].into_iter().flatten().copied()
}

fn all_options() -> impl Iterator<Item = &'static str> {
    let placement = ["resources", "scheduling_strategy"].into_iter().chain(IN_GROUP.iter().copied());
    keywords::CALL.keywords().chain(keywords::RESOURCES.keywords()).chain(placement).chain(other_options())
}

/// Whether a task or an actor takes this keyword.
pub fn is_option(keyword: &str) -> bool {
    all_options().any(|option| option == keyword)
}

pub fn is_only_for_actors(keyword: &str) -> bool {
    OTHER_OF_ACTORS.contains(&keyword)
        || keywords::CALL.name_of(keyword).is_some_and(|name| keywords::OF_ACTORS.contains(&name))
}

/// `options` starts with those that the call inherits.
pub(super) fn fill(call: &Call, mut options: Entries, draft: &mut Draft) {
    for option in entries_of(&call.arguments) {
        if let Some(keyword) = accepted_as(&option, call, draft) {
            options.put(keyword, &option);
        }
    }
    let span = call.arguments.span();
    let options = Entries(overriding(&options.0)).map(span);
    let (mut resources, mut others) = (Entries::default(), Entries::default());
    for option in options.children() {
        let key = option.key();
        // `num_cpus=None` takes away the CPU that a task has by default.
        if option.is_null() && (key != "num_cpus" || call.callee != Callee::Options) {
            continue;
        }
        if let Some(name) = keywords::RESOURCES.name_of(key) {
            resources.put(name, option);
        } else if key == "resources" && option.is_map() {
            // Those that Ray refuses here stay apart, for the record's rules to report.
            let (refused, custom): (Vec<_>, Vec<_>) = entries_of(option).partition(|entry| is_built_in(entry.key()));
            resources.add_all(&custom);
            draft.fields.put("customResources", &Entries(refused).at(option.site()));
        } else if key == "resources" {
            draft.fields.put("customResources", option);
        } else if let Some(field) = keywords::CALL.name_of(key) {
            draft.fields.put(field, option);
        } else if other_options().any(|other| other == key) {
            others.add(&Item::word(key));
        }
    }
    draft.fields.put("resources", &resources.at(Site { value: span, ..Site::default() }));
    scheduling(&options, &mut others, draft);
    draft.leave_out(options.get("fallback_strategy"));
    if !others.0.is_empty() {
        draft.fields.put("otherOptions", &others.list(span));
    }
    if let Some(is_actor) = call.is_actor {
        draft.context.put_word("target", if is_actor { "actor" } else { "task" });
    }
    draft.form = Form::Options;
}

/// The keyword that an option counts as. Whether the record's own fields suit a task or an actor is left to its rules.
fn accepted_as<'a>(option: &'a Item, call: &Call, draft: &mut Draft) -> Option<&'a str> {
    let key = option.key();
    let only_for = |whom| KEYWORD.problem(Effect::Rejects, format!("{key} is only for {whom}."), "Remove it.");
    let problem = match (call.callee, call.is_actor) {
        (Callee::Method, _) => return Some(key),
        _ if !is_option(key) => {
            let meant = meant(option, &call.arguments, all_options());
            draft.report_stray(option, &call.arguments, meant, REFUSED_BY_CALL);
            return meant;
        }
        (Callee::Options, _) if matches!(key, "max_calls" | "concurrency_groups") => {
            let message = format!("{key} cannot be set in .options().");
            KEYWORD.problem(Effect::Rejects, message, "Move it to the @ray.remote decorator.")
        }
        (_, Some(true)) if key == "concurrency_group" => only_for("a call of an actor's method"),
        (_, Some(true)) if OTHER_OF_TASKS.contains(&key) => only_for("tasks, and this is an actor"),
        (_, Some(false)) if OTHER_OF_ACTORS.contains(&key) => only_for("actors, and this is a task"),
        _ => return Some(key),
    };
    draft.report(option, problem);
    None
}

/// Fills in the group and the bundle index, from `scheduling_strategy` or from the older keywords.
fn scheduling(options: &Item, others: &mut Entries, draft: &mut Draft) {
    let older = options.get("placement_group").filter(|group| group.as_str() != Some("default"));
    let Some(strategy) = options.get("scheduling_strategy") else {
        return in_group(options, older.map_or(Span::default(), |group| group.site().entry), others, draft);
    };
    if let Some(older) = older {
        let message = "Ray takes either placement_group or scheduling_strategy, not both.";
        draft.report(older, TWO_STRATEGIES.problem(Effect::Rejects, message, "Remove placement_group."));
    }
    match strategy.shape() {
        Some(Shape::Call("PlacementGroupSchedulingStrategy")) => {
            in_group(&by_parameter(strategy, IN_GROUP, draft), strategy.site().entry, others, draft);
        }
        Some(Shape::Call("placement_group")) => {
            let message = "scheduling_strategy does not take a group itself.";
            let help = "Wrap it in PlacementGroupSchedulingStrategy(...).";
            draft.report(strategy, KEYWORD.problem(Effect::Rejects, message, help));
        }
        Some(Shape::Call(_)) => {
            draft.leave_out(Some(strategy));
            others.add(&Item::word(strategy.key()));
        }
        _ => draft.fields.put(if strategy.is_unknown() { "group" } else { "schedulingStrategy" }, strategy),
    }
}

/// `entry` is the argument that has to go if the group is removed.
fn in_group(arguments: &Item, entry: Span, others: &mut Entries, draft: &mut Draft) {
    if let Some(written) = arguments.get("placement_group").filter(|_| !entry.is_empty()) {
        let is_call = written.shape() == Some(Shape::Call("placement_group"));
        let group = if is_call { group::fields(written, false, draft).at(written.site()) } else { written.clone() };
        draft.fields.put("group", &group.entered(Span::default(), entry));
    }
    draft.fields.put_some("bundleIndex", arguments.get("placement_group_bundle_index"));
    if let Some(capture) = arguments.get("placement_group_capture_child_tasks") {
        others.add(&Item::word(capture.key()));
    }
}
