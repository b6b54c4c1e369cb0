//! The keys and bounds of Serve, LLM and Train configs.

use super::{group, status};
use crate::support::underlined;
use serde_json::json;
use willitfit::{Effect, Status};

#[track_caller]
fn assert_problem(text: &str, effect: Effect, marked: &str, help: &str) {
    let report = group(text);
    let problem = report.only();
    assert_eq!((problem.effect, &*underlined(text, problem), &*problem.help), (effect, marked, help), "{text}");
}

#[test]
fn a_config_drops_a_misspelt_key_and_python_refuses_it() {
    let config = |option| format!("applications:\n- deployments:\n  - {{name: A, {option}}}");
    for (option, effect, marked, help) in [
        ("ray_actor_option: {num_gpus: 4}", Effect::Unknown, "ray_actor_option", "Did you mean ray_actor_options?"),
        ("num_gpus: 4", Effect::Unknown, "num_gpus", "Move it into ray_actor_options."),
        ("autoscaling_config: {min_replica: 4}", Effect::Unknown, "min_replica", "Did you mean min_replicas?"),
        ("max_concurrent_queries: 4", Effect::Changes, "max_concurrent_queries", "Remove it."),
    ] {
        assert_problem(&config(option), effect, marked, help);
    }
    let decorated = "@serve.deployment(num_replica=4)\nclass A: pass";
    assert_problem(decorated, Effect::Rejects, "num_replica", "Did you mean num_replicas?");
}

#[test]
fn checks_a_config_above_its_deployments() {
    let config = |second| {
        format!(
            "applications:\n- {{import_path: a:app, deployments: [{{name: A}}]}}\n- {{import_path: b:app, {second}}}"
        )
    };
    for (second, effect, marked, help) in [
        ("name: b, route_prefix: /b, deployment: []", Effect::Unknown, "deployment", "Did you mean deployments?"),
        ("name: b", Effect::Rejects, "import_path", "Give each its own route_prefix."),
        ("name: default, route_prefix: null", Effect::Rejects, "name", "Give each its own name."),
        ("name: b, route_prefix: /b, port: 1", Effect::Rejects, "port", "Move it into http_options, at the top."),
    ] {
        assert_problem(&config(second), effect, marked, help);
    }
}

#[test]
fn the_bounds_of_autoscaling_are_in_order() {
    for (options, marked, help) in [
        ("autoscaling_config: {min_replicas: 2}", "min_replicas", "Set max_replicas to 2 or more."),
        (
            "autoscaling_config: {initial_replicas: 3, max_replicas: 2}",
            "initial_replicas",
            "Set max_replicas to 3 or more.",
        ),
        (
            "num_replicas: auto\nautoscaling_config: {min_replicas: 101}",
            "min_replicas",
            "Set max_replicas to 101 or more.",
        ),
    ] {
        assert_problem(options, Effect::Rejects, marked, help);
    }
    assert_eq!(group("num_replicas: auto\nautoscaling_config: {min_replicas: 100}").problems, []);
}

#[test]
fn counts_the_replicas_that_serve_would_start() {
    let on_four = |text: &str| status(text, json!({"nodes": [{"resources": {"CPU": 4}}]}));
    let scaled = |percent| format!("target_capacity: {percent}\napplications:\n- deployments: [{{num_replicas: 9}}]");
    assert_eq!((on_four(&scaled(49)), on_four(&scaled(50))), (Status::Fits, Status::Fails));

    let overridden = |first, then| format!("@serve.deployment({first})\nclass A: pass\nA.options({then})");
    let eight = "autoscaling_config={'min_replicas': 8, 'max_replicas': 8}";
    assert_eq!(on_four(&overridden(eight, "num_replicas=2")), Status::Fails);
    assert_eq!(on_four(&overridden(eight, "num_replicas='auto'")), Status::Fits);
    assert_eq!(on_four(&overridden("num_replicas='auto'", "num_replicas=8")), Status::Fits);
}

#[test]
fn an_llm_config_refuses_what_it_does_not_know() {
    let mismatch = "Change the bundles or accelerator_config, or remove accelerator_type.";
    for (setting, marked, help) in [
        ("tensor_parallel_size: 8", "tensor_parallel_size", "Move it into engine_kwargs."),
        ("engine_kwarg: {}", "engine_kwarg", "Did you mean engine_kwargs?"),
        (
            "resources_per_bundle: {GPU: 1}",
            "resources_per_bundle",
            "Set bundle_per_worker in placement_group_config instead.",
        ),
        ("placement_group_config: {strategy: PACK}", "placement_group_config", "Add bundle_per_worker: {GPU: 1}."),
        ("placement_group_config: {bundles: [{GPU: 1}], bundle_per_worker: {}}", "bundles", "Remove one of the two."),
        ("deployment_config: {num_gpus: 1}", "num_gpus", "Move it into ray_actor_options."),
        ("accelerator_type: a100_80g", "accelerator_type", "Did you mean A100-80G?"),
        ("accelerator_type: L4\naccelerator_config: {kind: cpu}", "accelerator_type", mismatch),
    ] {
        assert_problem(&format!("model_loading_config: {{model_id: m}}\n{setting}"), Effect::Rejects, marked, help);
    }
}

#[test]
fn a_fraction_on_an_llms_actor_says_where_the_rest_comes_from() {
    let report = group("engine_kwargs: {}\ndeployment_config: {ray_actor_options: {num_gpus: 0.5}}");
    let message = "Serve adds the actor's 0.5 GPU to the 1 GPU of the engine's first bundle, and Ray refuses 1.5 GPU.";
    assert_eq!(report.only().message, message);
    assert!(report.only().help.contains("placement_group_config"));
}

#[test]
fn train_refuses_workers_that_are_no_count() {
    for (arguments, marked, help) in [
        ("num_workers=0", "0", "Write such a number."),
        ("num_workers=(4, 2)", "2", "Write such a number."),
        ("num_workers=8 / 2", "8 / 2", "Train takes only an int, so write int(...) round it, or divide with //."),
        ("num_workers=(1, 4), label_selector=[{}, {}]", "label_selector", "Give one for each, or one dict for all."),
    ] {
        assert_problem(&format!("ScalingConfig({arguments})"), Effect::Rejects, marked, help);
    }
}
