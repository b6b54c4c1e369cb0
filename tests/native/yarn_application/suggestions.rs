use super::verdicts::{TWENTY_NINE, ten_nodes};
use super::{KIND, context, submit, with_setting};
use crate::support::fixed;
use serde::Serialize;
use serde_json::{Value as Json, json};
use willitfit::Fix;

fn suggest(input: impl Serialize, context: Json) -> Vec<Fix> {
    willitfit::kind(KIND).unwrap().suggest(&input, &context)
}

fn titles(input: impl Serialize, context: Json) -> Vec<String> {
    suggest(input, context).into_iter().map(|fix| fix.title.into()).collect()
}

#[test]
fn the_largest_executor_and_the_fewest_nodes_that_get_them_all() {
    let expected = ["--executor-memory 15g gets all 29.", "Adding 5 nodes of 53,248 MB gets all 29."];
    assert_eq!(titles(TWENTY_NINE, ten_nodes()), expected);
    let smaller = TWENTY_NINE.replace("executor-memory 16g", "executor-memory 15g");
    assert_eq!(fixed(TWENTY_NINE, &suggest(TWENTY_NINE, ten_nodes())[0]), smaller);
}

#[test]
fn another_queue_and_each_setting_that_has_to_rise() {
    let text = submit("--queue etl --num-executors 12 --executor-memory 7g");
    let expected = [
        "--queue default gets all 12.",
        "yarn.scheduler.capacity.root.etl.maximum-capacity=76 with yarn.scheduler.capacity.root.etl.user-limit-factor=3 \
         gets all 12.",
        "Adding 9 nodes of 32,768 MB gets all 12.",
    ];
    let titles = titles(&text, with_setting("yarn.scheduler.capacity.root.etl.maximum-capacity", "25"));
    assert_eq!(titles, expected);
}

#[test]
fn a_misspelt_queue_gets_the_one_that_was_meant_first() {
    assert_eq!(titles(submit("--queue defualt"), context())[0], "--queue default gets all 2.");
}

#[test]
fn too_many_cores_raise_the_maximum_and_are_never_cut() {
    let context = with_setting("yarn.scheduler.maximum-allocation-vcores", "4");
    assert_eq!(
        titles(submit("--executor-cores 5"), context),
        ["yarn.scheduler.maximum-allocation-vcores=5 gets all 2."]
    );
}

#[test]
fn a_job_that_is_refused_is_at_least_got_going() {
    let text = submit("--num-executors 100 --executor-memory 32g");
    assert_eq!(titles(text, context())[0], "--executor-memory 29g gets 3 of 100.");
}

#[test]
fn only_the_jobs_own_text_is_edited_and_nothing_that_is_shared() {
    let edited = |text: &str, context| fixed(text, &suggest(text, context)[0]);
    let large = with_setting("spark.executor.memory", "32g");
    assert_eq!(edited(&submit("--verbose"), large.clone()), submit("--verbose --executor-memory 29g"));
    let shared = format!("M=32g\n{}", submit("--driver-memory $M --executor-memory $M"));
    assert_eq!(edited(&shared, context()), shared.replace("app.jar", "--executor-memory 29g app.jar"));

    let builder = |config: &str| format!("spark = SparkSession.builder.master('yarn'){config}.getOrCreate()\n");
    assert_eq!(edited(&builder(""), large), builder(r#".config("spark.executor.memory", "29g")"#));
    let own = builder(".config('spark.executor.memory', '32g')");
    assert_eq!(edited(&own, context()), own.replace("32g", "29g"));
    assert_eq!(edited("spark.executor.memory  32g\n", context()), "spark.executor.memory  29g\n");
}

#[test]
fn a_map_task_is_never_made_too_small_for_its_heap() {
    let command =
        |heap| format!("hadoop jar a.jar A -Dmapreduce.map.memory.mb=40000 -Dmapreduce.map.java.opts=-Xmx{heap} in");
    assert_eq!(titles(command("20g"), context()), ["-Dmapreduce.map.memory.mb=32768 lets it run."]);
    assert!(titles(command("30g"), context()).is_empty());
}

#[test]
fn a_record_is_edited_by_its_fields() {
    let record = json!({"containers": {"numAllocations": 8, "resources": {"memory": 17_000, "vCores": 1}}});
    let context = with_setting("yarn.scheduler.capacity.root.default.user-limit-factor", "2");
    assert_eq!(titles(record, context)[0], "Asking for 16,384 MB each gets all 8.");
}

#[test]
fn more_nodes_turn_a_reply_into_a_list() {
    let node = json!({"state": "RUNNING", "usedMemoryMB": 1024, "totalResource": {"memory": 53_248, "vCores": 16}});
    let reply = json!({"nodes": {"node": vec![node; 10]}}).to_string();
    let mut context = ten_nodes();
    context["cluster"] = reply.as_str().into();
    let list: Json = serde_json::from_str(&fixed(&reply, &suggest(TWENTY_NINE, context)[1])).unwrap();
    assert_eq!(list[0]["count"], 15);
}
