//! Statements for the body of a method, under the imports that they need.

use super::{entries, field, is_set};
use crate::report::Value;
use crate::report::wording::numeral;
use crate::syntax::json::quote;
use crate::syntax::python::is_among;

const GROUP_IMPORTS: &str = "import io.ray.api.PlacementGroups;
import io.ray.api.options.PlacementGroupCreationOptions;
import io.ray.api.placementgroup.*;
import java.util.*;
";
/// `Map.of` takes no more pairs than this.
const MOST_PAIRS: usize = 10;

pub fn bundle(bundle: &Value) -> Option<String> {
    Some(["import java.util.*;\n\nMap<String, Double> bundle = ", &map(bundle), ";\n"].concat())
}

pub fn group(group: &Value) -> Option<String> {
    Some([GROUP_IMPORTS, "\n", &group_statements(group)].concat())
}

pub fn call(call: &Value) -> Option<String> {
    let group = field(call, "group");
    let mut out = ["import io.ray.api.options.CallOptions;\n", group.map_or("", |_| GROUP_IMPORTS), "\n"].concat();
    out.extend(group.map(group_statements));
    note_python_only(call, "name resources group bundleIndex concurrencyGroupName", &mut out);
    out += "CallOptions options = new CallOptions.Builder()\n";
    set("Name", field(call, "name").map(literal), &mut out);
    for (name, quantity) in field(call, "resources").map_or(&[][..], entries) {
        set("Resource", Some([&string(name), ", ", &literal(quantity)].concat()), &mut out);
    }
    let index = if let Some(Value::Number(index)) = field(call, "bundleIndex") { *index } else { -1.0 };
    set("PlacementGroup", group.map(|_| ["group, ", &numeral(index)].concat()), &mut out);
    set("ConcurrencyGroupName", field(call, "concurrencyGroupName").map(literal), &mut out);
    Some(out + "    .build();\n")
}

fn group_statements(group: &Value) -> String {
    let mut out = String::from("List<Map<String, Double>> bundles = new ArrayList<>();\n");
    if let Some(Value::List(bundles)) = field(group, "bundles") {
        for run in bundles.chunk_by(|a, b| a == b) {
            let bundle = run.first().map(map).unwrap_or_default();
            out += &match run.len() {
                1 => ["bundles.add(", &bundle, ");\n"].concat(),
                copies => {
                    ["bundles.addAll(Collections.nCopies(", &numeral(copies as f64), ", ", &bundle, "));\n"].concat()
                }
            };
        }
    }
    note_python_only(group, "name bundles strategy", &mut out);
    out += "PlacementGroup group = PlacementGroups.createPlacementGroup(new PlacementGroupCreationOptions.Builder()\n";
    set("Name", field(group, "name").map(literal), &mut out);
    set("Bundles", Some("bundles".into()), &mut out);
    let strategy = if let Some(Value::String(name)) = field(group, "strategy") { name } else { "PACK" };
    set("Strategy", Some(["PlacementStrategy.", strategy].concat()), &mut out);
    out + "    .build());\n"
}

fn set(property: &str, arguments: Option<String>, out: &mut String) {
    if let Some(arguments) = arguments {
        *out += &["    .set", property, "(", &arguments, ")\n"].concat();
    }
}

fn note_python_only(record: &Value, in_java: &str, out: &mut String) {
    for (name, _) in entries(record).iter().filter(|(name, value)| is_set(name, value) && !is_among(name, in_java)) {
        *out += &["// Ray's Java API has no ", name, ", so that is left out.\n"].concat();
    }
}

fn map(bundle: &Value) -> String {
    let is_long = entries(bundle).len() > MOST_PAIRS;
    let (function, open, close) = if is_long { ("Map.ofEntries(", "Map.entry(", ")") } else { ("Map.of(", "", "") };
    let mut pairs = Vec::new();
    for (name, quantity) in entries(bundle) {
        pairs.push([open, &string(name), ", ", &literal(quantity), close].concat());
    }
    [function, &pairs.join(", "), ")"].concat()
}

fn literal(value: &Value) -> String {
    match *value {
        Value::String(ref text) => string(text),
        Value::Number(number) if number.is_nan() => "Double.NaN".into(),
        Value::Number(f64::INFINITY) => "Double.POSITIVE_INFINITY".into(),
        Value::Number(f64::NEG_INFINITY) => "Double.NEGATIVE_INFINITY".into(),
        Value::Number(number) => {
            let digits = numeral(number);
            if digits.contains(['.', 'e']) { digits } else { digits + ".0" }
        }
        _ => "null".into(),
    }
}

/// In ASCII, so that it means the same whatever encoding the compiler assumes.
fn string(text: &str) -> String {
    let mut out = String::new();
    for unit in quote(text).encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x80) => out.push(byte.into()),
            _ => out += &format!("\\u{:04x}", u32::from(unit)),
        }
    }
    out
}
