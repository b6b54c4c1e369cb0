//! Whole Ray programs.

mod accounts;
mod launches;
mod limits;
mod manifests;
mod orders;
mod programs;

use crate::support::to_json;
use serde_json::{Value as Json, json};

/// Nodes, each as its CPUs and GPUs.
fn nodes(sizes: &[(u32, u32)]) -> Json {
    sizes.iter().map(|(cpus, gpus)| json!({"resources": {"CPU": cpus, "GPU": gpus}})).collect()
}

/// The report on a program as a job.
fn job(program: &str, context: Json) -> Json {
    let reports = to_json(&willitfit::check_all(program, &context))["reports"].take();
    let job = reports.as_array().unwrap().iter().find(|report| report["kind"] == "ray-job");
    job.unwrap_or_else(|| panic!("no job among {reports:#}")).clone()
}
