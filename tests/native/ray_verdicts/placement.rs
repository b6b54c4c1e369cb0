//! What refusals say, groups that run together, and the fixes that are suggested.

use super::{findings, nodes, place, python_on, suggestions};
use crate::support::{check, fixed};
use serde_json::{Value as Json, json};

fn group(resource: &str, quantities: &[f64], strategy: &str) -> Json {
    json!({"bundles": quantities.iter().map(|quantity| json!({resource: quantity})).collect::<Json>(), "strategy": strategy})
}

#[test]
fn a_refusal_gives_the_numbers_that_prove_it() {
    let racks = json!([
        {"resources": {"CPU": 7, "GPU": 2}, "labels": {"rack": "a"}},
        {"resources": {"CPU": 7, "GPU": 2}, "labels": {"rack": "b"}},
        {"resources": {"disk": 1}},
    ]);
    let one_rack = json!({"bundles": [{"CPU": 4}, {"CPU": 4}], "topologyStrategy": {"rack": "STRICT_PACK"}});
    for (group, message) in [
        (
            group("CPU", &[4.0; 2], "STRICT_PACK"),
            "STRICT_PACK needs one node with 8 CPU, but no node has more than 7 CPU.",
        ),
        (
            group("GPU", &[1.0; 3], "STRICT_SPREAD"),
            "STRICT_SPREAD needs a node for each of 3 bundles, and only 2 can take them.",
        ),
        (
            group("GPU", &[0.6; 5], "SPREAD"),
            "This cannot fit: 5 bundles each need at least 0.6 GPU in one piece, and there is room for 4.",
        ),
        (
            group("CPU", &[5.0, 5.0, 3.0], "PACK"),
            "This cannot fit: the nodes have enough in all, but every arrangement was tried, and none fits.",
        ),
        (
            one_rack,
            "The group must stay within one value of the label rack, and fits none. In the one with most nodes, the bundles ask for 8 CPU in all, and the nodes have 7 CPU.",
        ),
        (
            json!({"bundles": [{"CPU": 1}], "bundleLabelSelector": [{"rack": "c"}]}),
            "Bundle 0 has a label selector that no node matches.",
        ),
        (json!({"bundles": [{"disc": 1}, {"disc": 2}]}), "Bundle 0 asks for disc, which no node has."),
    ] {
        let report = place(group, racks.clone());
        assert_eq!((&*report.only().message, &report.outcome["placement"]), (message, &json!("impossible")));
    }
}

#[test]
fn every_unlike_bundle_that_fits_nowhere_is_reported() {
    let report = place(group("CPU", &[9.0, 1.0, 8.0, 9.0], "PACK"), nodes(json!([{"CPU": 4}])));
    let paths: Vec<_> = report.problems.iter().map(|problem| &problem.path).collect();
    assert_eq!(json!(paths), json!([["bundles", 0, "CPU"], ["bundles", 2, "CPU"]]));
}

#[test]
fn a_search_that_runs_out_says_so() {
    let sizes: Vec<f64> = (0..40).map(|index| f64::from(2 * (30 + index))).collect();
    let report = place(group("CPU", &sizes, "PACK"), json!([{"resources": {"CPU": 495}, "count": 8}]));
    assert_eq!(report.outcome["placement"], "unplaced");
    assert!(report.only().message.ends_with("The search for any other placement ran out of steps."));
}

#[test]
fn a_list_is_placed_in_turn_and_a_pending_group_holds_nothing() {
    let groups = [6.0, 4.0, 2.0, 1.0].map(|cpus| group("CPU", &[cpus], "PACK"));
    let report =
        willitfit::kind("placement-group").unwrap().check_list(&groups, &python_on(nodes(json!([{"CPU": 8}]))));
    let paths: Vec<_> = report.verdict.problems.iter().map(|problem| &problem.path).collect();
    assert_eq!(json!(paths), json!([[1, "bundles"], [3, "bundles"]]));
}

#[test]
fn groups_alongside_come_first_and_are_drawn() {
    let mut context = python_on(nodes(json!([{"CPU": 8}])));
    context["alongside"] = json!([{"bundles": [{"CPU": 99}]}, {"bundles": [{"CPU": 3}], "copies": 2}]);
    let outcome = check("placement-group", group("CPU", &[1.0], "PACK"), context.clone()).outcome;
    let holds = json!([{"group": 2, "bundle": 0, "count": 2}, {"group": 0, "bundle": 0, "count": 1}]);
    assert_eq!((&outcome["nodes"][0]["holds"], &outcome["nodes"][0]["free"]), (&holds, &json!({"CPU": 1})));
    assert_eq!(outcome["copiesThatFit"], 2);

    let large = group("CPU", &[3.0], "PACK");
    assert_eq!(findings(&check("placement-group", &large, context.clone())), ["ray/cluster-too-small hangs"]);
    context["copies"] = json!(0);
    assert_eq!(findings(&check("placement-group", &large, context.clone())), ["ray/cluster-too-small hangs"]);
    context["alongside"] = json!([{"bundles": "many"}]);
    assert_eq!(check("placement-group", large, context).only().source, "alongside");
}

#[test]
fn too_many_copies_are_past_the_limit() {
    let mut context = python_on(nodes(json!([{"CPU": 8}])));
    context["copies"] = json!(2_000_000);
    assert_eq!(check("placement-group", group("CPU", &[1.0], "PACK"), context).rules(), ["input/limit"]);
}

#[test]
fn suggestions_say_what_they_change() {
    let titles = |group: Json, context: &Json| -> Vec<_> {
        suggestions(group, context).into_iter().map(|fix| fix.title).collect()
    };
    let mut context = python_on(json!([{"resources": {"GPU": 2}, "name": "gpu"}]));
    assert_eq!(
        titles(group("GPU", &[0.4, 0.4, 0.6, 0.6], "PACK"), &context),
        ["List the largest bundles first, which changes their indexes", "Lower each bundle of 0.6 GPU to 0.5 GPU"]
    );
    assert_eq!(titles(group("GPU", &[1.0], "PACK"), &context), [""; 0]);
    context["copies"] = json!(7);
    assert_eq!(
        titles(group("GPU", &[1.0], "PACK"), &context),
        [
            "Lower the number of copies from 7 to 2",
            "Add 3 nodes like gpu (2 GPU)",
            "Lower each bundle of 1 GPU to 0.25 GPU",
        ]
    );
}

#[test]
fn a_repeated_bundle_is_lowered_where_it_is_written() {
    let text = r#"placement_group([{"GPU": 6, "CPU": 60}] * 2)  # trainers"#;
    let fixes = suggestions(text, &python_on(json!([{"resources": {"CPU": 48, "GPU": 8}, "count": 2}])));
    assert_eq!(fixed(text, &fixes[0]), text.replace("60", "48"));
}

#[test]
fn where_the_search_runs_out_the_other_strategy_can_still_show_a_placement() {
    let sizes = [[3.0; 200], [2.0; 200], [2.0; 200]].concat();
    let report = place(group("CPU", &sizes, "PACK"), json!([{"resources": {"CPU": 7}, "count": 200}]));
    assert_eq!((&report.outcome["placement"], &*report.only().help), (&json!("missed"), "SPREAD finds it."));
}

#[test]
fn strict_spread_counts_only_nodes_that_can_take_a_bundle() {
    let report = place(group("GPU", &[1.0; 4], "STRICT_SPREAD"), nodes(json!([{"CPU": 0}, {"GPU": 2}, {"GPU": 2}])));
    assert_eq!(report.only().message, "STRICT_SPREAD needs a node for each of 4 bundles, and only 2 can take them.");
}

#[test]
fn the_order_is_the_one_in_which_bundles_are_placed() {
    // With one node, STRICT_SPREAD gives it to the bundle that Ray takes first.
    for (a, b) in [("a", "b"), ("disk", "net"), ("TPU", "ssd"), ("x", "y"), ("fast", "slow")] {
        let both = json!({"bundles": [{a: 1}, {b: 1}], "strategy": "STRICT_SPREAD"});
        let outcome = place(both, nodes(json!([{a: 1, b: 1}]))).outcome;
        assert_eq!(outcome["homeless"], json!([outcome["order"][1]]), "{a} and {b}");
    }
}

#[test]
fn the_fixes_for_an_actor_larger_than_every_node_do_not_undo_each_other() {
    let context =
        json!({"api": "python", "target": "actor", "nodes": [{"resources": {"CPU": 4, "GPU": 2}, "count": 2}]});
    let actor_in = |gpus| json!({"resources": {"GPU": 4}, "group": {"bundles": [{"CPU": 2, "GPU": gpus}]}});
    for call in [actor_in(2), actor_in(4)] {
        let report = check("call-options", &call, context.clone());
        assert!(!report.ok && report.only().fixes.is_empty(), "{:#?}", report.problems);
        assert_eq!(willitfit::kind("call-options").unwrap().suggest(&call, &context), []);
    }
}
