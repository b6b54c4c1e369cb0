//! Jobs that are given as a Serve config or as one of KubeRay's workloads.

use super::launches::{APP, TRAIN};
use super::{job, nodes};
use serde_json::{Value as Json, json};

const CLUSTER: &str =
    "{headGroupSpec: {template: {spec: {containers: [{resources: {limits: {cpu: 16, nvidia.com/gpu: 4}}}]}}}}";

fn indented(text: &str) -> String {
    text.lines().flat_map(|line| ["    ", line, "\n"]).collect()
}

fn served(config: &str) -> Json {
    let model = "model_loading_config: {model_id: large}\nengine_kwargs: {tensor_parallel_size: 8}";
    job(config, json!({"nodes": nodes(&[(16, 4)]), "files": {"app.py": APP, "src/inner.py": APP, "model.yaml": model}}))
}

#[test]
fn a_ray_job_runs_its_config_maps_script_on_its_own_cluster() {
    let report = |spec: &str| {
        let code =
            format!("kind: ConfigMap\ndata:\n  main.py: |\n    import train\n  train.py: |\n{}", indented(TRAIN));
        job(&format!("kind: RayJob\nspec:\n  rayClusterSpec: {CLUSTER}\n  {spec}\n---\n{code}"), json!({}))
    };
    assert_eq!(report("entrypoint: python /code/main.py --workers 4")["status"], "fits");
    assert_eq!(report("entrypoint: python /code/other.py")["status"], "unknown");
    assert_eq!(report("entrypoint: python main.py\n  runtimeEnvYAML: 'env_vars: {WORKERS: \"5\"}'")["status"], "fails");
    let held = report("entrypoint: python /code/main.py --workers 4\n  entrypointNumGpus: 1");
    assert_eq!(
        held["outcome"]["account"][1],
        "1 × the entrypoint (line 4) holds 1 GPU; 4 × Worker (line 21) need 1 each, and 1 of them waits."
    );
}

#[test]
fn each_workload_of_a_text_is_a_job() {
    let cron = |workers: u32| {
        let template = format!("{{entrypoint: python train.py --workers {workers}, rayClusterSpec: {CLUSTER}}}");
        format!("kind: RayCronJob\nspec:\n  jobTemplate: {template}\n")
    };
    let report = willitfit::check_all(&format!("{}---\n{}", cron(4), cron(5)), &json!({"files": {"train.py": TRAIN}}));
    let reports = crate::support::to_json(&report)["reports"].take();
    assert_eq!(json!([reports[0]["status"], reports[1]["status"]]), json!(["fits", "fails"]));
}

#[test]
fn a_ray_service_is_judged_on_its_own_cluster() {
    let status = |replicas: u32| {
        let config = format!(
            "applications:\n- import_path: app:app\n  deployments: [{{name: Model, num_replicas: {replicas}}}]"
        );
        let text = format!(
            "kind: RayService\nspec:\n  rayClusterConfig: {CLUSTER}\n  serveConfigV2: |\n{}",
            indented(&config)
        );
        job(&text, json!({"files": {"app.py": APP}}))["status"].take()
    };
    assert_eq!([status(4), status(5)], ["fits", "fails"]);
}

#[test]
fn a_config_replaces_only_the_options_that_it_gives() {
    for (application, status) in [
        ("{import_path: 'app:app'}", "fits"),
        ("{import_path: app.app, deployments: [{name: Model, num_replicas: 5}]}", "fails"),
        (
            "{import_path: app.app, deployments: [{name: Model, num_replicas: 5, ray_actor_options: {num_cpus: 1}}]}",
            "fits",
        ),
        ("{import_path: app.app, deployments: [{name: Model, max_concurrent_queries: 5}]}", "fits"),
        ("{import_path: app.app, deployments: [{name: Model, num_replica: 5}]}", "unknown"),
        ("{import_path: app.app, deployments: [{name: Other}]}", "fails"),
        ("{import_path: app.build, args: {n: 5}}", "fails"),
        ("{import_path: inner.app, runtime_env: {working_dir: src}}", "fits"),
        ("{import_path: 'ray.serve.llm:build_openai_app', args: {llm_configs: [model.yaml]}}", "fails"),
        ("{import_path: 'ray.serve.llm:build_openai_app', args: {llm_configs: [missing.yaml]}}", "unknown"),
    ] {
        let report = served(&format!("applications:\n- {application}"));
        assert_eq!(report["status"], status, "{application}\n{:#}", report["problems"]);
    }
}

#[test]
fn applications_run_together_at_the_target_capacity() {
    let two =
        "applications:\n- {import_path: app.app}\n- {name: b, route_prefix: /b, import_path: app.build, args: {n: 4}}";
    assert_eq!(served(two)["status"], "fails");
    assert_eq!(served(&format!("target_capacity: 50\n{two}"))["outcome"]["peak"]["GPU"], 3);
}

#[test]
fn without_its_code_a_config_can_fail_but_not_fit() {
    let config = |gpus: u32| {
        format!(
            "applications:\n- import_path: m:app\n  deployments: [{{name: M, ray_actor_options: {{num_gpus: {gpus}}}}}]"
        )
    };
    assert_eq!(served(&config(5))["status"], "fails");
    let open = served(&config(4));
    assert_eq!((&open["status"], &open["outcome"]["uncounted"][0]["name"]), (&json!("unknown"), &json!("m:app")));
    assert_eq!(open["outcome"]["wantedFiles"], json!(["m.py", "m/__init__.py"]));
}

#[test]
fn an_engine_is_sized_by_vllms_own_parser() {
    for parser in ["make_arg_parser()", "make_arg_parser(argparse.ArgumentParser())"] {
        let status = |size: u32| {
            let program = format!(
                "import argparse\nfrom vllm import AsyncEngineArgs, AsyncLLMEngine\n\
                 from vllm.entrypoints.openai.cli_args import make_arg_parser\n\
                 parsed = {parser}.parse_args(['--model', 'm', '--tensor-parallel-size', '{size}'])\n\
                 arguments = AsyncEngineArgs.from_cli_args(parsed)\narguments.worker_use_ray = True\n\
                 AsyncLLMEngine.from_engine_args(arguments)\n"
            );
            job(&program, json!({"nodes": nodes(&[(16, 4)])}))["status"].take()
        };
        assert_eq!([status(4), status(5)], ["fits", "fails"], "{parser}");
    }
}

#[test]
fn a_pods_env_from_may_set_any_variable() {
    let status = |arguments: &str| {
        let cluster = CLUSTER.replace("{resources", "{envFrom: [{secretRef: {name: settings}}], resources");
        let manifest = format!("kind: RayJob\nspec:\n  rayClusterSpec: {cluster}\n  entrypoint: {arguments}");
        job(&manifest, json!({"files": {"train.py": TRAIN}}))["status"].take()
    };
    assert_eq!(status("python train.py"), "unknown");
    assert_eq!(status("python train.py --workers ${N:-2}"), "unknown");
    assert_eq!(status("python train.py --workers 2"), "fits");
    assert_eq!(status("WORKERS=5 python train.py"), "fails");
}

#[test]
fn a_builder_that_takes_a_pydantic_model_is_not_judged_by_a_guess() {
    let code = format!(
        "{APP}from pydantic import BaseModel\nclass Args(BaseModel):\n    n: int = 9\n\
         def typed(args: Args):\n    return Model.options(num_replicas=args.n).bind()"
    );
    let context = json!({"nodes": nodes(&[(16, 4)]), "files": {"app.py": code}});
    assert_eq!(job("applications:\n- import_path: app:typed", context)["status"], "unknown");
}

#[test]
fn a_deployment_whose_code_is_not_given_may_have_bundles() {
    let status = |gpus: u32| {
        let deployment = format!("{{name: Model, placement_group_bundles: [{{GPU: {gpus}}}]}}");
        served(&format!("applications:\n- import_path: absent:app\n  deployments: [{deployment}]"))["status"].take()
    };
    assert_eq!([status(4), status(5)], ["unknown", "fails"]);
}

#[test]
fn rayllms_models_can_fail_but_not_fit() {
    let report = |import_path: &str, key: &str, model: &str| {
        let model =
            format!("{model}\ndeployment_config: {{autoscaling_config: {{min_replicas: 0, initial_replicas: 1}}}}");
        let config = format!("applications:\n- import_path: {import_path}\n  args: {{{key}: [./model.yaml]}}");
        job(&config, json!({"nodes": nodes(&[(16, 4)]), "files": {"model.yaml": model}}))
    };
    for (workers, status) in [(4, "unknown"), (5, "fails")] {
        let first = format!("engine_config: {{model_id: large}}\nscaling_config: {{num_workers: {workers}}}");
        let later = format!("model_loading_config: {{model_id: large}}\ntensor_parallelism: {{degree: {workers}}}");
        for report in
            [report("rayllm.backend:router_application", "models", &first), report("rayllm:app", "llm_configs", &later)]
        {
            assert_eq!(report["status"], status);
            assert_eq!(report["outcome"]["holders"][0]["shape"]["GPU"], workers);
        }
    }
}

#[test]
fn a_model_of_vllms_production_stack_is_judged_on_the_cluster_that_the_chart_gives_it() {
    let report = |stages: u32| {
        let size = "requestCPU: 4, requestMemory: 20Gi, requestGPU: 2";
        let model = format!(
            "{{name: large, replicaCount: 1, {size}, raySpec: {{enabled: true, headNode: {{{size}}}}}, \
             vllmConfig: {{tensorParallelSize: 2, pipelineParallelSize: {stages}}}}}"
        );
        job(&format!("servingEngineSpec:\n  modelSpec:\n  - {model}"), json!({}))
    };
    assert_eq!(report(2)["status"], "fits");
    assert_eq!(report(3)["outcome"]["account"][0], "never finishes: it needs 6 GPUs at once, and the cluster has 4.");
}
