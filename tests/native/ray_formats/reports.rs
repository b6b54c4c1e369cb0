//! Manifests, configs and the statuses of stuck clusters, each with the statuses that are right for it.
//!
//! Where `basis` is `run`, Ray 2.61 gave the answer. Where it is `read`, the label is a model's, from upstream's source.

use serde_json::{Value as Json, json};

#[test]
fn each_gets_a_right_status() {
    for line in include_str!("fixtures/reports.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let status = json!(willitfit::check_all(case["input"].as_str().unwrap(), &case["context"]).status);
        assert!(case["status"].as_array().unwrap().contains(&status), "{} is {status}. {}", case["id"], case["why"]);
    }
}
