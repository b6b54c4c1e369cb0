use super::{KIND, asked_memory, context, judged, status, with};
use crate::support::{check, underlined};
use serde_json::json;
use willitfit::Status;

const IMPORTS: &str = "import os\nfrom pyspark import SparkConf, SparkContext\nfrom pyspark.sql import SparkSession\n";

fn script(code: &str) -> String {
    format!("{IMPORTS}{code}\n")
}

#[test]
fn every_way_to_set_a_property_is_read() {
    for code in [
        "SparkSession.builder.appName('a').config('spark.executor.memory', '10g').enableHiveSupport().getOrCreate()",
        "b = SparkSession.builder\nb.config(key='spark.executor.memory', value=f'{2 * 5}g')\nb.getOrCreate()",
        "SparkSession.builder.config(map={'spark.executor.memory': '10g'}).getOrCreate()",
        "conf = SparkConf().setAll([('spark.executor.memory', '10g')])\nSparkSession.builder.config(conf=conf).getOrCreate()",
        "conf = SparkConf()\nconf.set('spark.executor.memory', '10g')\nSparkContext('yarn', 'a', conf=conf)",
        "def main():\n    SparkContext.getOrCreate(SparkConf().set('spark.executor.memory', os.getenv('M', '10g')))\nmain()",
    ] {
        let report = judged(&script(code));
        assert_eq!((report.rules(), asked_memory(&report)), (vec![], &json!(11_264)), "{code}");
    }
}

#[test]
fn a_problem_points_at_the_value() {
    let text = script("SparkSession.builder.config('spark.executor.cores', 17).getOrCreate()");
    assert_eq!(underlined(&text, judged(&text).only()), "17");
}

#[test]
fn what_is_decided_at_run_time_is_unknown() {
    for code in [
        "SparkSession.builder.config('spark.executor.memory', load()).getOrCreate()",
        "b = SparkSession.builder\nif is_large():\n    b.config('spark.executor.memory', '40g')\nb.getOrCreate()",
        "SparkSession.builder.config(conf=load()).getOrCreate()",
        "tune(SparkSession.builder.config('spark.executor.memory', '40g')).getOrCreate()",
    ] {
        assert_eq!(status(&script(code), context()), Status::Unknown, "{code}");
    }
}

#[test]
fn a_session_is_built_once_until_it_is_stopped() {
    let again = "SparkSession.builder.config('spark.executor.memory', '40g').getOrCreate()";
    let first = "spark = SparkSession.builder.getOrCreate()";
    assert_eq!(status(&script(&format!("{first}\n{again}")), context()), Status::Fits);
    assert_eq!(status(&script(&format!("{first}\nspark.stop()\n{again}")), context()), Status::Fails);
}

#[test]
fn a_local_session_is_no_application() {
    let text = script("SparkSession.builder.master('local[*]').getOrCreate()");
    assert!(willitfit::check_all(&text, &context()).reports.is_empty());
}

#[test]
fn the_submitted_script_outranks_the_command_but_comes_too_late_for_the_driver() {
    let command = "spark-submit --master yarn --deploy-mode cluster --executor-memory 2g job.py 40g";
    assert_eq!(judged(command).outcome["wantedFiles"], json!(["job.py"]));
    let job = script(
        "import sys\n\
         SparkSession.builder.config('spark.executor.memory', sys.argv[1]).config('spark.driver.memory', '9g').getOrCreate()",
    );
    let report = check(KIND, command, with("files", json!({"job.py": job})));
    assert_eq!((report.only().source.as_ref(), &report.value["master"]["memory"]), ("files.job.py", &json!(1408)));
}
