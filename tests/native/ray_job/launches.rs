//! Jobs that are given as shell commands and scripts.

use super::{job, nodes};
use serde_json::{Value as Json, json};

pub const TRAIN: &str = r#"import argparse, os, ray
parser = argparse.ArgumentParser()
parser.add_argument("--workers", type=int, default=int(os.environ.get("WORKERS", 2)))
parser.add_argument("--lifetime")
parser.add_argument("--data")
args = parser.parse_args()
@ray.remote(num_gpus=1)
class Worker:
    def step(self): pass
workers = [Worker.options(lifetime=args.lifetime).remote() for _ in range(args.workers)]
ray.get([worker.step.remote() for worker in workers])
"#;

pub const APP: &str = r#"from ray import serve
@serve.deployment(num_replicas=2, ray_actor_options={"num_gpus": 1})
class Model:
    pass
app = Model.bind()
def build(args):
    return Model.options(num_replicas=int(args["n"])).bind()
"#;

const VERL: &str = "python3 -m verl.trainer.main_ppo";
const OPENRLHF: &str = "python3 -m openrlhf.cli.train_ppo_ray";

/// Two nodes with 8 GPUs each, and the files that the scripts name.
fn context() -> Json {
    let files = json!({
        "train.py": TRAIN,
        "pkg/train.py": TRAIN,
        "app.py": APP,
        "inner.sh": "python train.py --workers $(($1 * ${EACH:-1}))",
        "deploy.py": "import app, sys\nfrom ray import serve\nname, prefix = sys.argv[1:]\nserve.run(app.build({'n': 10 if name == 'a' else 2}), name=name, route_prefix=prefix)",
    "check.py": "raise RuntimeError",
        "again.sh": "bash again.sh\nbash again.sh",
        "serve.yaml": "applications:\n- import_path: app:app\n  deployments: [{name: Model, num_replicas: 17}]",
    });
    json!({"nodes": nodes(&[(32, 8), (32, 8)]), "files": files})
}

#[track_caller]
fn expect(cases: &[(&str, &str)]) {
    for (script, status) in cases {
        let report = job(script, context());
        assert_eq!(report["status"], *status, "{script}\n{:#}", report["outcome"]["account"]);
    }
}

#[test]
fn python_is_followed_however_it_is_started() {
    for start in [
        "python train.py",
        "python3.11 -u -W ignore ./train.py",
        "python -m pkg.train",
        "cd pkg && python train.py",
        "python $HOME/project/pkg/train.py",
        "nohup uv run --extra gpu train.py",
        "ray job submit --address http://head:8265 --working-dir . -- python train.py",
    ] {
        expect(&[(&format!("{start} --workers 16"), "fits"), (&format!("{start} --workers=17"), "fails")]);
    }
    expect(&[
        ("WORKERS=17 python train.py", "fails"),
        ("python train.py --data $UNSET", "fits"),
        ("python train.py --no-such-option", "fails"),
        ("python check.py &\npython train.py --workers 17", "fails"),
        ("python -V\nEACH=8 bash inner.sh 2", "fits"),
        ("python -V\nEACH=8 bash inner.sh 3", "fails"),
        ("python - <<EOF\nimport ray\nray.get(ray.remote(num_gpus=9)(print).remote())\nEOF", "fails"),
    ]);
}

#[test]
fn only_what_runs_at_once_or_is_detached_adds_up() {
    expect(&[
        ("python train.py --workers 10\npython train.py --workers 10", "fits"),
        ("python train.py --workers 10 --lifetime detached\npython train.py --workers 10", "fails"),
        ("serve deploy app:app\npython train.py --workers 15", "fails"),
        ("serve run app:build n=10\nserve run app:build n=10", "fits"),
    ]);
    let together = job("python train.py --workers 10 &\npython train.py --workers 10\nwait", context());
    assert_ne!(together["status"], "fits");
}

#[test]
fn what_is_not_followed_is_never_said_to_fit() {
    expect(&[
        ("python missing.py", "unknown"),
        ("python train.py\n./launcher", "unknown"),
        ("source env.sh\npython train.py", "unknown"),
        ("python train.py --workers $(nproc)", "unknown"),
        ("WORKERS=$(nproc) python train.py", "unknown"),
        ("python train.py --workers 2 $EXTRA", "unknown"),
        ("if [ -f done ]; then python train.py --workers 17; fi", "unknown"),
        ("python train.py\nbash again.sh", "unknown"),
        ("vllm serve model -tp 2", "unknown"),
        ("python check.py\npython train.py", "unknown"),
    ]);
    assert_eq!(job("python -m a.b", context())["outcome"]["wantedFiles"], json!(["a/b.py", "a/b/__main__.py"]));
}

#[test]
fn a_submitted_job_has_the_heads_variables_and_holds_its_entrypoints_resources() {
    expect(&[
        ("ray job submit --entrypoint-num-gpus 1 -- python train.py --workers 15", "fits"),
        ("ray job submit --entrypoint-num-gpus 1 -- python train.py --workers 16", "fails"),
        (r#"ray job submit --entrypoint-resources '{"disk": 1}' -- python train.py"#, "fails"),
        (r#"ray job submit --runtime-env-json '{"env_vars": {"WORKERS": "17"}}' -- python train.py"#, "fails"),
        ("export WORKERS=17\nray job submit -- python train.py", "fits"),
        ("export WORKERS=17\nray start --head\nray job submit -- python train.py", "fails"),
    ]);
}

#[test]
fn a_variable_is_an_input_that_can_be_supplied_and_lowered() {
    let script = "N=${N:-20}\npython train.py --workers $N";
    let account = job(script, context())["outcome"]["account"].take();
    assert!(account[2].as_str().unwrap().starts_with("N=16 is the most that fits."), "{account}");
    assert_eq!(account[3], "This rests on the default N=20.");
    for (script, key) in [(script, "env"), ("N=20\npython train.py --workers $N", "values")] {
        let mut context = context();
        context[key] = json!({"N": 16});
        assert_eq!(job(script, context)["status"], "fits", "{script}");
    }
    let fixes = willitfit::kind("ray-job").unwrap().suggest("N=20\npython train.py --workers $N", &context());
    assert_eq!((&*fixes[0].title, &*fixes[0].source), ("Use N=16, the most that fits", "input"));
}

#[test]
fn serve_and_vllm_are_started_by_their_commands() {
    expect(&[
        ("serve run app:app", "fits"),
        ("serve run --port 8000 app:build n=17", "fails"),
        ("serve deploy serve.yaml", "fails"),
        ("vllm serve model -tp 8 --pipeline-parallel-size=2 --distributed-executor-backend ray", "fits"),
        ("vllm serve model -tp 8 -pp 3 --distributed_executor_backend ray", "fails"),
        ("vllm serve model -tp 8 -dp 3 --data-parallel-backend ray", "fails"),
    ]);
}

#[test]
fn verl_asks_for_a_group_on_each_node() {
    expect(&[
        (&format!("{VERL} trainer.nnodes=2 data.train_files=$DATA \"$@\""), "fits"),
        (&format!("{VERL} trainer.nnodes=3"), "fails"),
        (&format!("{VERL} trainer.n_gpus_per_node=16"), "fails"),
        (&format!("{VERL} trainer.nnodes=many"), "fails"),
        (&format!("{VERL} trainer.nnodes=$NODES"), "unknown"),
        (&format!("{VERL} --config-name=mine trainer.nnodes=1"), "unknown"),
        (&format!("{VERL} +teacher.nnodes=1"), "unknown"),
        (
            &format!("{VERL} reward_model.enable=True reward_model.enable_resource_pool=True reward_model.nnodes=2"),
            "fails",
        ),
        ("python -m recipe.main trainer.nnodes=3 trainer.n_gpus_per_node=8", "fails"),
        ("uv run -m main trainer.placement.policy_num_gpus_per_node=17", "fails"),
    ]);
    // Three CPUs go with each GPU, and the trainer takes one more.
    assert_eq!(job(VERL, json!({"nodes": nodes(&[(24, 8)])}))["status"], "fails");
    assert_eq!(job(VERL, json!({"nodes": nodes(&[(25, 8)])}))["status"], "fits");
    let autoscaling = json!([{"resources": {"CPU": 4}}, {"resources": {"CPU": 32, "GPU": 8}, "minCount": 0}]);
    assert_eq!(job(VERL, json!({"nodes": autoscaling}))["problems"][0]["rule"], "ray/job-crashes");
}

#[test]
fn openrlhf_asks_for_a_group_for_each_model_that_is_not_colocated() {
    let peak = |flags: &str| {
        job(&format!("{OPENRLHF} {flags}"), json!({"nodes": nodes(&[(32, 8); 5])}))["outcome"]["peak"]["GPU"].take()
    };
    assert_eq!(peak("--vllm.num_engines 2 --vllm.tensor_parallel_size 2"), 36);
    assert_eq!(peak("--vllm_num_engines 4 --colocate_actor_ref --colocate_critic_reward"), 20);
    assert_eq!(peak("--vllm.num_engines 8 --train.colocate_all"), 8);
    assert_eq!(peak("--algo.kl.init_coef 0 --algo.advantage.estimator rloo --reward.remote_url $URL"), 8);
    expect(&[(&format!("{OPENRLHF} --vllm.num_engines 4 --train.colocate_all"), "fails")]);
}

#[test]
fn a_placeholder_in_a_sketch_is_no_error() {
    let sketch = "from ray.train import ScalingConfig\nScalingConfig(...)";
    assert_ne!(willitfit::check_all(sketch, &context()).status, willitfit::Status::Fails);
}

#[test]
fn a_command_that_the_shell_would_refuse_says_why() {
    assert_eq!(job("ray job submit -- python \"train.py", context())["problems"][0]["rule"], "input/syntax");
}

#[test]
fn an_application_is_replaced_by_its_name_whichever_program_deploys_it() {
    expect(&[
        ("python deploy.py a /a\npython deploy.py a /a", "fits"),
        ("serve run --name a app:build n=10\npython deploy.py a /", "fits"),
        ("serve run --name b --route-prefix /b app:build n=10\npython deploy.py a /a", "fails"),
        ("python deploy.py a /a\npython deploy.py b /b", "fits"),
        ("python deploy.py a /a\npython deploy.py b /a", "fails"),
        ("python deploy.py a /a\npython train.py --workers 16", "fails"),
        ("python deploy.py a /a\nserve shutdown -y\npython train.py --workers 16", "fits"),
    ]);
}

#[test]
fn settings_that_are_not_read_keep_a_job_from_fitting() {
    let vllm = "vllm serve model -tp 2 --distributed-executor-backend ray";
    expect(&[
        (&format!("{vllm} --config engine.yaml"), "unknown"),
        (&format!("ray start --address=head:6379\n{vllm}"), "unknown"),
        (&format!("ray start --head\n{vllm}"), "fits"),
        (r#"ray job submit --entrypoint-label-selector '{"zone": "a"}' -- python train.py"#, "unknown"),
        (&format!("{VERL} --config-name mine trainer.nnodes=1 trainer.n_gpus_per_node=8"), "unknown"),
    ]);
}

#[test]
fn a_verl_recipe_has_one_node_at_the_least() {
    let recipe = |gpus: u32| format!("python -m recipe.main config=mine.yaml trainer.n_gpus_per_node={gpus}");
    expect(&[(&recipe(8), "unknown"), (&recipe(9), "fails")]);
}
