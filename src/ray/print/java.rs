//! Statements for the body of a method, under the imports that they need.

use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::{CallOptions, Target};
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::read::arguments::{field, set_fields};
use crate::report::Value;
use crate::report::wording::{Named, Numeral};
use crate::syntax::java_string;
use crate::tape::Emit;

const GROUP_IMPORTS: &str = "import io.ray.api.PlacementGroups;
import io.ray.api.options.PlacementGroupCreationOptions;
import io.ray.api.placementgroup.*;
import java.util.*;
";
/// `Map.of` takes no more pairs than this.
const MOST_PAIRS: usize = 10;

/// A bundle without the zeros that Python drops and Java refuses.
pub fn asked(bundle: &Bundle) -> Bundle {
    bundle.iter().filter(|&(_, quantity)| quantity != 0.0).collect()
}

/// As much of a group as Java can say.
pub fn sayable_group(group: &Group) -> Group {
    Group { name: group.name.clone(), ..Group::new(group.bundles.iter().map(asked), group.strategy) }
}

/// As much of a call as Java can say.
pub fn sayable_call(call: &CallOptions) -> CallOptions {
    CallOptions {
        target: call.target,
        name: call.name.clone(),
        group: call.group.as_ref().map(sayable_group),
        bundle_index: call.bundle_index,
        concurrency_group_name: call.concurrency_group_name.clone(),
        lifetime: call.lifetime.clone(),
        max_restarts: call.max_restarts,
        max_task_retries: call.max_task_retries,
        max_pending_calls: call.max_pending_calls,
        max_concurrency: call.max_concurrency,
        ..CallOptions::new(call.resources.clone())
    }
}

pub fn bundle(bundle: &Bundle) -> String {
    format!("import java.util.*;\n\nMap<String, Double> bundle = {};\n", map(bundle))
}

pub fn group(original: &Group) -> String {
    let group = sayable_group(original);
    let mut out = format!("{GROUP_IMPORTS}\nList<Map<String, Double>> bundles = new ArrayList<>();\n");
    let bundles: Vec<String> = group.bundles.iter().map(map).collect();
    for run in bundles.chunk_by(|a, b| a == b) {
        out += &match run {
            [single] => format!("bundles.add({single});\n"),
            [first, ..] => format!("bundles.addAll(Collections.nCopies({}, {first}));\n", run.len()),
            [] => continue,
        };
    }
    out += &left_out(&original.to_value(), &group.to_value());
    out += "PlacementGroup group = PlacementGroups.createPlacementGroup(new PlacementGroupCreationOptions.Builder()\n";
    out += &setter("Name", string(group.name.as_deref()));
    out + &format!(
        "    .setBundles(bundles)\n    .setStrategy(PlacementStrategy.{})\n    .build());\n",
        group.strategy.as_str()
    )
}

pub fn call(original: &CallOptions) -> String {
    let call = sayable_call(original);
    // A concurrency group belongs to a call of an actor's method, which has a task's options.
    let is_method = !call.concurrency_group_name.is_empty();
    let creates_actor =
        call.target == Target::Actor && (!is_method || !call.resources.is_empty() || call.lifetime.is_some());
    let class = if creates_actor { "ActorCreationOptions" } else { "CallOptions" };
    let mut out = format!("import io.ray.api.options.{class};\n");
    if call.lifetime.is_some() {
        out += "import io.ray.api.options.ActorLifetime;\n";
    }
    out += &original.group.as_ref().map_or("\n".into(), group);
    out += &left_out(&original.to_value(), &call.to_value());
    for keyword in &original.other_options {
        out += &comment(&format!("The original call's {} is left out.", Named(keyword)));
    }
    if creates_actor && is_method {
        out += "// Only a call of an actor's method takes a concurrency group, so that is left out.\n";
    }

    out += &format!("{class} options = new {class}.Builder()\n");
    out += &setter("Name", string(call.name.as_deref()));
    for (name, quantity) in call.resources.iter() {
        out += &setter("Resource", Some(pair(name, quantity)));
    }
    out += &setter("PlacementGroup", call.group.as_ref().map(|_| format!("group, {}", call.bundle_index)));
    if creates_actor {
        out += &setter("Lifetime", call.lifetime.as_deref().map(lifetime));
        out += &setter("MaxRestarts", call.max_restarts);
        out += &setter("MaxTaskRetries", call.max_task_retries);
        out += &setter("MaxPendingCalls", call.max_pending_calls);
        out += &setter("MaxConcurrency", call.max_concurrency);
    } else {
        out += &setter("ConcurrencyGroupName", string(Some(&call.concurrency_group_name)));
    }
    out + "    .build();\n"
}

/// One line of a builder, if there is anything to set.
fn setter(property: &str, arguments: Option<impl std::fmt::Display>) -> String {
    arguments.map(|arguments| format!("    .set{property}({arguments})\n")).unwrap_or_default()
}

/// Java reads `\u000a` as a line end even in a comment, so a backslash is doubled.
pub fn comment(text: &str) -> String {
    let ascii: String = text.chars().map(|letter| if letter.is_ascii() { letter } else { '?' }).collect();
    format!("// {}\n", ascii.replace('\\', "\\\\"))
}

/// A comment for each field of `original` that Java cannot say.
fn left_out(original: &Value, sayable: &Value) -> String {
    let missing = set_fields(original).filter(|&(name, _)| name != "otherOptions" && field(sayable, name).is_none());
    missing.map(|(name, _)| format!("// Ray's Java API has no {name}, so that is left out.\n")).collect()
}

fn lifetime(name: &str) -> &'static str {
    if name == "detached" { "ActorLifetime.DETACHED" } else { "ActorLifetime.NON_DETACHED" }
}

fn string(text: Option<&str>) -> Option<String> {
    text.filter(|text| !text.is_empty()).map(java_string)
}

fn pair(name: &str, quantity: f64) -> String {
    let digits = Numeral(quantity).to_string();
    let double = match quantity {
        f64::INFINITY => "Double.POSITIVE_INFINITY".into(),
        f64::NEG_INFINITY => "Double.NEGATIVE_INFINITY".into(),
        _ if quantity.is_nan() => "Double.NaN".into(),
        _ if digits.contains(['.', 'e']) => digits,
        _ => digits + ".0",
    };
    format!("{}, {double}", java_string(name))
}

fn map(bundle: &Bundle) -> String {
    let pairs: Vec<String> = bundle.iter().map(|(name, quantity)| pair(name, quantity)).collect();
    if pairs.len() > MOST_PAIRS {
        format!("Map.ofEntries(Map.entry({}))", pairs.join("), Map.entry("))
    } else {
        format!("Map.of({})", pairs.join(", "))
    }
}
