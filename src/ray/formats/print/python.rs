use super::{entries, field, is_set};
use crate::ray::formats::script::group::{self, translate};
use crate::ray::formats::script::options::{self, ALL_OPTIONS, BUILT_IN, BUILT_IN_KEYWORDS};
use crate::report::Value;
use crate::syntax::json::quote;
use crate::syntax::python::{is_among, literal, spread};

pub const GROUP_FUNCTION: &str = "ray.util.placement_group";
pub const STRATEGY_CLASS: &str = "PlacementGroupSchedulingStrategy";

pub fn bundle(bundle: &Value) -> Option<String> {
    Some(["bundle = ", &literal(bundle), "\n"].concat())
}

pub fn group(group: &Value) -> Option<String> {
    Some(["import ray\n\n", &assignment(group)?].concat())
}

fn assignment(group: &Value) -> Option<String> {
    Some(spread(&["pg = ", GROUP_FUNCTION].concat(), &group_arguments(group)?) + "\n")
}

/// `task` stands for the user's own remote function or class.
pub fn call(call: &Value) -> Option<String> {
    let (mut out, mut arguments) = (String::new(), call_arguments(call)?);
    let index = field(call, "bundleIndex").map(|index| keyword("placement_group_bundle_index", index));
    if let Some(group) = field(call, "group") {
        out = ["import ray\nfrom ray.util.scheduling_strategies import ", STRATEGY_CLASS, "\n\n", &assignment(group)?]
            .concat();
        let index = index.map(|index| [", ", &index].concat()).unwrap_or_default();
        arguments.push(["scheduling_strategy=", STRATEGY_CLASS, "(pg", &index, ")"].concat());
    } else {
        arguments.extend(index);
    }
    let mut receiver = "task.options";
    if let Some(at) = arguments.iter().position(|argument| argument.starts_with("concurrency_group=")) {
        if arguments.len() == 1 + usize::from(field(call, "name").is_some()) {
            receiver = "actor.method.options";
        } else {
            out += &["# Only a call of an actor's method takes ", &arguments.remove(at), "\n"].concat();
        }
    }
    Some(out + &spread(receiver, &arguments) + "\n")
}

pub fn keyword(name: &str, value: &Value) -> String {
    [name, "=", &literal(value)].concat()
}

/// The arguments of `placement_group`. `None` if the group has a field that it does not take.
pub fn group_arguments(group: &Value) -> Option<Vec<String>> {
    let mut arguments = vec![field(group, "bundles").map_or("[]".into(), literal)];
    for (name, value) in entries(group) {
        // PACK is the default, and Ray takes no strategy beside a topology.
        let is_implied =
            name == "strategy" && literal(value) == "\"PACK\"" && field(group, "topologyStrategy").is_some();
        if name != "bundles" && is_set(name, value) && !is_implied {
            arguments.push(keyword(translate(name, group::FIELDS, group::PARAMETERS)?, value));
        }
    }
    Some(arguments)
}

/// The options of a call, but for its group and index.
pub fn call_arguments(call: &Value) -> Option<Vec<String>> {
    let mut arguments = Vec::new();
    for (name, value) in entries(call).iter().filter(|(name, value)| is_set(name, value)) {
        if name == "resources" {
            let written: Vec<_> =
                entries(value).iter().map(|(name, quantity)| (name.as_str(), literal(quantity))).collect();
            arguments.append(&mut resource_arguments(&written));
        } else if !is_among(name, "group bundleIndex") {
            arguments.push(field_argument(name, value)?);
        }
    }
    Some(arguments)
}

pub fn field_argument(field: &str, value: &Value) -> Option<String> {
    let other = translate(field, "schedulingStrategy customResources", "scheduling_strategy resources");
    Some(keyword(translate(field, options::FIELDS, ALL_OPTIONS).or(other)?, value))
}

/// A keyword for each resource that has one, and a dict for the others, in the place of the first of them.
pub fn resource_arguments(resources: &[(&str, String)]) -> Vec<String> {
    let (mut arguments, mut custom, mut place) = (Vec::new(), Vec::new(), None);
    for (name, quantity) in resources {
        match translate(name, BUILT_IN, BUILT_IN_KEYWORDS) {
            Some(keyword) => arguments.push([keyword, "=", quantity].concat()),
            None => {
                place.get_or_insert(arguments.len());
                custom.push([&quote(name), ": ", quantity].concat());
            }
        }
    }
    if let Some(place) = place {
        arguments.insert(place, ["resources={", &custom.join(", "), "}"].concat());
    }
    arguments
}
