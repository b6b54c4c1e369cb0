use super::{KIND, context, judged, status, submit, with, with_setting};
use crate::support::check;
use serde_json::{Value as Json, json};
use willitfit::yarn::{
    Application, ApplicationContext, ClusterResources, NodeManagers, Resource, ResourceSizing, Start,
};
use willitfit::{Effect, Status, TextOr};

pub const TWENTY_NINE: &str = "spark-submit --master yarn --deploy-mode cluster --driver-memory 16g \\
  --executor-memory 16g --executor-cores 5 --num-executors 29 --conf spark.executor.memoryOverhead=2g job.jar\n";

pub fn ten_nodes() -> Json {
    json!({"cluster": [{"memory": 53_248, "vCores": 16, "count": 10}], "settings": {
        "yarn.scheduler.maximum-allocation-mb": "53248",
        "yarn.scheduler.minimum-allocation-mb": "32",
        "yarn.scheduler.maximum-allocation-vcores": "16",
    }})
}

#[test]
fn the_account_gives_the_sum_the_nodes_and_what_is_stranded() {
    let outcome = check(KIND, TWENTY_NINE, ten_nodes()).outcome;
    let account = [
        "starts, with 19 of 29 executors.",
        "Each asks for 18,432 MB (16g and 2g of overhead). Two fit on a node of 53,248 MB, and the driver takes one place.",
        "A full node strands 16,384 MB of its 53,248 MB. Two such jobs can start at once and share that room \
         (yarn.scheduler.capacity.root.default.maximum-am-resource-percent).",
    ];
    assert_eq!(outcome["account"], json!(account));
    let size = json!({"memory": 53_248, "vCores": 16});
    let nodes = json!([
        {"size": size, "count": 1, "hasMaster": true, "containers": 1, "holds": 1, "stranded": 16_768},
        {"size": size, "count": 9, "hasMaster": false, "containers": 2, "holds": 2, "stranded": 16_384},
    ]);
    assert_eq!(outcome["nodes"], nodes);
    let overhead = json!({"name": "overhead", "memory": 1638, "key": "spark.driver.memoryOverhead", "isDefault": true});
    assert_eq!(outcome["requests"][0]["terms"][1], overhead);
}

#[test]
fn the_limit_that_binds_is_named_with_its_key() {
    let forty = submit("--queue etl --num-executors 40 --executor-memory 3g");
    let queue_key = |key| format!("yarn.scheduler.capacity.root.etl.{key}");
    for (context, kind, key) in [
        (context(), "user-limit", queue_key("user-limit-factor")),
        (with_setting(&queue_key("maximum-capacity"), "25"), "queue-maximum", queue_key("maximum-capacity")),
        (with_setting(&queue_key("user-limit-factor"), "-1"), "nodes", "yarn.nodemanager.resource.memory-mb".into()),
        (
            with_setting(&queue_key("maximum-allocation-mb"), "2048"),
            "maximum-allocation",
            queue_key("maximum-allocation-mb"),
        ),
        (with_setting(&queue_key("max-parallel-apps"), "0"), "applications", queue_key("max-parallel-apps")),
        (
            with("cluster", json!([{"memory": 3072, "vCores": 4}])),
            "largest-node",
            "yarn.nodemanager.resource.memory-mb".into(),
        ),
    ] {
        let limit = &check(KIND, &forty, context).outcome["limit"];
        assert_eq!((&limit["kind"], &limit["key"]), (&json!(kind), &json!(key)));
    }
    assert_eq!(judged(&submit("")).outcome["limit"], Json::Null);
}

#[test]
fn what_the_context_lacks_is_skipped_and_refuses_nothing() {
    let large = submit("--executor-memory 16g");
    for (context, skipped) in [
        (json!({}), vec!["settings", "cluster"]),
        (with("settings", Json::Null), vec!["settings"]),
        (with("settings", json!("spark.executor.cores 5")), vec!["settings"]),
        (with("cluster", Json::Null), vec!["cluster"]),
        (with("cluster", json!({"memory": 131_072, "vCores": 64})), vec!["cluster"]),
    ] {
        assert_eq!(status(&large, context.clone()), Status::Valid, "{context}");
        assert_eq!(check(KIND, &large, context).skipped, skipped);
    }
}

#[test]
fn without_nodes_their_size_comes_from_the_settings() {
    let mut context = with_setting("yarn.nodemanager.resource.memory-mb", "16384");
    context["cluster"] = Json::Null;
    assert_eq!(check(KIND, submit("--executor-memory 16g"), context.clone()).rules(), ["yarn/application-too-large"]);
    assert_eq!(check(KIND, submit("--executor-memory 4g"), context.clone()).outcome["nodes"][0]["holds"], 3);
    context["cluster"] = json!({"memory": 32_768, "vCores": 16});
    let report = check(KIND, submit("--executor-memory 4g --num-executors 7"), context);
    assert_eq!((report.skipped, &report.outcome["running"]), (vec![], &json!([5, 5])));
}

#[test]
fn nothing_starts_on_no_nodes() {
    let report = check(KIND, submit(""), with("cluster", json!([])));
    assert!(!report.ok);
    assert_eq!(report.outcome["start"], "waits");
}

#[test]
fn labels_and_placement_rules_are_unknown() {
    let mapped = with_setting("yarn.scheduler.capacity.queue-mappings", "u:%user:etl");
    assert_eq!(status(&submit(""), mapped.clone()), Status::Unknown);
    assert_eq!(status(&submit("--queue etl"), mapped), Status::Fits);
    assert_eq!(status(&submit("--conf spark.yarn.executor.nodeLabelExpression=gpu"), context()), Status::Unknown);
}

#[test]
fn the_contexts_queue_yields_to_the_jobs_own_and_outranks_the_defaults() {
    let mut context = with_setting("spark.yarn.queue", "default");
    context["queue"] = "etl".into();
    assert_eq!(check(KIND, submit(""), context.clone()).value["queue"], "etl");
    assert_eq!(check(KIND, submit("--queue root.default"), context).value["queue"], "root.default");
}

#[test]
fn dynamic_allocation_that_can_never_grow_is_an_error() {
    let text = submit("--conf spark.dynamicAllocation.enabled=true --executor-memory 28g");
    let report = check(KIND, &text, with_setting("yarn.scheduler.capacity.root.default.maximum-capacity", "20"));
    assert_eq!((report.only().effect, &report.outcome["start"]), (Effect::Hangs, &json!("runs")));
    assert_eq!(judged(&text).outcome["room"], json!([4, 4]));
}

#[test]
fn a_typed_record_gets_a_typed_outcome() {
    let containers = ResourceSizing::new(Resource::new(4096, 1)).with_num_allocations(5);
    let application = Application::new(containers).with_master(Resource::new(1024, 1));
    let nodes = ClusterResources::Nodes(vec![NodeManagers::new(Resource::new(8192, 4)).with_count(2)]);
    let context = ApplicationContext { cluster: Some(TextOr::Value(nodes)), ..Default::default() };
    let report = willitfit::check::<Application>(&application, &context);
    let outcome = report.outcome.unwrap();
    assert_eq!((report.value, outcome.start, outcome.running), (Some(application), Some(Start::Runs), Some([3, 3])));
}

#[test]
fn extreme_numbers_get_an_answer() {
    for options in [
        "--num-executors 2147483647",
        "--executor-memory 8191p",
        "--conf spark.executor.memoryOverheadFactor=1e300",
        "--deploy-mode cluster --driver-cores 2147483647",
        "--executor-memory 99999999999999999999g",
    ] {
        assert!(status(&submit(options), context()) <= Status::Waits, "{options}");
        willitfit::kind(KIND).unwrap().suggest(&submit(options), &context());
    }
    for memory in [-1, 0, 1_i64 << 52] {
        let record = json!({"containers": {"numAllocations": i32::MAX, "resources": {"memory": memory, "vCores": 0}}});
        let huge = json!({"cluster": [{"memory": 1_i64 << 52, "vCores": i32::MAX, "count": 100_000}]});
        for context in [context(), huge] {
            assert!(check(KIND, &record, context.clone()).outcome["start"].is_string());
            willitfit::kind(KIND).unwrap().suggest(&record, &context);
        }
    }
}

#[test]
fn a_queue_in_absolute_resources_admits_a_job_on_nodes_that_are_not_given() {
    let mut context = with("cluster", Json::Null);
    context["settings"]["yarn.scheduler.capacity.root.etl.capacity"] = "[memory=8192,vcores=4]".into();
    context["settings"]["yarn.scheduler.capacity.root.default.capacity"] = "[memory=8192,vcores=4]".into();
    assert_eq!(status(&submit(""), context), Status::Valid);
}

#[test]
fn a_headline_that_rests_on_a_doubt_says_so() {
    assert_eq!(judged(&submit("$OPTIONS")).outcome["account"][0], "starts, with all 2 executors, as far as is known.");
}

#[test]
fn each_input_is_listed_and_can_be_overridden() {
    let text = submit("--executor-memory $MEMORY $OPTIONS");
    let inputs = judged(&text).outcome["inputs"].as_array().unwrap().clone();
    for input in [
        json!({"name": "spark.executor.instances", "value": "2", "isDefault": true}),
        json!({"name": "spark.master", "value": "yarn", "isDefault": false}),
        json!({"name": "spark.executor.memory", "isDefault": false}),
        json!({"name": "OPTIONS", "isDefault": false}),
    ] {
        assert!(inputs.contains(&input), "{input}");
    }
    let values = json!({"spark.executor.memory": "4g", "spark.executor.instances": 3, "OPTIONS": "--num-executors 9"});
    let report = check(KIND, &text, with("values", values));
    assert_eq!((report.rules(), &report.outcome["running"]), (vec![], &json!([3, 3])));
}

#[test]
fn a_wrong_queue_is_told_the_right_ones() {
    let help = |queue: &str| judged(&submit(&format!("--queue {queue}"))).only().help.to_string();
    assert_eq!(help("defualt"), "Did you mean default?");
    assert_eq!([help("root"), help("other")], ["Name a leaf queue: root.etl or root.default."; 2]);
}

#[test]
fn a_maximum_that_follows_from_the_parents_is_not_the_one_to_raise() {
    let mut context = context();
    for (key, value) in
        [("maximum-capacity", "25"), ("queues", "a"), ("a.capacity", "100"), ("a.user-limit-factor", "9")]
    {
        context["settings"][format!("yarn.scheduler.capacity.root.etl.{key}")] = value.into();
    }
    let limit = &check(KIND, submit("--queue a --num-executors 40"), context).outcome["limit"];
    assert_eq!(limit["key"], "yarn.scheduler.capacity.root.etl.maximum-capacity");
}
