mod configs;
mod damage;
mod editing;
mod fixes;
mod json;
mod kuberay;
mod logs;
mod names;
mod nodes;
mod options;
mod printing;
mod python;
mod reports;
mod serve;
mod stuck;
mod suggestions;
mod together;
mod yaml;

use crate::support::{Checked, check, to_json, underlined};
use serde_json::{Value as Json, json};

fn group(text: &str) -> Checked {
    check("placement-group", text, json!({}))
}

fn call(text: &str) -> Checked {
    check("call-options", text, json!({}))
}

/// The bundles of a text that has no problem.
#[track_caller]
fn bundles(text: &str) -> Json {
    let report = group(text);
    assert!(report.problems.is_empty(), "{text}\n{:#?}", report.problems);
    report.value["bundles"].clone()
}

/// The message and the underlined text of the one problem.
#[track_caller]
fn complaint(kind: &str, text: &str) -> (String, String) {
    let report = check(kind, text, json!({}));
    (report.only().message.to_string(), underlined(text, report.only()))
}

#[track_caller]
fn assert_complaint(kind: &str, text: &str, message: &str, marked: &str) {
    assert_eq!(complaint(kind, text), (message.into(), marked.into()), "{text}");
}

/// The kind and the text of each request.
fn found(text: &str) -> Vec<(&'static str, String)> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let covered = |start, end| String::from_utf16(&units[start as usize..end as usize]).unwrap();
    willitfit::find(text).iter().map(|found| (found.kind, covered(found.range.start, found.range.end))).collect()
}

/// Where a group ends up on some nodes. Unless that is certain, there is no placement.
fn placement(text: &str, nodes: impl serde::Serialize) -> Json {
    check("placement-group", text, json!({ "nodes": to_json(&nodes) })).outcome["placement"].clone()
}

fn status(text: &str, context: Json) -> willitfit::Status {
    willitfit::kind("placement-group").unwrap().check(text, &context).verdict.status
}

fn times(bundle: Json, count: usize) -> Json {
    Json::Array(vec![bundle; count])
}
