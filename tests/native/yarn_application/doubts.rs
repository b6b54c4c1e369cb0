//! What is not modelled, and could keep a job from running in full, never gives `fits`.

use super::*;

const QUEUES: &str = "yarn.scheduler.capacity.";

/// The one problem of a job that is unknown.
#[track_caller]
fn doubt(text: &str, context: Json) -> String {
    assert_eq!(status(text, context.clone()), Status::Unknown);
    check(KIND, text, context).only().message.to_string()
}

#[test]
fn a_light_user_matters_only_where_the_weight_would_cost_containers() {
    let context = with_setting(&format!("{QUEUES}root.user-settings.ann.weight"), "0.5");
    let job = |count| submit(&format!("--queue etl --num-executors {count} --executor-memory 3g"));
    assert_eq!(status(&job(4), context.clone()), Status::Fits);
    assert!(doubt(&job(5), context.clone()).contains("user-settings.ann.weight"));

    let mut context = context;
    (context["queue"], context["sentAs"]) = ("etl".into(), "resource-request".into());
    let sizing = |count: i32| json!({"numAllocations": count, "resources": {"memory": 4096, "vCores": 1}}).to_string();
    assert_eq!([5, 6].map(|count| status(&sizing(count), context.clone())), [Status::Fits, Status::Unknown]);
}

#[test]
fn a_users_limit_on_parallel_applications_counts() {
    let limit = |user: &str, count| with_setting(&format!("{QUEUES}{user}.max-parallel-apps"), count);
    assert!(doubt(&submit(""), limit("user.ann", "0")).contains("user.ann.max-parallel-apps"));
    assert_eq!(status(&submit(""), limit("user.ann", "1")), Status::Fits);
    assert_eq!(check(KIND, submit(""), limit("user", "0")).outcome["start"], "waits");
    assert_eq!(check(KIND, submit(""), limit("user", "2")).outcome["atOnce"], 2);
}

#[test]
fn a_placement_rule_of_ones_own_may_move_any_job() {
    let context = with_setting("yarn.scheduler.queue-placement-rules", "com.example.ByProject");
    assert!(doubt(&submit("--queue etl"), context).contains("placement rule"));
}

#[test]
fn a_final_property_may_outrank_the_jobs_own() {
    let site = "<configuration><property><name>mapreduce.map.memory.mb</name><value>65536</value><final>true</final>\
        </property></configuration>";
    let context = with("settings", json!([context()["settings"], site]));
    assert!(doubt("hadoop jar job.jar Main -Dmapreduce.map.memory.mb=1024 in out", context).contains("is final"));
}

#[test]
fn an_amount_of_a_type_that_has_a_unit_is_not_counted() {
    let mut context = with_setting("yarn.resource-types", "disk");
    context["settings"]["yarn.resource-types.disk.units"] = "m".into();
    context["settings"][format!("{QUEUES}resource-calculator")] =
        "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator".into();
    context["cluster"][0]["disk"] = 100.into();
    assert!(doubt(&submit("--conf spark.yarn.executor.resource.disk.amount=1"), context).contains("with a unit"));
}

#[test]
fn a_vendors_defaults_are_unknown_until_its_file_is_given() {
    let emr = r#"[{"Classification": "yarn-site", "Properties": {"yarn.scheduler.maximum-allocation-mb": "32768"}}]"#;
    assert!(doubt(&submit(""), with("settings", emr.into())).contains("spark.executor.memory"));
    assert_eq!(status(&submit(""), with("settings", json!([emr, "spark.executor.memory 4g"]))), Status::Fits);
}

#[test]
fn a_script_may_get_its_session_elsewhere_or_ask_for_other_executors() {
    let command = "spark-submit --master yarn job.py";
    let given = |script: &str| with("files", json!({ "job.py": script }));
    assert!(doubt(command, given("from common import session\nsession().range(3)\n")).contains("job.py"));
    let plain = "from pyspark.sql import SparkSession\nSparkSession.builder.getOrCreate()\n";
    assert_eq!(status(command, given(plain)), Status::Fits);
    let profile = format!("{plain}from pyspark.resource import ExecutorResourceRequests\n");
    assert!(doubt(command, given(&profile)).contains("resource profile"));
}

#[test]
fn the_account_names_a_script_that_is_not_at_hand() {
    let account = &judged("spark-submit --master yarn job.py").outcome["account"];
    assert_eq!(account.as_array().unwrap().last().unwrap(), "job.py is not at hand, and is taken to set no property.");
}

#[test]
fn a_gpu_needs_a_discovery_script() {
    let rules = |more: &str| {
        check(KIND, submit(&format!("--conf spark.executor.resource.gpu.amount=1 {more}")), json!({})).rules()
    };
    assert_eq!(rules(""), ["yarn/spark-conflict"]);
    assert!(rules("--conf spark.executor.resource.gpu.discoveryScript=gpus.sh").is_empty());
}

#[test]
fn a_key_behind_a_prefix_is_not_lost_in_silence() {
    let defaults =
        "spark.master yarn\n26/03/01 10:00:00 INFO Client: spark.executor.memory 64g\nspark.executor.cores 1\n";
    assert!(doubt(&submit(""), with("settings", json!([context()["settings"], defaults]))).contains("is not set"));
}
