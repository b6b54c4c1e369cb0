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
    match value {
        Value::String(name) if field == "interpreter" => {
            Interpreter::NAMES.iter().position(|known| known == name).map_or_else(|| value.clone(), Value::from)
        }
        Value::List(items) => Value::List(items.iter().map(|item| rest_value("", item)).collect()),
        Value::Map(entries) => {
            Value::Map(entries.iter().map(|(key, value)| (rest_name(key).into(), rest_value(key, value))).collect())
        }
        _ => value.clone(),
    }
}

/// The bits of a cell's style, above those that the syntaxes use.
pub mod style {
    /// The field is not written. Its site's key is a neighbour, after which it can be added.
    pub const ABSENT: u8 = 1 << 4;
    /// Its key is a slip, so the server does not see it.
    pub const MISSPELT: u8 = 1 << 5;
    /// The server reads the field as 0, which is not what the text says.
    pub const MISREAD: u8 = 1 << 6;
    /// On an item of `existing`: it comes from a REST list.
    pub const LISTED: u8 = 1 << 7;
}

/// True for a number that is a Java long; the others are ints.
pub fn is_long(field: &str) -> bool {
    ["arrival", "deadline", "duration", "memory"].contains(&field)
}
