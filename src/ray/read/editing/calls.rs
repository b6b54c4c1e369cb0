//! Edits of a record as changes to the arguments of a Python call.

use crate::ray::model::bundle::is_built_in;
use crate::ray::model::keywords;
use crate::ray::read::arguments::{Arguments, STRATEGY_CLASS, entries};
use crate::report::Value;
use crate::syntax::python::{self, Python, literal};
use crate::syntax::separated;
use crate::tape::{Dialect, Node, Notation, Site, Span, Splice, Step, Tag};

const RESOURCE_KEYWORDS: &[&str] = &["num_cpus", "num_gpus", "memory", "object_store_memory", "resources"];

type Splices = Option<Vec<Splice>>;

/// Puts `added` in the place of the arguments with the keywords `dropped`, in the call that a node was made from.
fn rewrite(node: Node, dropped: &[&str], added: &Arguments) -> Splices {
    python::rewrite_arguments(node.body(), node.site().value, dropped, &|gap| added.joined(gap))
}

fn append(node: Node, added: &Arguments) -> Splices {
    python::append(node.body(), node.site().value, &added.joined(", "))
}

pub fn remove_argument(field: Node) -> Splices {
    separated::remove(field.body(), field.site().entry)
}

pub fn of_group(step: Step) -> Splices {
    match step {
        _ if !step.node().is(Tag::Map) => None,
        Step::Add(call, field, value) => {
            let mut added = Arguments::default();
            added.field(field, value)?;
            append(call, &added)
        }
        // Bundles with no entry of their own are not all that is written there.
        Step::Set(call, group) if call.get("bundles").is_none_or(|bundles| !bundles.site().entry.is_empty()) => {
            let positional = std::iter::once("");
            rewrite(call, &Vec::from_iter(positional.chain(keywords::GROUP.keywords())), &Arguments::of_group(group)?)
        }
        _ => None,
    }
}

pub fn add_option(call: Node, field: &str, value: &Value) -> Splices {
    let (text, mut added) = (call.body(), Arguments::default());
    if field == "group" {
        let group = Arguments::of_group(value)?.joined(", ");
        let index = call.get("bundleIndex").map(|index| format!(", {}", expression(index))).unwrap_or_default();
        let module = if text.contains(STRATEGY_CLASS) { "" } else { "ray.util.scheduling_strategies." };
        added.add(format!("scheduling_strategy={module}{STRATEGY_CLASS}(ray.util.placement_group({group}){index})"));
        return rewrite(call, &["scheduling_strategy", "placement_group", "placement_group_bundle_index"], &added);
    }
    added.field(field, value)?;
    match call.get("group").map(|group| group.site().entry).filter(|_| field == "bundleIndex") {
        Some(entry) if entry.of(text).contains(STRATEGY_CLASS) => python::append(text, entry, &added.joined(", ")),
        Some(entry) if entry.of(text).contains("scheduling_strategy") => None,
        _ => append(call, &added),
    }
}

/// The code that gives an entry's value, as it is written there.
fn expression(entry: Node<'_>) -> &str {
    let Site { key, entry: whole, value, .. } = entry.site();
    let after_key = Span { start: key.end, end: whole.end }.of(entry.body()).trim_start();
    let code = after_key.strip_prefix([':', '=']).filter(|_| !key.is_empty());
    code.map_or(value.of(entry.body()), str::trim_start)
}

fn is_written_in(call: Node, entry: Node) -> bool {
    call.site().value.range().contains(&entry.site().entry.range().start)
}

/// A step that adds to a call's resources, or replaces them all.
pub fn of_resources(step: Step) -> Splices {
    let (resources, mut added) = (step.node(), Arguments::default());
    let dict = resources.parent()?.get("customResources");
    match step {
        Step::Add(_, name, value) => match dict {
            Some(dict) if !is_built_in(name) => Python(literal).splices(Step::Add(dict, name, value)),
            _ => {
                // A quantity that moves out of the dict keeps its expression.
                let moved = dict.and_then(|dict| dict.get(name));
                let moved =
                    moved.filter(|&entry| is_written_in(resources, entry) && entry.to_value().as_ref() == Some(value));
                added.resource(name, &moved.map_or_else(|| literal(value), |entry| expression(entry).to_owned()));
                append(resources, &added)
            }
        },
        Step::Set(_, map) => {
            added.resources(map);
            rewrite(resources, RESOURCE_KEYWORDS, &added)
        }
        Step::Remove(_) => rewrite(resources, RESOURCE_KEYWORDS, &added),
        _ => None,
    }
}

/// Renames or removes one resource, which may take it into or out of `resources={...}`.
pub fn of_resource(step: Step) -> Splices {
    let (node, resources) = (step.node(), step.node().parent()?);
    let renamed = if let Step::Rename(_, name) = step { Some(name) } else { None };
    let dict = resources.parent()?.get("customResources");
    let custom = || resources.children().filter(|resource| !is_built_in(resource.key()));
    // What the decorator or a variable gives cannot be written anew here.
    let can_rewrite = dict.is_none_or(|dict| dict.is(Tag::Map) && dict.is_empty())
        && custom().chain([node]).all(|resource| is_written_in(resources, resource));
    let in_place = match renamed {
        Some(name) if is_built_in(name) != is_built_in(node.key()) => None,
        Some(name) => Some(Step::Rename(node, keywords::RESOURCES.keyword_of(name).unwrap_or(name))),
        // The dict goes with its last entry.
        None if can_rewrite && custom().eq([node]) => None,
        None => Some(step),
    };
    if let Some(splices) = in_place.and_then(|step| Python(literal).splices(step)) {
        return Some(splices);
    }
    let is_display = dict.is_some_and(|dict| dict.site().notation == Notation::Brackets);
    let mut added = Arguments::default();
    for resource in resources.children().filter(|&resource| is_written_in(resources, resource)) {
        match renamed {
            Some(name) if resource == node => added.resource(name, expression(resource)),
            None if resource == node => {}
            // A name that is worked out stays so.
            _ if is_display
                && !is_built_in(resource.key())
                && !resource.site().entry.of(node.body()).starts_with(['"', '\'']) =>
            {
                added.custom_resource(resource.site().entry.of(node.body()).into())
            }
            _ => added.resource(resource.key(), expression(resource)),
        }
    }
    rewrite(resources, RESOURCE_KEYWORDS, &added).filter(|_| can_rewrite)
}

/// Rewrites a `ScalingConfig` to give these bundles, which it can if they are all alike.
pub fn workers(old: Node, bundles: &[Value]) -> Splices {
    let bundle = bundles
        .first()
        .filter(|&first| matches!(first, Value::Map(_)) && bundles.iter().all(|other| other == first))?;
    let mut added = Arguments::default();
    added.keyword("num_workers", &bundles.len().into());
    if old.children().next()?.to_value()? == *bundle {
        return rewrite(old.parent()?, &["num_workers"], &added);
    }
    added.keyword("resources_per_worker", bundle);
    let asked = entries(bundle).iter().filter(|(_, quantity)| *quantity != Value::Number(0.0));
    for flag in asked.filter_map(|(name, _)| keywords::TRAIN_FLAGS.keyword_of(name)) {
        added.keyword(flag, &true.into());
    }
    rewrite(old.parent()?, &["num_workers", "resources_per_worker", "use_gpu", "use_tpu", "accelerator_type"], &added)
}
