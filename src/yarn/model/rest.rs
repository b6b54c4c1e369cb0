//! The fields of the REST API's reservation, and the record's names for them.

use super::Interpreter;
use crate::report::Value;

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
    RENAMED.iter().find(|(own, _)| *own == field).map_or(field, |(_, rest)| rest)
}

pub fn record_name(key: &str) -> &str {
    RENAMED.iter().find(|(_, rest)| *rest == key).map_or(key, |(own, _)| own)
}

/// The value of one of the record's fields, as the REST API writes it.
pub fn rest_value(field: &str, value: &Value) -> Value {
    match value {
        Value::String(name) if field == "interpreter" => {
            Interpreter::ALL.iter().position(|known| known.name() == name).map_or_else(|| value.clone(), Value::from)
        }
        Value::List(items) => Value::List(items.iter().map(|item| rest_value("", item)).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, value)| (rest_name(key).into(), rest_value(key, value))).collect())
        }
        _ => value.clone(),
    }
}

/// True for a number that is a Java long; the others are ints.
pub fn is_long(field: &str) -> bool {
    ["arrival", "deadline", "duration", "memory"].contains(&field)
}
