use super::*;
use crate::support::seeded;
use proptest::prelude::*;
use willitfit::Effect;

#[test]
fn a_label_called_default_is_declared_by_mistake() {
    let text = with(
        "root.accessible-node-labels.default.capacity=-1; root.accessible-node-labels.default.maximum-capacity=-1",
    );
    let message = "This key declares a label called default, and no queue directly under root has a share of it.";
    assert_says(&text, run(&text).only(), "-1", message);
    assert_eq!(mended(&text, cluster()), lines(TWO_QUEUES));
}

#[test]
fn a_leftover_label_key_still_binds_root() {
    let text = with("root.old.accessible-node-labels.gpu.capacity=100");
    let message = "root.old is not a queue, but this leftover key still makes root demand shares of the label gpu.";
    assert_says(&text, run(&text).only(), "100", message);
    assert_eq!(mended(&text, cluster()), lines(TWO_QUEUES));
}

#[test]
fn siblings_of_60_and_50_are_scaled() {
    let text = lines("root.queues=a,b; root.a.capacity=60; root.b.capacity=50");
    let message = "The children of root add up to 110, and they must add up to 100: a 60 and b 50.";
    assert_says(&text, run(&text).only(), "60", message);
    assert_eq!(mended(&text, cluster()), lines("root.queues=a,b; root.a.capacity=54.55; root.b.capacity=45.45"));
}

#[test]
fn a_child_with_no_capacity_is_offered_the_rest() {
    let text = lines("root.queues=a,b; root.a.capacity=70");
    assert_eq!(mended(&text, cluster()), lines(TWO_QUEUES));
}

#[test]
fn thirds_pass_with_two_decimals_but_not_with_one() {
    let thirds = |third| {
        lines(&format!("root.queues=a,b,c; root.a.capacity={third}; root.b.capacity={third}; root.c.capacity={third}"))
    };
    assert!(run(&thirds("33.33")).ok);
    assert_eq!(run(&thirds("33.3")).rules(), ["yarn/capacity-sum"]);
}

#[test]
fn every_refusal_comes_at_once_on_its_line() {
    let text =
        with("root.a.state=PAUSED; root.b.priority=high; queue-mappings=u:ann:c,u:bob:root; root.ordering-policy=fair");
    let found: Vec<_> = run(&text).problems.iter().map(|problem| (problem.range.unwrap().line, problem.rule)).collect();
    let mapping = (6, "yarn/queue-mapping");
    assert_eq!(found, [(4, "yarn/queue-state"), (5, "yarn/setting-value"), mapping, mapping, (7, "yarn/class")]);
}

#[test]
fn an_unreadable_share_is_one_problem_and_the_tree_is_still_drawn() {
    let text = lines("root.queues=a,b; root.a.capacity=70%; root.b.capacity=30");
    let report = run(&text);
    assert!(report.only().fixes[0].safe);
    assert_eq!(
        report.outcome["queues"]["root.b"][""]["effectiveMinCapacity"],
        json!({ "memory": 30720, "vCores": 30 })
    );
    assert_eq!(mended(&text, cluster()), lines(TWO_QUEUES));
}

#[test]
fn a_slip_in_a_class_is_an_error_and_a_class_of_ones_own_is_not() {
    let mended = mended(&with("resource-calculator=DominantResourceCalculator"), cluster());
    assert!(mended.ends_with("=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator\n"));
    assert_eq!(run(&with("root.a.ordering-policy=FAIR")).only().help, "Did you mean fair?");
    assert!(!run(&with("resource-calculator=${site.calculator}")).ok);
    assert_eq!(run(&with("root.a.ordering-policy=com.example.FairOrderingPolicy")).only().effect, Effect::Unknown);
}

#[test]
fn a_default_binds_only_when_the_settings_are_given() {
    let text = with("root.a.maximum-allocation-mb=16384");
    let report = run(&text);
    assert_eq!((report.ok, report.skipped), (true, vec!["settings"]));
    let message = "root.a allows containers of 16384 MB, and the cluster's maximum is 8192 MB.";
    let report = check(KIND, &text, json!({ "settings": {} }));
    assert_says(&text, report.only(), "16384", message);
    assert!(!report.ok);
}

#[test]
fn a_tree_past_the_limits_is_refused() {
    let chain: Vec<_> = (0..200).map(|depth| format!("root{}.queues=a", ".a".repeat(depth))).collect();
    assert!(run(&lines(&chain.join("; "))).rules().contains(&"input/limit"));
    let names: Vec<_> = (0..1000).map(|number| format!("q{number}")).collect();
    let wide = format!("root.queues={0}; root.q0.accessible-node-labels={0}", names.join(","));
    assert!(run(&lines(&wide)).rules().contains(&"input/limit"));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn scaling_always_gives_a_sum_that_loads(shares in prop::collection::vec(1..10000u32, 1..120)) {
        let names: Vec<_> = (0..shares.len()).map(|number| format!("q{number}")).collect();
        let keys = names.iter().zip(shares).map(|(name, share)| format!("; root.{name}.capacity={}", f64::from(share) / 100.0));
        let text = lines(&format!("root.queues={}{}", names.join(","), keys.collect::<String>()));
        let report = run(&text);
        prop_assume!(!report.ok);
        prop_assert!(run(&fixed(&text, &report.only().fixes[0])).ok);
    }
}
