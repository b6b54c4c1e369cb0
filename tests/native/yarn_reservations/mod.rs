//! Reservations and sizings, and the formats that they are read from and written to.

mod admission;
mod exports;
mod properties;
mod rest;
mod rules;
mod sizing;
mod sizing_on_nodes;

use crate::support::{self, Checked};
use serde::Serialize;
use serde_json::{Value as Json, json};
use willitfit::Status;

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// 2060-01-01 00:00 UTC.
const START: i64 = 2_840_140_800_000;

/// Containers of 1,024 MB and one vcore.
fn stage(containers: i64, concurrency: i64, duration: i64) -> Json {
    let capability = json!({"memory": 1024, "vCores": 1});
    json!({"capability": capability, "numContainers": containers, "concurrency": concurrency, "duration": duration})
}

/// For the hour from `START`.
fn reservation(interpreter: &str, stages: &[Json]) -> Json {
    json!({"queue": "etl", "arrival": START, "deadline": START + HOUR, "interpreter": interpreter, "requests": stages})
}

/// A plan of 51,200 MB and 50 vcores in the queue `etl`.
fn cluster() -> Json {
    json!({"now": START - DAY, "cluster": {"memory": 102_400, "vCores": 100}, "settings": {
        "yarn.resourcemanager.reservation-system.enable": "true",
        "yarn.scheduler.capacity.root.queues": "adhoc,etl",
        "yarn.scheduler.capacity.root.adhoc.capacity": "50",
        "yarn.scheduler.capacity.root.etl.capacity": "50",
        "yarn.scheduler.capacity.root.etl.reservable": "true",
    }})
}

/// The value with something else at a path of keys and indexes, separated by slashes.
fn with(mut value: Json, path: &str, part: impl Serialize) -> Json {
    let step = |at, key: &str| -> &mut Json {
        match key.parse::<usize>() {
            Ok(index) => std::ops::IndexMut::index_mut(at, index),
            Err(_) => std::ops::IndexMut::index_mut(at, key),
        }
    };
    *path.split('/').fold(&mut value, step) = support::to_json(&part);
    value
}

fn check(input: impl Serialize, context: Json) -> Checked {
    support::check("reservation", input, context)
}

fn status(kind: &str, input: &Json, context: Json) -> Status {
    willitfit::kind(kind).unwrap().check(input, &context).verdict.status
}

/// A span of so many of `stage`'s containers, in minutes from `START`.
fn span(start: i64, end: i64, containers: i64) -> Json {
    json!({"start": START + start * MINUTE, "end": START + end * MINUTE, "memory": 1024 * containers, "vCores": containers})
}
