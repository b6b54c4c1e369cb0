//! Hadoop keys and queue layouts.

mod advice;
mod context;
mod editing;
mod editor;
mod kept;
mod record;
mod refresh;
mod refusals;
mod safe_fixes;
mod start_up;
mod texts;

use crate::support::{Checked, check, fixed, underlined};
use serde_json::{Value as Json, json};
use willitfit::{Problem, Status};

const KIND: &str = "capacity-scheduler";
const PREFIX: &str = "yarn.scheduler.capacity.";
const TWO_QUEUES: &str = "root.queues=a,b; root.a.capacity=70; root.b.capacity=30";

/// `key=value` lines from `key=value; key=value`, whose keys lack the prefix.
fn lines(keys: &str) -> String {
    keys.split("; ").map(|line| format!("{PREFIX}{line}\n")).collect()
}

/// Two sound queues, and more keys.
fn with(more: &str) -> String {
    lines(&format!("{TWO_QUEUES}; {more}"))
}

fn cluster() -> Json {
    json!({ "cluster": { "memory": 102400, "vCores": 100 } })
}

fn run(text: &str) -> Checked {
    check(KIND, text, cluster())
}

#[track_caller]
fn assert_says(text: &str, problem: &Problem, marked: &str, message: &str) {
    assert_eq!((underlined(text, problem).as_str(), &*problem.message), (marked, message));
}

/// The text after the first fix of its only problem, which must then have none.
#[track_caller]
fn mended(text: &str, context: Json) -> String {
    let mended = fixed(text, &check(KIND, text, context.clone()).only().fixes[0]);
    assert_eq!(check(KIND, &mended, context).problems, []);
    mended
}

fn status(kind: &str, input: &Json, context: &Json) -> Status {
    willitfit::kind(kind).unwrap().check(input, context).verdict.status
}

fn status_of(text: &str) -> Status {
    status(KIND, &json!(text), &cluster())
}
