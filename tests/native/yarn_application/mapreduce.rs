use super::{KIND, asked_memory, context, judged, status, with_setting};
use crate::support::{check, fixed};
use serde_json::json;
use willitfit::{Effect, Status};

fn command(options: &str) -> String {
    format!("hadoop jar examples.jar wordcount {options} in out")
}

#[test]
fn a_task_asks_for_its_memory_or_else_for_what_its_heap_needs() {
    for (options, memory) in [
        ("", 1024),
        ("-D mapreduce.map.memory.mb=3000", 3000),
        ("-Dmapred.job.map.memory.mb=3000 -files a,b -Dmapreduce.map.java.opts=-Xmx1g", 3000),
        ("-Dmapreduce.map.java.opts='-Xmx1g -Xss1m -Xmx2001m'", 2502),
        ("-Dmapreduce.map.memory.mb=3000 -Dmapreduce.map.resource.memory-mb=4000", 4000),
    ] {
        assert_eq!(asked_memory(&judged(&command(options))), memory, "{options}");
    }
}

#[test]
fn tasks_that_take_turns_fit() {
    let report = judged(&command("-Dmapreduce.job.queuename=etl -Dmapreduce.map.memory.mb=8192"));
    assert_eq!(report.outcome["account"][0], "starts, with room for 4 map tasks at a time.");
    assert_eq!(report.outcome["master"], json!({"memory": 2048, "vCores": 1}));
    assert_eq!(status(&command(""), context()), Status::Fits);
}

#[test]
fn a_reduce_that_is_too_large_kills_only_a_job_that_has_reduces() {
    let large = "-Dmapreduce.reduce.memory.mb=40000";
    assert_eq!(judged(&command(large)).only().effect, Effect::Crashes);
    assert_eq!(status(&command(&format!("{large} -Dmapred.reduce.tasks=0")), context()), Status::Fits);
    assert_eq!(status(&format!("mapred streaming {large} -input in -numReduceTasks 0"), context()), Status::Fits);
}

#[test]
fn an_option_after_the_arguments_is_not_read() {
    let report = judged("yarn jar job.jar Main /in /out -Dmapreduce.map.memory.mb=40000");
    assert_eq!((report.rules(), asked_memory(&report)), (vec!["yarn/option-too-late"], &json!(1024)));
}

#[test]
fn a_size_takes_no_unit() {
    let text = command("-Dmapreduce.map.memory.mb=4g");
    assert_eq!(fixed(&text, &judged(&text).only().fixes[0]), command("-Dmapreduce.map.memory.mb=4096"));
}

#[test]
fn the_site_file_gives_the_defaults_and_is_an_application_by_itself() {
    assert_eq!(asked_memory(&check(KIND, command(""), with_setting("mapreduce.map.memory.mb", "2048"))), 2048);
    let site = "<configuration><property><name>yarn.app.mapreduce.am.resource.mb</name><value>40000</value></property>\
        </configuration>";
    assert_eq!((status(site, json!({})), status(site, context())), (Status::Valid, Status::Fails));
}
