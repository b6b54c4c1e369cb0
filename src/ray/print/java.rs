//! Statements for the body of a method, under the imports that they need.

use super::{entries, field, is_set};
use crate::report::Value;
use crate::report::wording::numeral;
use crate::support::Scan;
use crate::syntax::java_string;
use crate::syntax::words::{fill, fill_into, fill_next, is_among};

const GROUP_IMPORTS: &str = "import io.ray.api.PlacementGroups;
import io.ray.api.options.PlacementGroupCreationOptions;
import io.ray.api.placementgroup.*;
import java.util.*;
";
/// `Map.of` takes no more pairs than this.
const MOST_PAIRS: usize = 10;

pub fn bundle(bundle: &Value) -> Option<String> {
    Some(fill("import java.util.*;\n\nMap<String, Double> bundle = $1;\n", &literal(bundle), ""))
}

pub fn group(group: &Value) -> Option<String> {
    let mut out = fill("$1\nList<Map<String, Double>> bundles = new ArrayList<>();\n", GROUP_IMPORTS, "");
    let Value::List(bundles) = field(group, "bundles")? else { return None };
    for run in bundles.chunk_by(|a, b| a == b) {
        let template =
            if run.len() == 1 { "bundles.add($1);\n" } else { "bundles.addAll(Collections.nCopies($2, $1));\n" };
        fill_into(&mut out, template, &literal(run.first()?), &numeral(run.len() as f64));
    }
    note_python_only(group, "name bundles strategy", &mut out);
    out += "PlacementGroup group = PlacementGroups.createPlacementGroup(new PlacementGroupCreationOptions.Builder()\n";
    set("Name", field(group, "name"), &mut out);
    let on_nodes = field(group, "topologyStrategy").and_then(|topology| field(topology, "ray.io/node-id"));
    let strategy = if let Some(Value::String(name)) = on_nodes.or(field(group, "strategy")) { name } else { "PACK" };
    fill_into(
        &mut out,
        "    .setBundles(bundles)\n    .setStrategy(PlacementStrategy.$1)\n    .build());\n",
        strategy,
        "",
    );
    Some(out).filter(|_| is_among(strategy, "PACK SPREAD STRICT_PACK STRICT_SPREAD UNRECOGNIZED"))
}

pub fn call(call: &Value) -> Option<String> {
    let in_group = field(call, "group");
    let statements = in_group.map_or(Some("\n".into()), group)?;
    let mut out = fill("import io.ray.api.options.CallOptions;\n$1", &statements, "");
    note_python_only(call, "name target otherOptions resources group bundleIndex concurrencyGroupName", &mut out);
    out += "CallOptions options = new CallOptions.Builder()\n";
    set("Name", field(call, "name"), &mut out);
    for (name, quantity) in field(call, "resources").map_or(&[][..], entries) {
        fill_into(&mut out, "    .setResource($1, $2)\n", &java_string(name), &literal(quantity));
    }
    if in_group.is_some() {
        let index = if let Some(&Value::Number(index)) = field(call, "bundleIndex") { index } else { -1.0 };
        fill_into(&mut out, "    .setPlacementGroup(group, $1)\n", &numeral(index), "");
    }
    set("ConcurrencyGroupName", field(call, "concurrencyGroupName"), &mut out);
    Some(out + "    .build();\n")
}

fn set(property: &str, value: Option<&Value>, out: &mut String) {
    if let Some(value) = value {
        fill_into(out, "    .set$1($2)\n", property, &literal(value));
    }
}

fn note_python_only(record: &Value, in_java: &str, out: &mut String) {
    for (name, value) in entries(record) {
        if is_set(name, value) && !is_among(name, in_java) {
            fill_into(out, "// Ray's Java API has no $1, so that is left out.\n", name, "");
        }
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => java_string(text),
        &Value::Number(number) => {
            let digits = numeral(number);
            let template = match number {
                f64::INFINITY => "Double.POSITIVE_INFINITY",
                f64::NEG_INFINITY => "Double.NEGATIVE_INFINITY",
                _ if number.is_nan() => "Double.NaN",
                _ if digits.has(".") || digits.has("e") => "$1",
                _ => "$1.0",
            };
            fill(template, &digits, "")
        }
        _ => {
            let (mut pairs, is_long) = (String::new(), entries(value).len() > MOST_PAIRS);
            for (name, quantity) in entries(value) {
                let template = if is_long { "Map.entry($1, $2)" } else { "$1, $2" };
                fill_next(&mut pairs, ", ", template, &java_string(name), &literal(quantity));
            }
            fill(if is_long { "Map.ofEntries($1)" } else { "Map.of($1)" }, &pairs, "")
        }
    }
}
