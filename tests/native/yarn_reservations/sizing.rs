use super::with;
use crate::support::{Checked, check, underlined};
use serde_json::{Value as Json, json};
use willitfit::kind;

fn settings() -> Json {
    json!({"settings": {"yarn.resourcemanager.placement-constraints.handler": "scheduler"}})
}

fn sizing(memory: i64, v_cores: i64) -> Json {
    json!({"numAllocations": 10, "resources": {"memory": memory, "vCores": v_cores}})
}

fn granted(memory: i64, v_cores: i64, context: Json) -> Checked {
    check("resource-sizing", sizing(memory, v_cores), context)
}

#[test]
fn too_much_memory_is_cut_and_refused_as_an_ordinary_request() {
    let text = sizing(8196, 1).to_string();
    let report = check("resource-sizing", &text, settings());
    assert_eq!(
        report.only().message,
        "This asks for 8196 MB and is granted 8192 MB, the maximum allocation. An ordinary container request for 8196 MB is \
         refused: the maximum is 8192 MB."
    );
    assert_eq!(underlined(&text, report.only()), "8196");
    assert_eq!((report.ok, &report.outcome["ordinary"]["accepted"]), (true, &json!(false)));
}

#[test]
fn the_default_calculator_grants_one_vcore() {
    let message = "This asks for 4 vcores and is granted 1 vcore, since the resource calculator counts only memory.";
    assert_eq!(granted(1024, 4, settings()).only().message, message);
    let dominant = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    assert_eq!(
        granted(1024, 4, with(settings(), "settings/yarn.scheduler.capacity.resource-calculator", dominant)).problems,
        []
    );
}

#[test]
fn the_outcome_is_given_even_where_the_settings_refuse_sizings() {
    let report = granted(1025, 1, json!({"settings": {}}));
    assert_eq!(report.rules(), ["yarn/sizing-refused", "yarn/sizing-changed"]);
    let outcome = json!({
        "asked": {"memory": 1025, "vCores": 1},
        "granted": {"memory": 2048, "vCores": 1},
        "changes": [{"resource": "memory", "asked": 1025, "granted": 2048, "reason": "rounded"}],
        "total": {"memory": 20_480, "vCores": 10},
        "waste": {"memory": 10_230, "vCores": 0},
        "ordinary": {"accepted": true, "granted": {"memory": 2048, "vCores": 1}},
    });
    assert_eq!(report.outcome, outcome);
}

#[test]
fn without_settings_the_defaults_only_warn() {
    let clean = granted(2048, 1, json!({}));
    assert_eq!((clean.problems, clean.skipped), (vec![], vec!["settings"]));
    let large = granted(16_384, 1, json!({}));
    assert_eq!((large.ok, large.rules(), large.skipped), (true, vec!["yarn/sizing-changed"], vec!["settings"]));
    assert_eq!(
        granted(1, 1, json!({})).only().message,
        "This asks for 1 MB and is granted 1024 MB, the minimum allocation by default."
    );
}

#[test]
fn the_named_queues_maximum_counts() {
    let context = json!({"queue": "small", "settings": {
        "yarn.resourcemanager.placement-constraints.handler": "placement-processor",
        "yarn.scheduler.capacity.root.queues": "small",
        "yarn.scheduler.capacity.root.small.capacity": "100",
        "yarn.scheduler.capacity.root.small.maximum-allocation-mb": "2048",
    }});
    assert_eq!(granted(4096, 1, context.clone()).outcome["granted"]["memory"], 2048);
    assert_eq!(
        granted(4096, 1, with(context, "queue", "large")).problems[0].message,
        r#"The settings have no queue called "large"."#
    );
}

#[test]
fn a_list_is_sorted_and_its_settings_are_reported_once() {
    let rows = [sizing(2048, 1), with(sizing(4096, 1), "numAllocations", 1), sizing(1024, 1)];
    let report = kind("resource-sizing").unwrap().check_list(&rows, &json!({"settings": {}}));
    assert_eq!((report.verdict.problems.len(), &report.sorted.order), (1, &vec![1, 2, 0]));
    assert!(report.sorted.decided_by().eq([Some("numAllocations"), Some("resources")]));
}
