//! Jobs whose orders of starting, or whose layouts, cannot all be tried.

use super::job;
use serde_json::{Value as Json, json};

/// Actors of these numbers, CPUs and GPUs, all asked for at once.
fn status(sorts: &[(u32, u32, u32)], nodes: Json) -> Json {
    let mut program = "import ray\n@ray.remote\nclass Worker:\n    def ping(self): pass\nall = []\n".to_owned();
    for (count, cpus, gpus) in sorts {
        program +=
            &format!("all += [Worker.options(num_cpus={cpus}, num_gpus={gpus}).remote() for _ in range({count})]\n");
    }
    job(&(program + "ray.get([worker.ping.remote() for worker in all])"), json!({"nodes": nodes}))["status"].take()
}

fn like(count: u32, cpus: u32, gpus: u32) -> Json {
    json!({"resources": {"CPU": cpus, "GPU": gpus}, "count": count})
}

#[test]
fn a_job_fits_if_no_layout_can_keep_a_request_out() {
    assert_eq!(status(&[(100, 1, 0), (100, 2, 0), (100, 3, 0)], json!([like(24, 32, 0)])), "fits");
    // Every GPU is taken, and no node can run out of CPUs first.
    assert_eq!(status(&[(40, 1, 1), (40, 2, 1), (10, 1, 0)], json!([like(10, 32, 8)])), "fits");
    // The many small ones keep to the nodes without GPUs.
    assert_eq!(status(&[(80, 2, 1), (200, 1, 0)], json!([like(10, 32, 8), like(8, 32, 0)])), "fits");
}

#[test]
fn a_job_does_not_fit_on_a_sample_of_its_orders() {
    assert_eq!(status(&[(80, 2, 1), (40, 1, 0)], json!([like(10, 32, 8)])), "unknown");
}

#[test]
fn the_fractions_in_use_may_sit_on_any_devices() {
    let status = |gpus: f64| {
        let program = format!("import ray\nray.get(ray.remote(num_gpus={gpus})(lambda: 1).remote())");
        job(&program, json!({"nodes": [{"resources": {"CPU": 4, "GPU": 2}, "used": {"GPU": 1.2}}]}))["status"].take()
    };
    assert_eq!([status(0.4), status(0.8)], ["fits", "waits"]);
}
