//! Spark's commands, as scripts have them.

use super::{KIND, asked_memory, context, judged, status, submit, with};
use crate::support::{check, fixed, underlined};
use serde_json::json;
use willitfit::{Effect, Status};

#[test]
fn a_script_is_followed_through_its_variables() {
    let script = "#!/bin/bash\r\nMEMORY=${1:-4g}\r\nOPTIONS=(--master yarn --executor-memory \"$MEMORY\")\r\n\
        nohup $SPARK_HOME/bin/spark-submit \"${OPTIONS[@]}\" $APP_HOME/app.jar > log 2>&1 &\r\n";
    assert_eq!((status(script, context()), asked_memory(&judged(script))), (Status::Fits, &json!(4505)));
    assert_eq!(asked_memory(&check(KIND, script, with("args", json!(["10g"])))), 11_264);
}

#[test]
fn the_environment_counts_only_where_nothing_else_does() {
    let exported = |options| format!("export SPARK_EXECUTOR_MEMORY=10g\n{}", submit(options));
    assert_eq!(asked_memory(&judged(&exported(""))), 11_264);
    assert_eq!(asked_memory(&judged(&exported("--conf spark.executor.memory=2g"))), 2432);
}

#[test]
fn each_command_is_an_application_and_a_loop_gets_its_worst_round() {
    let script = format!("{}\nfor size in 2g 40g 4g; do {}; done", submit(""), submit("--executor-memory $size"));
    let statuses: Vec<_> =
        willitfit::check_all(&script, &context()).reports.iter().map(|it| it.verdict.status).collect();
    assert_eq!(statuses, [Status::Fits, Status::Fails]);
}

#[test]
fn a_command_that_only_the_environment_leads_to_is_judged() {
    let script =
        format!("{}\nif [ \"${{SIZE:-small}}\" = large ]; then {}; fi", submit(""), submit("--executor-memory 40g"));
    assert_eq!(status(&script, context()), Status::Fits);
    assert_eq!(status(&script, with("env", json!({"SIZE": "large"}))), Status::Fails);
}

#[test]
fn what_submits_nothing_to_yarn_is_no_application() {
    for text in [
        "spark-submit --master local[4] app.jar",
        "spark-submit --master k8s://host app.jar",
        "spark-submit --version",
        "echo spark-submit --master yarn",
        "pip install pyspark",
        "docker run jupyter/pyspark",
        "spark.master spark://host:7077\nspark.executor.memory 4g",
    ] {
        assert!(willitfit::check_all(text, &context()).reports.is_empty(), "{text}");
    }
    assert_eq!(status(&format!("docker exec -it master {}", submit("")), context()), Status::Fits);
}

#[test]
fn unknown_options_make_even_an_error_unknown() {
    for options in ["$OPTIONS", "\"$@\" $MORE", "--executor-memory 40g $OPTIONS", "--conf $PAIR", "--queue $QUEUE"] {
        assert_eq!(status(&submit(options), context()), Status::Unknown, "{options}");
    }
    assert_eq!(status(&submit("--name $NAME --conf spark.app.id=$(date)"), context()), Status::Fits);
}

#[test]
fn a_sourced_file_matters_only_to_a_job_that_rests_on_a_default() {
    let after_source = |options| format!("source ./env.sh\n{}", submit(options));
    assert_eq!(status(&after_source("--executor-memory 4g"), context()), Status::Fits);
    assert_eq!(status(&after_source("--executor-memory ${MEMORY:-4g}"), context()), Status::Unknown);
}

#[test]
fn a_bad_size_is_underlined_where_it_is_written_and_mended_there() {
    for (written, meant) in [("1.5g", "1536m"), ("4096", "4g")] {
        let script = format!("# 🔥\nMEMORY={written}\n{}", submit("--conf spark.executor.memory=$MEMORY"));
        let report = judged(&script);
        assert_eq!(underlined(&script, report.only()), written);
        assert_eq!(fixed(&script, &report.only().fixes[0]), script.replace(written, meant));
    }
}

#[test]
fn a_shell_is_read_like_spark_submit() {
    let python = "--conf spark.executor.pyspark.memory=1g";
    assert_eq!(asked_memory(&judged(&format!("pyspark --master yarn {python}"))), 2432);
    assert_eq!(asked_memory(&judged(&format!("spark-shell -i start.scala --master yarn {python}"))), 1408);
    assert_eq!(judged("spark-shell --master yarn --deploy-mode cluster").rules(), ["yarn/spark-conflict"]);
}

#[test]
fn a_file_of_properties_takes_the_place_of_the_defaults() {
    let text = submit("--properties-file ./job.conf");
    let missing = judged(&text);
    assert_eq!((missing.only().effect, &missing.outcome["wantedFiles"]), (Effect::Unknown, &json!(["job.conf"])));
    let mut context = with("files", json!({"job.conf": "spark.executor.memory 10g\n"}));
    context["settings"]["spark.executor.instances"] = "5".into();
    let report = check(KIND, &text, context);
    assert_eq!((asked_memory(&report), &report.outcome["asked"]), (&json!(11_264), &json!(2)));
}

#[test]
fn the_defaults_are_an_application_by_themselves() {
    let defaults = "# Site defaults\nspark.master   yarn\nspark.executor.memory\t40g\n";
    assert_eq!(status(defaults, json!({})), Status::Valid);
    assert_eq!(underlined(defaults, judged(defaults).only()), "40g");
}

#[test]
fn an_unfinished_command_says_why_it_cannot_be_read() {
    let report = willitfit::check_all("spark-submit --name \"unclosed app.jar", &context());
    assert_eq!(report.reports[0].verdict.problems[0].rule, "input/syntax");
}

#[test]
fn only_a_slip_is_taken_for_a_misspelt_property() {
    assert_eq!(judged(&submit("--conf spark.executors.memory=4g")).only().help, "Did you mean spark.executor.memory?");
    let real = [
        "yarn.am.cores=1",
        "driver.port=1",
        "executor.id=1",
        "yarn.am.waitTime=1",
        "task.resource.gpu.amount=0",
        "executor.resource.tpu.amount=1",
        "executor.resource.tpu.discoveryScript=tpus.sh",
        "dynamicAllocation.enabled=true",
        "dynamicAllocation.minExecutors=1",
    ];
    let options = real.map(|property| format!("--conf spark.{property}")).join(" ");
    assert_eq!(judged(&submit(&options)).rules(), [""; 0]);
}
