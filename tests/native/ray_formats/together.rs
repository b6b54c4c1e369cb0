//! What runs at once, and so has to be counted.

use super::{assert_complaint, bundles, found, group, placement, times};
use crate::support::{check, fixed, underlined};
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
    let text = "@serve.deployment(autoscaling_config={'min_replicas': 4, 'max_replicas': 4}, ray_actor_options={'num_gpus': 1})\n\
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
fn a_group_has_to_declare_its_type_of_accelerator() {
    let cluster = "workerGroupSpecs:\n- groupName: big\n  replicas: 1\n  resources: {CPU: 8, GPU: 8}\n";
    let model = "accelerator_type: H100\nengine_kwargs: {tensor_parallel_size: 8}";
    let report = check("placement-group", model, json!({"nodes": cluster}));
    assert_eq!(&*report.only().message, "This fits if the accelerators of big are H100, which is not given.");
    assert_eq!(placement(model, cluster.replace("GPU: 8", "GPU: 8, 'accelerator_type:H100': 1")), "placed");
}

#[test]
fn nodes_are_suggested_before_their_type_of_accelerator_is_known() {
    let nodes = "workerGroupSpecs:\n- groupName: big\n  replicas: 1\n  resources: {CPU: 8, GPU: 8}\n";
    let model = "accelerator_type: H100\nengine_kwargs: {tensor_parallel_size: 8, pipeline_parallel_size: 3}";
    let fixes = willitfit::kind("placement-group").unwrap().suggest(model, &json!({"nodes": nodes}));
    assert_eq!(fixes[0].title, "Add 2 nodes like big (8 CPU and 8 GPU), if their accelerators are H100");
}

fn list_problems(text: &str, count: usize) -> Vec<(String, String)> {
    let report = willitfit::kind("placement-group").unwrap().check_list(text, &json!({"nodes": nodes(count)}));
    report.verdict.problems.iter().map(|problem| (problem.message.to_string(), underlined(text, problem))).collect()
}

#[test]
fn a_list_judges_what_is_scaled_to_zero_beside_what_runs() {
    let idle = |gpus| format!("- autoscaling_config: {{min_replicas: 0}}\n  ray_actor_options: {{num_gpus: {gpus}}}\n");
    let config = format!("deployments:\n{}- ray_actor_options: {{num_gpus: 2}}\n{}", idle(6).repeat(2), idle(7));
    assert_eq!(list_problems(&config, 2), []);
    let message =
        "This cannot fit beside the other groups: the bundles ask for 9 GPU in all, and the nodes have 8 GPU.";
    assert_eq!(list_problems(&config, 1), [(message.into(), "{num_gpus: 7}".into())]);
    assert_eq!(list_problems(&format!("deployments:\n{}", idle(16)), 2).len(), 1);
}

#[test]
fn a_list_checks_each_replicas_actor_and_names_a_count_that_it_cannot_know() {
    let config = "deployments:\n- name: A\n- placement_group_bundles: [{GPU: 1}]\n  num_replicas: 2\n";
    let message = "The actor that goes in bundle 0 needs 1 CPU, which is more than that bundle has.";
    assert_eq!(list_problems(config, 1), [(message.into(), "{GPU: 1}".into())]);
    let message = "copies is \"args.n\", which is only known at run time.";
    assert_eq!(
        list_problems("@serve.deployment(num_replicas=args.n)\nclass A: pass", 1),
        [(message.into(), "args.n".into())]
    );
}

#[test]
fn an_actor_is_never_to_be_split() {
    let help = |text| check("placement-group", text, json!({"nodes": nodes(2)})).only().help.to_string();
    for text in [
        "ray_actor_options: {num_gpus: 16}",
        "ray_actor_options: {num_gpus: 16}\nplacement_group_bundles: [{CPU: 2, GPU: 16}]",
        "engine_kwargs: {}\nplacement_group_config: {bundle_per_worker: {CPU: 1, GPU: 16}}",
    ] {
        assert_eq!(help(text), "Ask for no more than one node has, or add a larger node.", "{text}");
    }
    assert!(help("placement_group_bundles: [{CPU: 2, GPU: 16}]").starts_with("Split it"));
}

/// The placement of the last group of a script, where `G` is a call that takes every GPU.
fn last_placement(script: &str) -> Json {
    let script = script.replace('G', "placement_group([{'GPU': 8}])");
    let context = json!({"nodes": nodes(1), "index": found(&script).len() - 1});
    check("placement-group", script, context).outcome["placement"].clone()
}

#[test]
fn a_group_is_placed_after_those_that_its_script_is_sure_to_hold() {
    for script in
        ["a = G\nb = G", "def main():\n  a = G\n  if x: work()\n  b = G", "both = [G, G]", "with x:\n  a = G\nb = G"]
    {
        assert_eq!(last_placement(script), "impossible", "{script}");
    }
}

#[test]
fn alternatives_and_removed_groups_take_no_room() {
    for script in [
        "if x:\n  a = G\nelse:\n  a = G",
        "a = G if x else G",
        "a = G\nif not a.wait(9):\n  a = G",
        "try:\n  a = G\nexcept E:\n  a = G",
        "def one():\n  return G\ndef other():\n  return G",
        "makers = [lambda: G, lambda: G]",
        "a = G\nray.util.remove_placement_group(a)\nb = G",
        "a = G\nray.shutdown()\nb = G",
        "from ray.util import remove_placement_group as drop\na = G\ndrop(a)\nb = G",
        "def free(a):\n  remove_placement_group(a)\na = G\nfree(a)\nb = G",
    ] {
        assert_eq!(last_placement(script), "placed", "{script}");
    }
}

#[test]
fn two_groups_of_a_script_cannot_share_a_name() {
    let script = "placement_group([{'CPU': 1}], name='a')\n".repeat(2);
    assert_eq!(check("placement-group", script, json!({"index": 1})).only().rule, "ray/name-in-use");
}

#[test]
fn a_slip_in_an_earlier_group_is_not_passed_over() {
    let script = "placement_group([{'CPU': 1} {'GPU': 8}])\nplacement_group([{'GPU': 8}])";
    let report = check("placement-group", script, json!({"index": 1, "nodes": nodes(1)}));
    assert_eq!(&*report.only().message, "A group that runs alongside cannot be read, so what it takes is not counted.");
    assert_eq!(underlined(script, report.only()), "placement_group([{'CPU': 1} {'GPU': 8}])");
}
