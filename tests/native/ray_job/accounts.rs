//! What a job's report says, and what it suggests.

use super::{job, nodes};
use crate::support::fixed;
use serde_json::{Value as Json, json};

const TRAIN: &str = r#"import argparse
import ray

@ray.remote(num_gpus=1)
class Reward:
    def score(self): return 1

@ray.remote(num_gpus=1)
class Worker:
    def step(self): return 1

parser = argparse.ArgumentParser()
parser.add_argument("--workers", type=int, default=4)
reward = Reward.remote()
workers = [Worker.remote() for _ in range(parser.parse_args().workers)]
ray.get([reward.score.remote()] + [worker.step.remote() for worker in workers])
"#;

const PING: &str = "import ray\n@ray.remote(num_gpus=1)\nclass A:\n    def ping(self): return 1\n";

fn cluster() -> Json {
    json!([
        {"name": "head", "resources": {"CPU": 0}},
        {"name": "gpu-group", "resources": {"CPU": 16, "GPU": 4}, "count": 2},
    ])
}

fn suggestions(program: &str, context: &Json) -> Vec<willitfit::Fix> {
    willitfit::kind("ray-job").unwrap().suggest(program, context)
}

#[test]
fn a_hang_says_what_waits_what_holds_it_and_the_ways_out() {
    let context = json!({"nodes": cluster(), "args": ["--workers", "12"]});
    let report = job(TRAIN, context.clone());
    let outcome = &report["outcome"];
    assert_eq!(
        outcome["account"],
        json!([
            "never finishes: it needs 13 GPUs at once, and the cluster has 8.",
            "1 × Reward (line 14) holds 1 GPU; 12 × Worker (line 15) need 1 each, and 5 of them wait.",
            "--workers 7 is the most that fits. Or add 2 nodes to gpu-group.",
        ])
    );
    let stuck = &outcome["stuck"];
    assert_eq!((&stuck["waiting"], &stuck["at"]["range"]["line"]), (&json!([{"holder": 1, "count": 5}]), &json!(16)));
    assert_eq!(stuck["heldBy"], json!([{"holder": 0, "count": 1}, {"holder": 1, "count": 7}]));
    assert_eq!(json!([stuck["resource"], stuck["needed"], stuck["available"]]), json!(["GPU", 13, 8]));
    assert_eq!(
        (&outcome["holders"][1]["count"], &outcome["holders"][1]["shape"]),
        (&json!(12), &json!({"CPU": 1, "GPU": 1}))
    );
    let free_gpus: Vec<_> = outcome["nodes"].as_array().unwrap().iter().map(|node| &node["free"]["GPU"]).collect();
    assert_eq!(json!(free_gpus), json!([null, 0, 0]));

    let fixes = suggestions(TRAIN, &context);
    let titles: Vec<_> = fixes.iter().map(|fix| (&*fix.title, &*fix.source)).collect();
    assert_eq!(titles, [("Use --workers 7, the most that fits", "args"), ("Add 2 nodes to gpu-group", "nodes")]);
}

#[test]
fn a_job_gets_advice_on_the_cluster_that_it_is_stuck_on() {
    let nodes = json!([{"resources": {"CPU": 8, "GPU": 4}, "used": {"CPU": 4, "GPU": 4}}]);
    let context = json!({"nodes": nodes});
    let account = job(TRAIN, context.clone())["outcome"]["account"].to_string();
    assert!(account.contains("--workers 3 is the most that fits.") && account.contains("nothing else"), "{account}");
    assert_eq!(
        &*suggestions(TRAIN, &context)[0].title,
        "Use --workers 3, the most that fits with nothing else running"
    );
}

#[test]
fn a_job_that_fits_names_its_peak_and_its_defaults() {
    let outcome = &job(TRAIN, json!({"nodes": cluster()}))["outcome"];
    assert_eq!(
        outcome["account"],
        json!(["fits: it holds at most 5 GPUs and 5 CPUs at once.", "This rests on the default --workers 4."])
    );
    let input = &outcome["inputs"][0];
    assert_eq!(
        json!([input["name"], input["kind"], input["value"], input["isDefault"]]),
        json!(["--workers", "argument", 4, true])
    );
}

#[test]
fn without_nodes_a_job_is_valid_and_tells_what_it_holds() {
    let report = job(TRAIN, json!({}));
    assert_eq!((&report["status"], &report["outcome"]["peak"]), (&json!("valid"), &json!({"CPU": 5, "GPU": 5})));
}

#[test]
fn a_constant_is_lowered_where_it_is_written() {
    let program =
        format!("{PING}COUNT = 9\nall = [A.remote() for _ in range(COUNT)]\nray.get([a.ping.remote() for a in all])\n");
    let fixes = suggestions(&program, &json!({"nodes": nodes(&[(8, 3)])}));
    assert_eq!(fixed(&program, &fixes[0]), program.replace("= 9", "= 3"));
}

#[test]
fn a_missing_value_is_named_so_that_it_can_be_supplied() {
    let program = format!(
        "{PING}count = input()\nall = [A.remote() for _ in range(int(count))]\nray.get([a.ping.remote() for a in all])\n"
    );
    let on = |values: Json| job(&program, json!({"nodes": nodes(&[(8, 4)]), "values": values}));
    let report = on(json!({}));
    assert_eq!((&report["status"], &report["outcome"]["uncounted"][0]["name"]), (&json!("unknown"), &json!("count")));
    assert_eq!([&on(json!({"count": 4}))["status"], &on(json!({"count": "5"}))["status"]], ["fits", "fails"]);
}

#[test]
fn a_module_is_uncounted_until_it_is_given() {
    let main = "import ray\nfrom fleet import start\nray.init()\nstart(2)\n";
    let report = job(main, json!({"nodes": nodes(&[(8, 1)])}));
    assert_eq!(
        (&report["status"], &report["outcome"]["uncounted"][0]["name"]),
        (&json!("unknown"), &json!("fleet.start"))
    );
    assert!(report["outcome"]["wantedFiles"].as_array().unwrap().contains(&json!("fleet.py")));

    let fleet = format!(
        "{PING}def start(n):\n    all = [A.remote() for _ in range(n)]\n    ray.get([a.ping.remote() for a in all])\n"
    );
    let report = job(main, json!({"nodes": nodes(&[(8, 1)]), "files": {"fleet.py": fleet}}));
    let problem = &report["problems"][0];
    assert_eq!(
        json!([problem["rule"], problem["source"], problem["range"]["line"]]),
        json!(["ray/job-hangs", "files.fleet.py", 6])
    );
}

#[test]
fn a_run_tells_how_many_trials_run_at_once() {
    let program = "from ray import tune\ndef trial(config): pass\ntune.run(trial, num_samples=50, resources_per_trial={'cpu': 2, 'gpu': 0.5})\n";
    let outcome = &job(program, json!({"nodes": nodes(&[(8, 1), (2, 4)])}))["outcome"];
    assert_eq!(outcome["account"][1], "3 trials of trial (line 3) run at once.");
    assert_eq!((&outcome["holders"][0]["count"], &outcome["holders"][0]["atOnce"]), (&json!(50), &json!(3)));
}

#[test]
fn what_is_known_of_the_nodes_limits_the_verdict() {
    let two = format!("{PING}all = [A.remote(), A.remote()]\nray.get([a.ping.remote() for a in all])\n");
    let on = |node: Json| job(&two, json!({"nodes": [node]}));
    for (node, status) in [
        (json!({"resources": {"CPU": 4, "GPU": 2}, "used": {"GPU": 1}}), "waits"),
        (json!({"resources": {"CPU": 4, "GPU": 1}, "used": {"GPU": 1}}), "fails"),
        (json!({"resources": {"CPU": 4, "GPU": 2}, "known": "totals"}), "unknown"),
        (json!({"resources": {"CPU": 4, "GPU": 1}, "known": "totals"}), "fails"),
        (json!({"resources": {"GPU": 2}, "known": "declared"}), "unknown"),
        (json!({"resources": {"GPU": 1}, "known": "declared"}), "fails"),
    ] {
        assert_eq!(on(node.clone())["status"], status, "{node}");
    }
    let grown = on(json!({"resources": {"CPU": 4, "GPU": 1}, "minCount": 1, "count": 2147483647}));
    assert_eq!(
        (&grown["status"], &grown["outcome"]["growth"]),
        (&json!("fits"), &json!([{"entry": 0, "from": 1, "to": 2}]))
    );
}

#[test]
fn a_notebooks_command_is_uncounted_if_it_may_start_ray_work() {
    let status = |command: &str| {
        let source = [PING, "ray.get(A.remote().ping.remote())\n", command];
        let notebook = json!({"cells": [{"cell_type": "code", "source": source}], "nbformat": 4});
        job(&format!("{notebook:#}"), json!({"nodes": nodes(&[(8, 1)])}))["status"].clone()
    };
    assert_eq!([status("! serve run main:app"), status("!python -m pip install ray")], ["unknown", "fits"]);
}

#[test]
fn a_job_that_hangs_in_every_arm_of_an_unknown_condition_fails() {
    let status = |otherwise: &str| {
        let arms = format!("    trainer = fit_on(True)\nelse:\n    trainer = fit_on({otherwise})\ntrainer.fit()\n");
        let program = format!(
            "from ray.train import ScalingConfig\nfrom ray.train.torch import TorchTrainer\n\
            def fit_on(gpu): return TorchTrainer(lambda: 0, scaling_config=ScalingConfig(use_gpu=gpu))\nif input():\n{arms}"
        );
        job(&program, json!({"nodes": nodes(&[(8, 0)])}))["status"].clone()
    };
    assert_eq!([status("True"), status("False")], ["fails", "unknown"]);
}

#[test]
fn work_that_only_other_code_would_start_is_uncounted() {
    let status = |rest: &str| {
        let program =
            format!("{PING}import os, subprocess, threading, lightning\nray.get(A.remote().ping.remote())\n{rest}\n");
        job(&program, json!({"nodes": nodes(&[(8, 1)])}))["status"].clone()
    };
    let hook = |body: &str| {
        format!(
            "class Hook(lightning.Callback):\n    def on_end(self, trainer): {body}\nlightning.Trainer(callbacks=[Hook()])"
        )
    };
    for starts_work in [
        "subprocess.run(['python', 'train.py'])",
        "os.system('ray job submit -- true')",
        "subprocess.Popen(input())",
        "class Loop(threading.Thread):\n    def run(self): A.remote()\nLoop().start()",
        "globals()[input()]()",
        &hook("A.remote()"),
    ] {
        assert_eq!(status(starts_work), "unknown", "{starts_work}");
    }
    for starts_none in ["subprocess.run(['nvidia-smi'])", &hook("trainer.save()")] {
        assert_eq!(status(starts_none), "fits", "{starts_none}");
    }
}

#[test]
fn an_application_is_found_inside_an_instance() {
    let program = "from ray import serve\n@serve.deployment\nclass M:\n    def __init__(self, *_): pass\n\
        class Parts:\n    def __init__(self): self.first = [M.bind()]\nserve.run(M.bind(Parts()))\n";
    assert_eq!(job(program, json!({"nodes": nodes(&[(1, 0)])}))["outcome"]["stuck"]["needed"], 2);
}

#[test]
fn a_program_that_python_cannot_read_is_not_said_to_fit() {
    let program =
        format!("{PING}all = [A.remote(), A.remote()]\nprint 'started'\nray.get([a.ping.remote() for a in all])\n");
    let report = job(&program, json!({"nodes": nodes(&[(8, 1)])}));
    assert_eq!((&report["status"], &report["problems"][0]["range"]["line"]), (&json!("unknown"), &json!(6)));
}

#[test]
fn a_group_holds_its_cpus() {
    let program = "import ray\nray.get([ray.util.placement_group([{'CPU': 1}] * 2).ready() for _ in range(3)])";
    let report = job(program, json!({"nodes": nodes(&[(4, 0)])}));
    assert_eq!(report["outcome"]["account"][0], "never finishes: it needs 6 CPUs at once, and the cluster has 4.");
}
