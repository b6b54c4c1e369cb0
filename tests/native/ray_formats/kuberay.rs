//! KubeRay's manifests and Helm values, as its operator and Ray's autoscaler read them.

use super::{placement, status};
use crate::support::check;
use serde_json::json;
use willitfit::Status::{Fails, Fits, Unknown};

const FIXED: &str = "replicas: 1";
const AT_ZERO: &str = "maxReplicas: 4";

/// A cluster of one group of workers, which autoscales unless it is `FIXED`.
fn cluster(size: &str, settings: &str, resources: &str) -> String {
    format!(
        "spec:\n  enableInTreeAutoscaling: {}\n  workerGroupSpecs:\n  - groupName: w\n    {size}\n    {settings}\n    \
         template: {{spec: {{containers: [{{resources: {resources}}}]}}}}\n",
        size != FIXED
    )
}

fn asking(bundle: &str, nodes: &str) -> willitfit::Status {
    status(&format!("placement_group([{bundle}])"), json!({ "nodes": nodes }))
}

#[test]
fn a_label_makes_no_resource() {
    let (typed, sized) = ("{'GPU': 1, 'accelerator_type:H100': 0.001}", "{limits: {cpu: 8, nvidia.com/gpu: 2}}");
    let (label, declared) = ("labels: {ray.io/accelerator-type: H100}", "resources: {'accelerator_type:H100': '1'}");
    assert_eq!(asking(typed, &cluster(AT_ZERO, label, sized)), Fails);
    assert_eq!(asking(typed, &cluster(FIXED, label, sized)), Unknown);
    assert_eq!(asking(typed, &cluster(AT_ZERO, declared, sized)), Fits);
}

#[test]
fn the_autoscaler_launches_no_pod_for_devices_that_it_does_not_count() {
    for (key, name, declared) in [
        ("nvidia.com/mig-1g.10gb", "GPU", "rayStartParams: {num-gpus: '1'}"),
        ("aws.amazon.com/neuroncore", "neuron_cores", "resources: {neuron_cores: '1'}"),
    ] {
        let (sized, one) = (format!("{{limits: {{cpu: 4, {key}: 1}}}}"), format!("{{'{name}': 1}}"));
        assert_eq!(asking(&one, &cluster(FIXED, "", &sized)), Fits, "{key}");
        assert_eq!(asking(&one, &cluster(AT_ZERO, "", &sized)), Fails, "{key}");
        assert_eq!(asking(&one, &cluster(AT_ZERO, declared, &sized)), Fits, "{key}");
        let one_running = cluster(AT_ZERO, "minReplicas: 1", &sized);
        assert_eq!(
            (asking(&one, &one_running), asking(&format!("{one}, {one}"), &one_running)),
            (Fits, Fails),
            "{key}"
        );
        assert_eq!(asking("{'CPU': 4}, {'CPU': 4}", &one_running), Fits, "{key}");
    }
}

#[test]
fn what_a_pod_detects_is_unknown() {
    for (bundle, sized) in [
        ("{'GPU': 1}", "{limits: {cpu: 4, nvidia.com/gpu.shared: 1}}"),
        ("{'GPU': 1}", "{limits: {cpu: 4}, claims: [{name: gpu}]}"),
        ("{'HPU': 1}", "{limits: {cpu: 4, habana.ai/gaudi: 1}}"),
        ("{'memory': 4e9}", "{requests: {cpu: 4, memory: 2Gi}}"),
    ] {
        assert_eq!(asking(bundle, &cluster(FIXED, "", sized)), Unknown, "{sized}");
    }
    assert_eq!(asking("{'GPU': 1}", &cluster(FIXED, "", "{limits: {cpu: 4, vpc.amazonaws.com/efa: 1}}")), Fails);
}

#[test]
fn the_operator_renames_a_groups_own_resources() {
    let nodes = cluster(FIXED, "resources: {cpu: '2', Memory: 1Gi, nvidia.com/gpu: '1'}", "{limits: {cpu: 16}}");
    assert_eq!(asking("{'CPU': 2, 'GPU': 1, 'memory': 2**30}", &nodes), Fits);
    assert_eq!(asking("{'CPU': 3}", &nodes), Fails);
}

#[test]
fn reports_what_keeps_a_cluster_from_starting() {
    let cpus = "{limits: {cpu: 4}}";
    for (nodes, message) in [
        (
            cluster(FIXED, "resources: {disk: '1'}\n    rayStartParams: {num-cpus: '4'}", cpus),
            "KubeRay refuses num-cpus in rayStartParams beside the group's own resources.",
        ),
        (cluster(FIXED, "rayStartParams: {labels: a=b}", cpus), "KubeRay refuses labels in rayStartParams."),
        (cluster(FIXED, "labels: {disk: fast ssd}", cpus), "KubeRay refuses the label disk: \"fast ssd\"."),
        (cluster(AT_ZERO, "minReplicas: 5", cpus), "KubeRay refuses a minReplicas of 5 with a maxReplicas of 4."),
        (
            cluster(FIXED, "rayStartParams: {memory: 4Gi}", cpus),
            "ray start takes only a whole number for memory, so the pod never joins.",
        ),
        (
            cluster(FIXED, r#"rayStartParams: {resources: '"{"disk": 1}"'}"#, cpus),
            "The pod's shell takes the quotes out of these resources, so ray start cannot read them.",
        ),
        (cluster(AT_ZERO, "", "{limits: {memory: 1Gi}}"), "The autoscaler stops at a group whose CPUs it cannot tell."),
        (
            cluster(FIXED, "", "{requests: {cpu: 4, nvidia.com/gpu: 1}}"),
            "Kubernetes refuses a pod that requests nvidia.com/gpu with no limit on it.",
        ),
    ] {
        let report = check("placement-group", "[{'CPU': 1}]", json!({ "nodes": nodes }));
        assert_eq!((&*report.problems[0].message, report.ok), (message, false), "{nodes}");
    }
}

#[test]
fn resources_may_be_quoted_for_the_shell_in_either_way() {
    for quoted in [r#"'"{\"disk\": 1}"'"#, r#""'{\"disk\": 1}'""#] {
        let nodes = cluster(FIXED, &format!("rayStartParams: {{resources: {quoted}}}"), "{}");
        assert_eq!(asking("{'disk': 1}", &nodes), Fits, "{quoted}");
    }
}

#[test]
fn a_cron_job_holds_a_cluster_and_an_entrypoint() {
    let text = "kind: RayCronJob\nspec:\n  jobTemplate:\n    entrypointNumCpus: 9\n    rayClusterSpec:\n      \
        headGroupSpec: {rayStartParams: {num-cpus: '8'}}\n";
    assert_eq!(asking("{'CPU': 8}", text), Fits);
    assert_eq!(check("call-options", text, json!({})).rules(), ["ray/no-node-fits"]);
}

#[test]
fn helm_values_are_laid_over_the_charts_own() {
    let values = "head:\n  rayStartParams: {num-cpus: 0}\nworker:\n  replicas: 9\n  resources: {limits: {nvidia.com/gpu: 1}}\n\
        additionalWorkerGroups:\n  smallGroup: {replicas: 1}\n  big: {replicas: 1, resources: {limits: {cpu: 8}}}\n";
    // The chart caps `worker` at 5 replicas of 1 CPU, and leaves `smallGroup` off.
    for (bundles, expected) in [
        ("[{'GPU': 1, 'CPU': 1}] * 5", "placed"),
        ("[{'GPU': 1}] * 6", "impossible"),
        ("[{'CPU': 1}] * 13", "placed"),
        ("[{'CPU': 1}] * 14", "impossible"),
    ] {
        assert_eq!(placement(bundles, values), expected, "{bundles}");
    }
}
