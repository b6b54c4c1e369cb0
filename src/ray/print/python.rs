//! Statements, laid out as Black would leave them.

use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::{CallOptions, Target};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::read::arguments::{Arguments, STRATEGY_CLASS, set_fields};
use crate::report::Value;
use crate::report::wording::{Named, listing};
use crate::syntax::python::{laid_out, literal};
use crate::tape::Emit;

pub fn bundle(bundle: &Bundle) -> String {
    laid_out(&format!("bundle = {}", literal(&bundle.to_value())))
}

/// The group as its code says it. Python's name is never null.
pub fn sayable_group(group: &Group) -> Group {
    group.clone().with_name(group.name.clone().unwrap_or_default())
}

/// The call as its code says it.
pub fn sayable_call(call: &CallOptions) -> CallOptions {
    let (name, group) = (call.name.clone().filter(|name| !name.is_empty()), call.group.as_ref().map(sayable_group));
    // Java ignores an index without a group, and Python refuses one.
    let bundle_index = if group.is_some() { call.bundle_index } else { -1 };
    CallOptions { name, group, bundle_index, concurrency_group_name: String::new(), ..call.clone() }
}

pub fn group(group: &Group) -> Option<String> {
    Some(format!("import ray\n\n{}", create_group(group)?))
}

fn create_group(group: &Group) -> Option<String> {
    let bundles: Vec<Value> = group.bundles.iter().map(Emit::to_value).collect();
    let runs: Vec<&[Value]> = bundles.chunk_by(|a, b| a == b).collect();
    let mut arguments = Arguments::default();
    if runs.len() > 1 {
        // Each run is one item, and the trailing comma gives each a line.
        let items = runs.iter().map(|run| match run {
            [single] => literal(single),
            _ => format!("*{}", literal(&run.to_vec().into())),
        });
        arguments.add(format!("[{},]", Vec::from_iter(items).join(", ")));
    } else {
        arguments.add(literal(&bundles.into()));
    }
    arguments.beside_bundles(&group.to_value())?;
    Some(laid_out(&format!("pg = ray.util.placement_group({})", arguments.joined(", "))))
}

/// `task` and `Actor` stand for the user's own remote function and class.
pub fn call(call: &CallOptions) -> Option<String> {
    let (mut out, mut arguments) = (String::new(), Arguments::default());
    let record = sayable_call(call).to_value();
    for (name, value) in set_fields(&record) {
        match (name, &call.group) {
            ("resources", _) => arguments.resources(value),
            ("group", Some(group)) => {
                out = format!(
                    "import ray\nfrom ray.util.scheduling_strategies import {STRATEGY_CLASS}\n\n{}",
                    create_group(group)?
                );
                arguments.add(match call.bundle_index {
                    -1 => format!("scheduling_strategy={STRATEGY_CLASS}(pg)"),
                    index => format!("scheduling_strategy={STRATEGY_CLASS}(pg, placement_group_bundle_index={index})"),
                });
            }
            ("target" | "bundleIndex" | "otherOptions" | "maxCalls", _) | ("schedulingStrategy", Some(_)) => {}
            _ => arguments.field(name, value)?,
        }
    }
    if let Some(count) = call.max_calls {
        out += &format!("# Only the @ray.remote decorator takes max_calls={count}\n");
    }
    if !call.other_options.is_empty() {
        out += &format!(
            "# Copy these from the original call: {}\n",
            listing(call.other_options.iter().map(|key| Named(key)), "and")
        );
    }
    let mut receiver = if call.target == Target::Actor { "Actor" } else { "task" };
    if !call.concurrency_group_name.is_empty() {
        let name = Value::from(call.concurrency_group_name.as_str());
        if set_fields(&record).all(|(name, _)| matches!(name, "name" | "target")) {
            arguments.keyword("concurrency_group", &name);
            receiver = "actor.method";
        } else {
            out += &format!("# Only a call of an actor's method takes concurrency_group={}\n", literal(&name));
        }
    }
    Some(out + &laid_out(&format!("{receiver}.options({})", arguments.joined(", "))))
}
