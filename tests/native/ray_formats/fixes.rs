//! Safe fixes leave the meaning as it is, and suggestions of more nodes work on the edited text.

use crate::support::{fixed, seeded};
use proptest::prelude::*;
use serde_json::json;
use willitfit::{Status, check_all, fix};

fn after_safe_fixes(text: &str) -> String {
    fix(text, &json!({"nodes": [{"resources": {"CPU": 64, "GPU": 8, "disk": 8}}]})).text
}

#[test]
fn a_guess_is_never_applied() {
    for text in [
        "f.options(memory_gb=8).remote()",
        "f.options(num_tpus=4).remote()",
        "f.options(num_gpu=1).remote()",
        "A.options(lifetime='attached').remote()",
        "f.options(label_selector={'zone': '(a,b)'}).remote()",
        "placement_group([{'num_gpus': 1}])",
        "deployments: [{ray_actor_options: {numGpus: 1, resources: {gpu: 1}}}]",
    ] {
        assert_eq!(after_safe_fixes(text), text);
    }
}

#[test]
fn a_respelling_is_applied() {
    for (text, expected) in [
        ("f.options(numGpus=1).remote()", "f.options(num_gpus=1).remote()"),
        ("placement_group([{'gpu': 1}])", "placement_group([{\"GPU\": 1}])"),
    ] {
        assert_eq!(after_safe_fixes(text), expected);
    }
}

#[test]
fn text_that_something_else_uses_is_left_alone() {
    for text in [
        "RES = {'GPU': 1}\nf.options(resources=RES).remote()\ng.options(resources=RES).remote()",
        "RES = {'gpu': 1}\nf.options(resources=RES).remote()\nprint(RES['gpu'])",
        "OPTIONS = {'numCpus': 1}\nf.options(**OPTIONS).remote()\nprint(OPTIONS['numCpus'])",
        "B = {'gpu': 1}\nplacement_group([B])\nprint(B['gpu'])",
        "B = {'gpu': 1}\nScalingConfig(resources_per_worker=B)\nprint(B['gpu'])",
    ] {
        assert_eq!(after_safe_fixes(text), text);
    }
}

#[test]
fn a_moved_quantity_keeps_its_comments() {
    let text = "f.options(\n    num_cpus=1,  # loader\n    resources={'gpu': 1},  # model\n).remote()";
    let after = after_safe_fixes(text);
    assert!(after.contains("# loader") && after.contains("# model"), "{after}");
}

/// Applies the suggestion of more nodes for the last request, and gives the status afterwards.
fn after_more_nodes(text: &str, nodes: &str) -> Status {
    let context = json!({"nodes": nodes, "index": willitfit::find(text).len() - 1});
    let fixes = willitfit::kind("placement-group").unwrap().suggest(text, &context);
    let more =
        fixes.iter().find(|fix| fix.source == "nodes").unwrap_or_else(|| panic!("no more nodes for\n{text}\n{nodes}"));
    let context = json!({"nodes": fixed(nodes, more), "index": context["index"]});
    willitfit::kind("placement-group").unwrap().check(text, &context).verdict.status
}

/// Clusters of two nodes of 2 GPUs, in each way that their number can be written.
const CLUSTERS: &[&str] = &[
    "workerGroupSpecs:\n- groupName: w\n  replicas: 2  # for now\n  maxReplicas: 2\n  resources: {CPU: 8, GPU: 2}\n",
    "workerGroupSpecs:\n- {groupName: w, minReplicas: 2, resources: {CPU: 8, GPU: 2}}\n",
    "workerGroupSpecs:\n- groupName: w\n  replicas: 1\n  numOfHosts: 2\n  resources: {CPU: 8, GPU: 2}\n",
    "enableInTreeAutoscaling: true\nworkerGroupSpecs:\n- maxReplicas: 2\n  resources: {CPU: 8, GPU: 2}\n",
    r#"{"spec": {"workerGroupSpecs": [{"minReplicas": 2, "resources": {"CPU": "8", "GPU": "2"}}]}}"#,
    "worker:\n  groupName: w\n  replicas: 2\n  resources: {limits: {cpu: 8, nvidia.com/gpu: 2}}\n",
    "# By default, two workers.\navailable_node_types:\n  gpu:\n    resources: {CPU: 8, GPU: 2}\n",
    "available_node_types:\n  gpu:\n    max_workers: 2\n    resources: {CPU: 8, GPU: 2}\n",
    "available_node_types:\n  gpu:\n    max_workers: 50\n    resources: {CPU: 8, GPU: 2}\n",
    "max_workers: 9\navailable_node_types:\n  gpu: {max_workers: 2, resources: {CPU: 8, GPU: 2}}\n",
];

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn more_nodes_place_a_group(nodes in prop::sample::select(CLUSTERS), gpus in 5..30) {
        prop_assert_eq!(after_more_nodes(&format!("[{{'GPU': 1}}] * {gpus}"), nodes), Status::Fits);
    }

    #[test]
    fn more_nodes_place_both_of_two_deployments(nodes in prop::sample::select(CLUSTERS), first in 1..7, second in 3..7) {
        let deployment = |replicas| format!("- {{num_replicas: {replicas}, ray_actor_options: {{num_gpus: 2}}}}\n");
        let config = format!("deployments:\n{}{}", deployment(first), deployment(second));
        prop_assert_eq!(after_more_nodes(&config, nodes), Status::Fits);
    }

    #[test]
    fn an_expression_is_moved_as_it_is_written(
        expression in prop::sample::select(&["N", "N * 2", "8 if N else 1", "(N + 1)", "max(N, 2)"][..]),
        name in "GPU|gpu",
    ) {
        let text = format!("N = 2\nf.options(resources={{'disk': N, '{name}': {expression}}}).remote()");
        let after = after_safe_fixes(&text);
        prop_assert!(after.contains(&format!("num_gpus={expression}")) && after.contains(": N}"), "{after}");
        prop_assert_ne!(check_all(after.as_str(), &json!({})).status, Status::Fails);
    }
}
