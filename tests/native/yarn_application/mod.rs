mod commands;
mod counting;
mod damage;
mod doubts;
mod mapreduce;
mod pyspark;
mod suggestions;
mod verdicts;

use crate::support::{Checked, check};
use serde_json::{Value as Json, json};
use willitfit::Status;

const KIND: &str = "application";

/// Four nodes of 32,768 MB, of which the queue `etl` is guaranteed a quarter and `default` the rest.
fn context() -> Json {
    json!({"cluster": [{"memory": 32_768, "vCores": 16, "count": 4}], "settings": {
        "yarn.scheduler.maximum-allocation-mb": "32768",
        "yarn.scheduler.maximum-allocation-vcores": "16",
        "yarn.scheduler.capacity.root.queues": "etl,default",
        "yarn.scheduler.capacity.root.etl.capacity": "25",
        "yarn.scheduler.capacity.root.default.capacity": "75",
    }})
}

fn with(key: &str, value: Json) -> Json {
    let mut context = context();
    context[key] = value;
    context
}

fn with_setting(key: &str, value: &str) -> Json {
    let mut context = context();
    context["settings"][key] = value.into();
    context
}

fn submit(options: &str) -> String {
    format!("spark-submit --master yarn {options} app.jar")
}

fn judged(text: &str) -> Checked {
    check(KIND, text, context())
}

fn status(text: &str, context: Json) -> Status {
    willitfit::check_all(text, &context).status
}

/// The memory that each container is asked for.
fn asked_memory(report: &Checked) -> &Json {
    &report.value["containers"]["resources"]["memory"]
}
