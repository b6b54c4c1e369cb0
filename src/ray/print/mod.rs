//! Records as code to take away.

mod java;
pub mod python;

use crate::check::Format;
use crate::report::Value;
use crate::tape::Emit;

pub const FORMATS: &[Format] = &[Format::Python, Format::Java];

pub fn group(group: &crate::ray::PlacementGroupCreationOptions, format: Format) -> Option<String> {
    written(&group.to_value(), format, python::group, java::group)
}

pub fn call(call: &crate::ray::CallOptions, format: Format) -> Option<String> {
    written(&call.to_value(), format, python::call, java::call)
}

pub fn bundle(bundle: &crate::ray::Bundle, format: Format) -> Option<String> {
    written(&bundle.to_value(), format, python::bundle, java::bundle)
}

type Printer = fn(&Value) -> Option<String>;

fn written(record: &Value, format: Format, python: Printer, java: Printer) -> Option<String> {
    match format {
        Format::Python => python(record),
        Format::Java => java(record),
        _ => None,
    }
}

fn entries(map: &Value) -> &[(String, Value)] {
    if let Value::Map(entries) = map { entries } else { &[] }
}

/// False for what says no more than leaving the field out.
fn is_set(field: &str, value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty() || field == "bundles",
        Value::Map(entries) => !entries.is_empty(),
        Value::Number(number) => *number != -1.0 || field != "bundleIndex",
        Value::Bool(_) => true,
    }
}

fn field<'a>(record: &'a Value, name: &str) -> Option<&'a Value> {
    entries(record).iter().find(|(key, value)| key == name && is_set(key, value)).map(|(_, value)| value)
}
