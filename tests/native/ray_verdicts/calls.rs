use super::{findings, nodes};
use crate::support::check;
use serde_json::{Value as Json, json};

/// The one finding, or nothing.
fn finding(call: &Json, context: Json) -> String {
    findings(&check("call-options", call, context)).join(", ")
}

fn within(bundles: Json, index: i32, resources: Json) -> Json {
    json!({"resources": resources, "group": {"bundles": bundles, "strategy": "PACK"}, "bundleIndex": index})
}

#[test]
fn where_java_and_python_disagree() {
    let asking = |resources: Json| json!({ "resources": resources });
    let (refused, exceeds) = ("ray/call-quantity rejects", "ray/call-exceeds-bundle rejects");
    let (waits, no_index) = ("ray/call-exceeds-bundle hangs", "ray/bundle-index rejects");
    for (call, java, python) in [
        (asking(json!({"CPU": 1.5})), refused, ""),
        (asking(json!({"GPU": 1.5})), refused, "ray/device-fraction rejects"),
        (asking(json!({"CPU": 0.00001})), "ray/precision changes", refused),
        (asking(json!({"CPU": null})), "input/type rejects", ""),
        (asking(json!({"TPU": 3})), "", refused),
        (asking(json!({"HPU": 0.5})), "", refused),
        (asking(json!({"bundle": 1})), "", "ray/reserved-name rejects"),
        (asking(json!({"object_store_memory": 1e6})), "", "ray/other-api rejects"),
        (json!({"bundleIndex": 5}), "ray/bundle-index changes", no_index),
        (json!({"concurrencyGroupName": null}), "ray/call-option crashes", ""),
        (json!({"concurrencyGroupName": "io"}), "ray/call-option changes", "ray/call-option rejects"),
        (within(json!([{"GPU": 1}]), 0, json!({"GPU": 1})), "", exceeds),
        (within(json!([{"CPU": 1}]), 1, json!({})), "ray/bundle-index hangs", no_index),
        (within(json!([{"CPU": 1}]), -2, json!({})), "ray/bundle-index crashes", no_index),
        (within(json!([{"CPU": 1}, {"CPU": 1}]), -1, json!({"CPU": 2})), waits, exceeds),
        (within(json!([{"CPU": 1}, {"CPU": 2}]), 0, json!({"CPU": 2})), waits, waits),
        (
            within(json!([{"CPU": 1}, {"GPU": 1}]), -1, json!({"CPU": 1, "GPU": 1})),
            "ray/call-exceeds-bundle unknown",
            exceeds,
        ),
    ] {
        assert_eq!(finding(&call, json!({"api": "java"})), java, "Java: {call}");
        assert_eq!(finding(&call, json!({"api": "python"})), python, "Python: {call}");
    }
}

#[test]
fn options_of_tasks_and_actors() {
    let refused = "ray/call-option rejects";
    for (api, target, call, expected) in [
        ("python", "task", json!({"maxRetries": -1, "numReturns": "streaming", "schedulingStrategy": "SPREAD"}), ""),
        ("python", "task", json!({"numReturns": -1}), refused),
        ("python", "task", json!({"schedulingStrategy": "PACK"}), "input/choice rejects"),
        ("python", "task", json!({"maxRestarts": 1}), "ray/other-api rejects"),
        ("python", "actor", json!({"maxRetries": 1}), "ray/other-api rejects"),
        ("python", "actor", json!({"lifetime": "non_detached", "maxConcurrency": 0, "maxPendingCalls": 0}), ""),
        ("python", "actor", json!({"maxTaskRetries": -2}), refused),
        ("python", "actor", json!({"name": ""}), refused),
        ("python", "actor", json!({"getIfExists": true}), refused),
        ("python", "actor", within(json!([{"CPU": 1}, {"CPU": 4}]), -1, json!({})), "ray/bundle-index none"),
        ("java", "actor", json!({"maxPendingCalls": -1, "maxConcurrency": 1}), ""),
        ("java", "actor", json!({"maxPendingCalls": 0}), refused),
        ("java", "actor", json!({"maxConcurrency": 0}), refused),
        ("java", "actor", within(json!([{"CPU": 1}]), 1, json!({})), "ray/bundle-index rejects"),
    ] {
        assert_eq!(finding(&call, json!({"api": api, "target": target})), expected, "{api} {target}: {call}");
    }
}

#[test]
fn the_demand_has_pythons_default_and_the_accelerator() {
    let call = json!({"resources": {"memory": 2048.5}, "acceleratorType": "A100"});
    let demand = &check("call-options", call, json!({"api": "python"})).outcome["demand"];
    assert_eq!(demand, &json!({"CPU": 1, "memory": 2048, "accelerator_type:A100": 0.001}));
}

#[test]
fn a_call_waits_for_a_node_or_for_its_group() {
    let context = json!({"api": "python", "nodes": nodes(json!([{"GPU": 2}]))});
    let report = check("call-options", json!({"resources": {"GPU": 1}}), context.clone());
    assert_eq!(report.only().message, "The task asks for CPU, which no node has.");
    assert_eq!(report.only().help, "That CPU is Python's default. Set num_cpus=0 if the call needs none.");
    let report = check("call-options", within(json!([{"GPU": 4}]), 0, json!({"CPU": 0})), context);
    assert_eq!(json!(report.only().path), json!(["group", "bundles", 0, "GPU"]));
    assert!(!report.ok);
}
