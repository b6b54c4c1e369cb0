//! A suggestion works once it is written into the user's own text.

use crate::support::{check, fixed, seeded};
use prop::sample::select;
use proptest::prelude::*;
use serde_json::{Value as Json, json};
use willitfit::{Fix, find, kind};

fn nodes() -> impl Strategy<Value = String> {
    (1..5, 1..4, 0..3).prop_map(|(gpus, count, form)| match form {
        0 => format!(r#"[{{"resources": {{"CPU": 8, "GPU": {gpus}}}, "count": {count}}}]"#),
        // With no `max_workers` of its own, a launcher file stops at two workers, whatever its groups say.
        1 => format!(
            "cluster_name: c\nhead_node_type: head\navailable_node_types:\n  head:\n    resources: {{CPU: 1}}\n  gpu:\n    \
             max_workers: {count}\n    resources: {{CPU: 8, GPU: {gpus}}}\n"
        ),
        _ => format!(
            "kind: RayCluster\nspec:\n  workerGroupSpecs:\n  - groupName: gpu\n    replicas: {count}\n    template:\n      \
             spec:\n        containers:\n        - resources:\n            limits: {{cpu: 8, nvidia.com/gpu: {gpus}}}\n"
        ),
    })
}

fn request() -> impl Strategy<Value = String> {
    (1..5, 1..5, select(&["PACK", "STRICT_PACK", "STRICT_SPREAD"][..]), 0..4).prop_map(
        |(gpus, count, strategy, form)| {
            let deployment =
                |name| format!("- name: {name}\n  num_replicas: {count}\n  ray_actor_options: {{num_gpus: {gpus}}}\n");
            match form {
                0 => format!("placement_group([{{'GPU': {gpus}}}] * {count}, strategy='{strategy}')"),
                1 => format!(
                    "b = [{{'GPU': {gpus}}}] * {count}\nplacement_group(b, strategy='{strategy}')\nplacement_group(b)\n"
                ),
                2 => format!("deployments:\n{}{}", deployment("a"), deployment("b")),
                _ => format!("f.options(num_gpus={gpus}).remote()"),
            }
        },
    )
}

fn suggest(name: &str, input: impl serde::Serialize, context: &Json) -> Vec<Fix> {
    kind(name).unwrap().suggest(&input, context)
}

#[test]
fn each_leaves_the_edited_text_free_of_errors() {
    let offered = std::cell::Cell::new(0);
    proptest!(seeded(192), |(text in request(), nodes in nodes())| {
        for (index, found) in find(&text).iter().enumerate() {
            for fix in suggest(found.kind, &text, &json!({"nodes": nodes, "index": index})) {
                let (text, nodes) = match &*fix.source {
                    "input" => (fixed(&text, &fix), nodes.clone()),
                    _ => (text.clone(), fixed(&nodes, &fix)),
                };
                let after = check(found.kind, &text, json!({"nodes": nodes, "index": index}));
                prop_assert!(after.ok, "{}\n{}\n{}", fix.title, text, nodes);
                offered.set(offered.get() + 1);
            }
        }
    });
    assert!(offered.get() > 100, "only {} were offered", offered.get());
}

#[test]
fn values_are_edited_as_texts_are() {
    let group = json!({"bundles": [{"GPU": 1}, {"GPU": 1}], "strategy": "STRICT_SPREAD"});
    let fixes = suggest("placement-group", group, &json!({"nodes": [{"resources": {"GPU": 2}}]}));
    for source in ["input", "nodes"] {
        assert!(fixes.iter().any(|fix| fix.source == source), "{fixes:#?}");
    }
}
