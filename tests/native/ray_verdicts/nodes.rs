//! Nodes that autoscale, that are in use, or of which only part is known.

use super::{findings, place};
use serde_json::{Value as Json, json};

fn gpus(count: usize) -> Json {
    json!({"bundles": vec![json!({"GPU": 1}); count], "strategy": "SPREAD"})
}

#[test]
fn an_autoscaling_cluster_grows_no_more_than_it_must() {
    let cluster = json!([
        {"resources": {"CPU": 4}, "minCount": 0, "count": 9},
        {"resources": {"GPU": 4}, "name": "gpu", "minCount": 1, "count": 2147483647},
    ]);
    let outcome = place(gpus(9), cluster.clone()).outcome;
    assert_eq!(outcome["growth"], json!([{"entry": 1, "name": "gpu", "from": 1, "to": 3}]));
    let drawn: Vec<_> =
        outcome["nodes"].as_array().unwrap().iter().map(|node| [&node["index"], &node["added"]]).collect();
    assert_eq!(json!(drawn), json!([[9, false], [10, true], [11, true]]));
    assert_eq!(outcome["moreMayFit"], true);
    assert_eq!(place(gpus(4), cluster).outcome["growth"], Json::Null);
}

#[test]
fn totals_prove_a_refusal_and_nothing_else() {
    let totals = json!([{"resources": {"GPU": 4}, "known": "totals"}]);
    assert_eq!(place(gpus(5), totals.clone()).outcome["placement"], "impossible");
    let report = place(gpus(4), totals);
    assert_eq!(report.only().help, "Paste the output of `ray status -v` or of `ray.nodes()` as the nodes.");
    assert_eq!(report.outcome["placement"], Json::Null);
}

#[test]
fn what_a_manifest_leaves_out_is_unknown() {
    let cluster = |known| json!([{"resources": {"CPU": 0}, "known": "declared"}, {"resources": {"GPU": 2}, "name": "gpu", "known": known}]);
    let asking = |bundle: Json, known| findings(&place(json!({ "bundles": [bundle] }), cluster(known)));
    assert_eq!(asking(json!({"GPU": 1}), "declared"), [""; 0]);
    for name in ["CPU", "accelerator_type:A100", "node:10.0.0.1"] {
        assert_eq!(asking(json!({name: 1}), "declared"), ["ray/placement-undecided unknown"], "{name}");
        assert_eq!(asking(json!({name: 1, "GPU": 3}), "declared"), ["ray/no-node-fits hangs"], "{name}");
    }
    assert_eq!(asking(json!({"TPU": 1}), "declared"), ["ray/resource-absent hangs"]);
    assert_eq!(asking(json!({"TPU": 1}), "unsized"), ["ray/placement-undecided unknown"]);
    assert_eq!(asking(json!({"disk": 1}), "unsized"), ["ray/resource-absent hangs"]);

    let selecting = |value| json!({"bundles": [{"GPU": 1}], "bundleLabelSelector": [{"ray.io/region": value}]});
    assert_eq!(
        place(selecting("west"), cluster("declared")).only().message,
        "Whether this fits depends on ray.io/region, which is not given for gpu."
    );
    assert_eq!(place(selecting("!west"), cluster("declared")).only().rule, "ray/placement-undecided");
}

#[test]
fn a_busy_cluster_is_a_warning() {
    let report = place(gpus(3), json!([{"resources": {"GPU": 4}, "used": {"GPU": 1.5}}]));
    assert_eq!(
        report.only().message,
        "This needs 3 GPU, and the cluster has 2.5 GPU free, so it is 0.5 GPU short. In use: 1.5 GPU on node 0."
    );
    assert!(report.ok);
}

#[test]
fn nodes_that_contradict_themselves_are_an_error() {
    for (node, help) in [
        (json!({"resources": {"GPU": 4}, "used": {"gpu": 2}}), "Did you mean GPU?"),
        (
            json!({"resources": {"GPU": 4}, "used": {"GPU": 5}}),
            "Give what is in use on each node, or add it to the node's resources.",
        ),
        (json!({"resources": {"GPU": 4}, "minCount": 5, "count": 2}), "Set count to the most nodes that there can be."),
    ] {
        let report = place(gpus(1), json!([node]));
        assert_eq!((report.ok, &*report.only().help), (false, help));
    }
}

#[test]
fn a_fault_in_the_nodes_is_reported_there_and_gives_no_verdict() {
    for node in [json!({"resources": {"GPU": 1.5}}), json!({"resources": {"GPU": 1}, "count": -1}), json!({}), json!(4)]
    {
        let report = place(gpus(1), json!([node]));
        assert_eq!((&*report.only().source, &report.outcome["placement"]), ("nodes", &Json::Null), "{node}");
    }
    assert_eq!(place(gpus(1), json!([])).skipped, ["nodes"]);
}
