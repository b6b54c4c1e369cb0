//! Mistakes from public reports, each with the words that its author would get.

use super::{nodes, place, python_on};
use crate::support::{check, fixed, underlined};
use serde_json::json;

#[test]
fn a_bundle_cannot_span_nodes() {
    let (text, cluster) =
        (r#"placement_group([{"CPU": 2}], strategy="SPREAD")"#, nodes(json!([{"CPU": 1}, {"CPU": 1}])));
    let report = place(text, cluster.clone());
    let problem = report.only();
    assert_eq!(
        problem.message,
        "Bundle 0 asks for 2 CPU, but no node has more than 1 CPU, and a bundle cannot span nodes."
    );
    assert_eq!(problem.help, "Split it: 2 bundles of 1 CPU would fit.");
    assert_eq!(underlined(text, problem), "2");
    assert_eq!(place(fixed(text, &problem.fixes[0]), cluster).outcome["assignment"], json!([0, 1]));
}

#[test]
fn cpu_is_the_limit_and_not_gpu() {
    let text = r#"placement_group([{"GPU": 6, "CPU": 60}])"#;
    let report = place(text, nodes(json!([{"CPU": 48, "GPU": 8}])));
    assert_eq!(
        report.only().message,
        "Bundle 0 asks for 6 GPU and 60 CPU, but no node has more than 48 CPU (CPU is the limit, not GPU), and a bundle cannot span nodes."
    );
    assert_eq!(underlined(text, report.only()), "60");
}

#[test]
fn nodes_go_by_address() {
    let text = r#"placement_group([{"CPU": 1, "node:some-host": 0.01}])"#;
    let cluster = json!([
        {"resources": {"CPU": 4, "node:10.0.0.1": 1, "node:__internal_head__": 1}},
        {"resources": {"CPU": 4, "node:10.0.0.2": 1}, "name": "some-host"},
    ]);
    let report = place(text, cluster.clone());
    let problem = report.only();
    assert_eq!(problem.message, "node:some-host names a host, but Ray's nodes go by IP address.");
    assert_eq!(problem.help, "Use one of node:10.0.0.1 or node:10.0.0.2.");
    assert_eq!(underlined(text, problem), r#""node:some-host""#);
    assert_eq!(report.outcome["placement"], "impossible");
    assert_eq!(place(text.replace("some-host", "10.0.0.2"), cluster).outcome["assignment"], json!([1]));
}

#[test]
fn pack_misses_what_spread_finds() {
    let (text, cluster) =
        (r#"placement_group([{"GPU": 0.6}] * 3, strategy="PACK")"#, nodes(json!([{"GPU": 2}, {"GPU": 2}])));
    let report = place(text, cluster.clone());
    let problem = report.only();
    assert_eq!(
        problem.message,
        "A placement exists, but PACK misses it: bundle 2 (0.6 GPU) goes to a node that has enough in total, but not on one device."
    );
    assert_eq!(problem.help, "SPREAD finds it.");
    assert_eq!(fixed(text, &problem.fixes[0]), r#"placement_group([{"GPU": 0.6}] * 3, strategy="SPREAD")"#);
}

#[test]
fn a_python_task_also_wants_a_cpu() {
    let text = r#"pg = placement_group([{"disk": 1}])
f.options(resources={"disk": 1}, scheduling_strategy=PlacementGroupSchedulingStrategy(pg))"#;
    let report = check("call-options", text, json!({}));
    let problem = report.only();
    assert_eq!(
        problem.message,
        "The task also wants 1 CPU, Python's default, and bundle 0 has 0 CPU. No bundle is large enough, so Ray refuses it."
    );
    assert_eq!(problem.help, "Give the bundle 1 CPU, or set num_cpus=0.");
    let [enlarged, lowered] = [0, 1].map(|fix| fixed(text, &problem.fixes[fix]));
    assert!(enlarged.contains(r#"[{"disk": 1, "CPU": 1}]"#) && lowered.contains("num_cpus=0"), "{enlarged}\n{lowered}");
    assert!([enlarged, lowered].iter().all(|text| check("call-options", text, json!({})).problems.is_empty()));
}

#[test]
fn one_copy_fits_and_strands_gpus() {
    let text = r#"PlacementGroupFactory([{"CPU": 1, "GPU": 1}] + [{"CPU": 1}] * 7, strategy="PACK")"#;
    let mut context = python_on(nodes(json!([{"CPU": 8, "GPU": 4}, {"CPU": 8}])));
    let report = check("placement-group", text, context.clone());
    assert_eq!(
        report.only().message,
        "Bundles that need no GPU fill a GPU node. Only one copy fits and strands 3 GPUs."
    );
    assert_eq!(
        (&report.outcome["copiesThatFit"], &report.outcome["stranded"]),
        (&json!(1), &json!({"CPU": 8, "GPU": 3}))
    );
    assert!(report.ok);

    context["copies"] = json!(4);
    assert_eq!(
        check("placement-group", text, context).only().message,
        "4 copies cannot fit: the bundles ask for 32 CPU in all, and the nodes have 16 CPU. Only one copy fits and strands 3 GPUs."
    );
}
