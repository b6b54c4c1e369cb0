use super::{group, placement};
use crate::support::{check, underlined};
use serde_json::json;

const STATUS: &str = include_str!("fixtures/status.txt");
const SERVICE: &str = include_str!("fixtures/service.yaml");
const LAUNCHER: &str = "max_workers: 2\nhead_node_type: head\navailable_node_types:\n  head:\n    resources: {CPU: 2}\n  \
    gpu:\n    resources: {CPU: 4, GPU: 1}\n    max_workers: 5\n";

#[track_caller]
fn assert_largest(nodes: &str, resource: &str, size: f64, count: usize) {
    let spread = |size, count| format!("placement_group([{{'{resource}': {size}}}] * {count}, 'STRICT_SPREAD')");
    assert_eq!(placement(&spread(size, count), nodes), "placed", "{nodes}");
    assert_eq!(placement(&spread(size + 1.0, count), nodes), "impossible", "{nodes}");
    assert_eq!(placement(&spread(size, count + 1), nodes), "impossible", "{nodes}");
}

#[test]
fn reads_live_nodes_and_skips_dead_ones() {
    for nodes in [
        ">>> ray.nodes()\n[{'Alive': False, 'Resources': {'memory': 9e12}},\n {'Alive': True, 'Resources': {'memory': 1610612736.0}}]",
        r#"[{"state": "DEAD", "resources_total": {"memory": 9e12}}, {"state": "ALIVE", "resources_total": {"memory": 1610612736}}]"#,
        "---\n-   node_id: 00e1\n    state: ALIVE\n    resources_total:\n        memory: 1.500 GiB\n    labels: {}\n...\n",
        "[NodeState(state='ALIVE', resources_total={'memory': 1610612736.0})]",
        "- resources: {memory: 1610612736}",
    ] {
        assert_largest(nodes, "memory", 1610612736.0, 1);
    }
}

#[test]
fn a_status_gives_both_the_request_and_the_nodes() {
    assert_eq!(group(STATUS).outcome["placement"], "busy", "a reserved GPU is not free");
    assert_largest(STATUS, "CPU", 8.0, 1);
    assert_largest(&STATUS.replace('\n', "\r"), "CPU", 8.0, 1);
}

#[test]
fn totals_can_only_refuse() {
    let totals = STATUS.split("\nNode: ").next().unwrap();
    for nodes in [totals, "{'CPU': 12.0, 'GPU': 2.0}"] {
        assert_eq!(placement("[{'GPU': 3}]", nodes), "impossible");
        assert_eq!(placement("[{'CPU': 1}]", nodes), json!(null));
    }
}

#[test]
fn kuberay_takes_each_resource_from_its_first_source() {
    assert_largest(SERVICE, "CPU", 2.0, 2);
    assert_largest(SERVICE, "GPU", 2.0, 2);
    assert_largest(SERVICE, "disk", 3.0, 2);
    assert_largest(SERVICE, "memory", 4294967296.0, 3);
    assert_largest(
        &SERVICE.replace("      rayStartParams:\n        resources: ", "      resources: {GPU: '8'}\n      # "),
        "GPU",
        8.0,
        2,
    );
    assert_eq!(placement("placement_group([{'CPU': 1}], bundle_label_selector=[{'tier': '1'}])", SERVICE), "placed");
}

#[test]
fn a_group_grows_only_with_the_autoscaler() {
    let larger = SERVICE.replace("maxReplicas: 2", "maxReplicas: 3\n      numOfHosts: 2");
    assert_largest(&larger, "GPU", 2.0, 4);
    assert_largest(
        &larger.replace("    headGroupSpec:", "    enableInTreeAutoscaling: true\n    headGroupSpec:"),
        "GPU",
        2.0,
        6,
    );
}

#[test]
fn the_launcher_caps_workers_and_may_not_know_a_size() {
    assert_largest(LAUNCHER, "GPU", 1.0, 2);
    let by_type = LAUNCHER.replace("resources: {CPU: 4, GPU: 1}", "node_config: {InstanceType: g5.xlarge}");
    let report = check("placement-group", "[{'GPU': 1}]", json!({"nodes": by_type}));
    assert!(report.ok && report.problems.iter().any(|problem| problem.effect == willitfit::Effect::Unknown));
}

#[test]
fn a_fix_that_adds_nodes_raises_their_cap_too() {
    let text = "placement_group([{'GPU': 2}] * 3)";
    for nodes in [SERVICE, &LAUNCHER.replace("GPU: 1", "GPU: 2").replace("max_workers: 5", "max_workers: 2")] {
        let fixes = willitfit::kind("placement-group").unwrap().suggest(text, &json!({"nodes": nodes}));
        let fix = fixes.iter().find(|fix| fix.source == "nodes").unwrap();
        assert_eq!(placement(text, crate::support::fixed(nodes, fix)), "placed");
    }
}

#[test]
fn says_what_to_paste_instead() {
    for (nodes, message) in [
        (
            "    NODE_ID  NODE_IP  RESOURCES_TOTAL\n 0  1f0a  10.0.0.1  CPU: 4.0",
            "This table wraps its cells, so it cannot be read.",
        ),
        ("apiVersion: v1\nkind: Pod", "This text describes no nodes."),
        ("provider: {type: local}", "This text describes no nodes."),
    ] {
        let report = check("placement-group", "[{'CPU': 1}]", json!({"nodes": nodes}));
        assert_eq!((&*report.only().message, &*report.only().source), (message, "nodes"));
    }
    assert_eq!(group("[{'NodeID': 'a', 'Resources': {'CPU': 1.0}}]").rules(), ["ray/no-request"]);
    let broken = SERVICE.replace("replicas: 2\n      max", "replicas: two\n      max");
    assert_eq!(underlined(&broken, check("placement-group", "[{'CPU': 1}]", json!({"nodes": broken})).only()), "two");
}
