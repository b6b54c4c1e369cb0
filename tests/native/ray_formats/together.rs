//! What Serve runs at once, and so has to be counted.

use super::{assert_complaint, bundles, found, group, placement, times};
use crate::support::{check, fixed};
use serde_json::{Value as Json, json};

fn nodes(count: usize) -> Json {
    json!([{"resources": {"CPU": 32, "GPU": 8}, "count": count}])
}

#[test]
fn a_data_parallel_replica_is_a_gang_of_its_ranks() {
    let config = |more| format!("LLMConfig(engine_kwargs=dict(tensor_parallel_size=8, data_parallel_size=4){more})");
    assert_eq!(bundles(&config("")).as_array().unwrap().len(), 32);
    assert_eq!(
        (placement(&config(""), nodes(3)), placement(&config(""), nodes(4))),
        (json!("impossible"), json!("placed"))
    );
    let two = config(", deployment_config=dict(num_replicas=2)");
    assert_eq!((placement(&two, nodes(7)), placement(&two, nodes(8))), (json!("impossible"), json!("placed")));
}

#[test]
fn a_misspelt_size_is_named_and_other_options_are_not() {
    let text = "engine_kwargs: {pipeline_paralel_size: 2, data_parallel_rank: 0, data_parallel_size_local: 1}";
    let message = "The engine has no option pipeline_paralel_size, so it is not counted.";
    assert_complaint("placement-group", text, message, "pipeline_paralel_size");
    assert_eq!(bundles(&fixed(text, &group(text).only().fixes[0])).as_array().unwrap().len(), 2);
}

#[test]
fn a_deployment_without_options_takes_one_cpu_for_each_replica() {
    for text in [
        "deployments:\n- name: A\n- name: B\n  num_replicas: 32\n",
        "@serve.deployment\nclass A: pass\n@serve.deployment(num_replicas=32)\nclass B: pass\n",
    ] {
        assert_eq!((found(text).len(), bundles(text)), (2, times(json!({"CPU": 1}), 1)), "{text}");
        assert_eq!((placement(text, nodes(1)), placement(text, nodes(2))), (json!("impossible"), json!("placed")));
    }
}

#[test]
fn placed_is_qualified_when_another_deployments_replicas_may_take_the_room() {
    let text = "deployments:\n- name: A\n- name: B\n  num_replicas: 500\n";
    let report = check("placement-group", text, json!({"nodes": nodes(1)}));
    let message = "Not all copies of the groups alongside fit, and those that do may take this one's room.";
    assert_eq!(&*report.only().message, message);
}

#[test]
fn a_scripts_deployments_run_together() {
    let decorated = "@serve.deployment(num_replicas=8, ray_actor_options={'num_gpus': 1})\nclass A: pass\n";
    let both = format!("{decorated}{}", decorated.replace('A', "B"));
    assert_eq!((placement(&both, nodes(1)), placement(&both, nodes(2))), (json!("impossible"), json!("placed")));
}

#[test]
fn options_take_the_place_of_the_decorator() {
    let text = "@serve.deployment(autoscaling_config={'min_replicas': 4}, ray_actor_options={'num_gpus': 1})\n\
        class A: pass\nserve.run(A.options(num_replicas=8).bind())";
    assert_eq!((found(text).len(), bundles(text)), (1, json!([{"CPU": 1, "GPU": 1}])));
    assert_eq!(placement(text, nodes(1)), "placed");
}

#[test]
fn what_is_scaled_to_zero_must_fit_once_and_takes_no_room() {
    let idle = |gpus| format!("- autoscaling_config: {{min_replicas: 0}}\n  ray_actor_options: {{num_gpus: {gpus}}}\n");
    let report = check("placement-group", format!("deployments:\n{}", idle(16)), json!({"nodes": nodes(2)}));
    assert_eq!((&report.outcome["placement"], report.only().rule), (&json!("impossible"), "ray/no-node-fits"));
    assert_eq!(placement(&format!("deployments:\n{}", idle(8).repeat(3)), nodes(1)), "placed");
}

#[test]
fn a_label_tells_a_groups_type_of_accelerator() {
    let cluster = "workerGroupSpecs:\n- groupName: big\n  replicas: 1\n  resources: {CPU: 8, GPU: 8}\n";
    let model = "accelerator_type: H100\nengine_kwargs: {tensor_parallel_size: 8}";
    let report = check("placement-group", model, json!({"nodes": cluster}));
    assert_eq!(&*report.only().message, "This fits if the accelerators of big are H100, which is not given.");
    let labelled = |name| format!("{cluster}  labels: {{ray.io/accelerator-type: {name}}}\n");
    assert_eq!(
        (placement(model, labelled("H100")), placement(model, labelled("L4"))),
        (json!("placed"), json!("impossible"))
    );
}
