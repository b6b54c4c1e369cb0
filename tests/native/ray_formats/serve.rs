use super::{assert_complaint, bundles, call, found, group, times};
use crate::support::{check, fixed, underlined};
use serde_json::json;

const SERVICE: &str = include_str!("fixtures/service.yaml");

#[test]
fn each_deployment_is_judged_with_the_others_on_its_own_cluster() {
    assert_eq!(found(SERVICE).len(), 4);
    let expected = [
        json!([{"CPU": 1, "GPU": 0.5}]),
        json!([{"CPU": 1}, {"GPU": 1}]),
        json!([{"CPU": 1}]),
        json!([{"CPU": 1, "GPU": 1}, {"GPU": 1}]),
    ];
    let roomy = SERVICE.replace(r#"gpu: "2""#, r#"gpu: "4""#).replace("cpu: 1500m", "cpu: 4");
    for (index, expected) in expected.iter().enumerate() {
        let report = check("placement-group", &roomy, json!({"index": index}));
        assert_eq!((&report.value["bundles"], report.ok), (expected, true), "{:#?}", report.problems);
    }
    let crowded = roomy.replace("num_replicas: 2", "num_replicas: 3");
    assert!(!check("placement-group", &crowded, json!({"index": 3})).ok);
    assert!(!willitfit::kind("placement-group").unwrap().check_list(&crowded, &json!({})).verdict.ok);
}

#[test]
fn a_problem_in_the_nested_config_points_into_the_outer_text() {
    let text = SERVICE.replace("- GPU: 1", "- gpu: 1").replace('\n', "\r\n");
    let report = check("placement-group", &text, json!({"index": 1}));
    assert_eq!(underlined(&text, &report.problems[0]), "gpu");
    assert_eq!(fixed(&text, &report.problems[0].fixes[0]), SERVICE.replace('\n', "\r\n"));
}

#[test]
fn reads_a_config_in_a_quoted_string() {
    let manifest =
        json!({"spec": {"serveConfigV2": "applications:\n- deployments:\n  - ray_actor_options: {num_gpus: 2}"}});
    assert_eq!(bundles(&manifest.to_string()), json!([{"CPU": 1, "GPU": 2}]));
}

#[test]
fn takes_an_engines_bundles_from_its_config() {
    let (marked, with_actor) = (
        json!({"GPU": 1, "accelerator_type:A10G": 0.001}),
        json!({"CPU": 1, "GPU": 1, "accelerator_type:A10G": 0.001}),
    );
    for (config, expected) in [
        (
            "accelerator_type: A10\nengine_kwargs: {tensor_parallel_size: 1, pipeline_parallel_size: 2}",
            json!([with_actor, marked]),
        ),
        ("engine_kwargs: {}\nplacement_group_config: {bundles: [{GPU: 2, CPU: 3}]}", json!([{"CPU": 4, "GPU": 2}])),
        ("engine_kwargs: {}\nplacement_group_config: {bundle_per_worker: {GPU: 0.5}}", json!([{"CPU": 1, "GPU": 0.5}])),
        (
            "LLMConfig(engine_kwargs=dict(tensor_parallel_size=2), deployment_config={'ray_actor_options': {'num_cpus': 0}})",
            times(json!({"GPU": 1}), 2),
        ),
    ] {
        assert_eq!(bundles(config), expected, "{config}");
    }
}

#[test]
fn reads_the_decorator_and_gangs() {
    assert_eq!(bundles("@serve.deployment(ray_actor_options={'num_cpus': 2})\nclass A: pass"), json!([{"CPU": 2}]));
    let gang = "num_replicas: 4\nray_actor_options: {num_cpus: 2}\ngang_scheduling_config: {gang_size: 2}";
    assert_eq!(bundles(gang), times(json!({"CPU": 2}), 2));
}

#[test]
fn reports_what_serve_would_refuse() {
    let with_bundles = |more| format!("placement_group_bundles: [{{CPU: 1}}]\n{more}");
    for (text, message, marked) in [
        (
            with_bundles("max_replicas_per_node: 1"),
            "Serve does not take max_replicas_per_node together with placement_group_bundles.",
            "max_replicas_per_node",
        ),
        (with_bundles("num_replicas: 0"), "num_replicas must be a whole number, and at least 1.", "0"),
        (with_bundles("ray_actor_options: {num_gpu: 1}"), "Serve ignores num_gpu.", "num_gpu"),
        (
            "placement_group_strategy: PACK".into(),
            "placement_group_strategy needs placement_group_bundles.",
            "placement_group_strategy",
        ),
    ] {
        assert_complaint("placement-group", &text, message, marked);
    }
    assert!(!group("placement_group_bundles: [{GPU: 1}]").ok, "the actor needs a CPU in the first bundle");
}

#[test]
fn a_manifest_may_hold_scripts_and_an_entrypoint() {
    let cluster =
        "spec:\n  entrypointNumGpus: 1\n  rayClusterSpec:\n    headGroupSpec: {rayStartParams: {num-cpus: '2'}}\n";
    let text = format!("{cluster}---\ndata:\n  job.py: |\n    n = 3\n    pg = placement_group([{{'CPU': n}}])\n");
    assert_eq!(found(&text)[1], ("placement-group", "placement_group([{'CPU': n}])".into()));
    assert_eq!(group(&text).outcome["placement"], "impossible");
    assert_eq!((call(&text).ok, &call(&text).value["resources"]), (false, &json!({"CPU": 0, "GPU": 1})));
}
