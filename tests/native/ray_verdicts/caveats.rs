//! What the simulation would place, but Ray may not. None of it may be `fits`, and its near neighbour must be.

use serde_json::{Value as Json, json};
use willitfit::Status;

#[track_caller]
fn assert_status(kind: &str, text: &str, context: Json, status: Status, words: &str) {
    let verdict = willitfit::kind(kind).unwrap().check(text, &context).verdict;
    let said: String = verdict.problems.iter().map(|problem| problem.message.to_string()).collect();
    assert_eq!((verdict.status, said.contains(words)), (status, true), "{text}\n{said}");
}

#[track_caller]
fn assert_group(text: &str, nodes: Json, status: Status, words: &str) {
    assert_status("placement-group", text, json!({"nodes": nodes}), status, words);
}

#[test]
fn fractions_in_use_may_sit_on_separate_devices() {
    let nodes = json!([{"resources": {"CPU": 4, "GPU": 2}, "used": {"GPU": 1.2}}]);
    for (gpus, status, words) in [(0.75, Status::Waits, "share few devices"), (0.25, Status::Fits, "")] {
        assert_group(&format!("[{{'GPU': {gpus}}}]"), nodes.clone(), status, words);
        assert_status("call-options", &format!("f.options(num_gpus={gpus})"), json!({"nodes": nodes}), status, words);
    }
}

#[test]
fn the_autoscaler_counts_gpus_as_one_total() {
    let text = "placement_group([{'GPU': 0.6}] * 3, 'SPREAD')";
    let nodes = |least| json!([{"resources": {"GPU": 2}, "minCount": least, "count": 2}]);
    assert_group(text, nodes(1), Status::Waits, "autoscaler may not add it");
    assert_group(text, nodes(2), Status::Fits, "");
}

#[test]
fn many_equal_bundles_come_in_no_set_order() {
    let nodes = json!([{"resources": {"CPU": 10}, "labels": {"zone": "a"}}, {"resources": {"CPU": 9}}]);
    let text = |rest| {
        format!("placement_group([{{'CPU': 1}}] * 18, bundle_label_selector=[{{'zone': 'a'}}] * 9 + [{rest}] * 9)")
    };
    assert_group(&text("{}"), nodes.clone(), Status::Waits, "no set order");
    assert_group(&text("{'zone': '!a'}"), nodes, Status::Fits, "");
}

#[test]
fn a_preferred_node_may_be_the_one_that_a_later_group_needs() {
    let first = json!({"bundles": [{"CPU": 1}], "strategy": "STRICT_PACK", "softTargetNodeId": "a".repeat(56)});
    let context = json!({"alongside": [first], "nodes": [{"resources": {"CPU": 4}, "count": 2}]});
    assert_status("placement-group", "[{'CPU': 4}]", context, Status::Unknown, "prefers a node");
}

#[test]
fn a_manifest_does_not_tell_a_zone() {
    let text = "placement_group([{'CPU': 1}], bundle_label_selector=[{'ray.io/zone': '!a'}])";
    assert_group(text, json!("headGroupSpec: {resources: {CPU: 1}}"), Status::Unknown, "ray.io/zone");
    assert_group(text, json!("headGroupSpec: {resources: {CPU: 1}, labels: {ray.io/zone: b}}"), Status::Fits, "");
}

#[test]
fn a_launcher_caps_its_workers_by_default() {
    let config = "available_node_types:\n  a: {resources: {CPU: 1}}\n  b: {resources: {CPU: 1}}\n";
    assert_group("[{'CPU': 1}] * 4", json!(config), Status::Unknown, "cap of 2");
}

#[test]
fn a_text_of_several_clusters_does_not_say_which_is_meant() {
    let cluster = "spec:\n  headGroupSpec: {resources: {CPU: 1}}\n";
    assert_group("[{'CPU': 1}]", json!([cluster, cluster].join("---\n")), Status::Unknown, "more than one cluster");
}

#[test]
fn a_log_line_with_selectors_and_train_v1_are_unknown() {
    let nodes = json!([{"resources": {"CPU": 2}}]);
    let line = "No available node types can fulfill resource requests {'CPU': 1.0}*1 with label selectors: [a IN [b]].";
    assert_group(line, nodes.clone(), Status::Unknown, "label selectors");
    let script = |module| format!("from ray.{module} import ScalingConfig\nScalingConfig(num_workers=2)");
    assert_group(&script("air"), nodes.clone(), Status::Unknown, "Train V1");
    assert_group(&script("train"), nodes, Status::Fits, "");
}

#[test]
fn a_call_without_room_is_explained_by_all_the_nodes() {
    let nodes = json!({"nodes": [
        {"resources": {"CPU": 2, "disk": 1}},
        {"resources": {"CPU": 8, "GPU": 1}, "used": {"CPU": 8}},
        {"resources": {"CPU": 4, "GPU": 1}, "used": {"CPU": 1}},
    ]});
    for (options, status, words) in [
        ("num_cpus=4", Status::Waits, "2 CPU on node 0 and 3 CPU on node 2"),
        ("num_cpus=9", Status::Fails, "no node has more than 8 CPU"),
        ("num_gpus=1, memory=1", Status::Unknown, "not given for node 1"),
    ] {
        assert_status("call-options", &format!("f.options({options})"), nodes.clone(), status, words);
    }
}
