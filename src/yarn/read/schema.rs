//! The fields of the REST API's reservation, and the record's names for them.

use crate::report::Value;
use crate::yarn::Interpreter;

pub const SUBMISSION: &str = "reservation-submission-context";
pub const ID: &str = "reservation-id";
pub const DEFINITION: &str = "reservation-definition";
pub const REQUESTS: &str = "reservation-requests";
pub const REQUEST: &str = "reservation-request";
pub const INTERPRETER: &str = "reservation-request-interpreter";

/// Where the two differ, the record's name and the REST API's.
const RENAMED: [(&str, &str); 6] = [
    ("name", "reservation-name"),
    ("recurrence", "recurrence-expression"),
    ("interpreter", INTERPRETER),
    ("requests", REQUEST),
    ("numContainers", "num-containers"),
    ("concurrency", "min-concurrency"),
];

pub fn rest_name(field: &str) -> &str {
    RENAMED.iter().find(|names| names.0 == field).map_or(field, |names| names.1)
}

pub fn record_name(rest: &str) -> &str {
    RENAMED.iter().find(|names| names.1 == rest).map_or(rest, |names| names.0)
}

/// The value of one of the record's fields, as the REST API writes it.
pub fn rest_value(field: &str, value: &Value) -> Value {
    let mut value = value.clone();
    translate(field, &mut value);
    value
}

fn translate(field: &str, value: &mut Value) {
    match value {
        Value::String(name) if field == "interpreter" => {
            if let Some(index) = Interpreter::NAMES.iter().position(|known| known == name) {
                *value = index.into();
            }
        }
        Value::List(items) => items.iter_mut().for_each(|item| translate("", item)),
        Value::Map(entries) => {
            for (key, value) in entries {
                translate(key, value);
                *key = rest_name(key).into();
            }
        }
        _ => {}
    }
}

/// True for a number that is a Java long; the others are ints.
pub fn is_long(field: &str) -> bool {
    ["arrival", "deadline", "duration", "memory"].contains(&field)
}
