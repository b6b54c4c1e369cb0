//! The rules that only a text can break, since the records have no place for the mistake.

use crate::report::{Example, Rule};

pub const KEYWORD: Rule = Rule {
    id: "ray/keyword",
    summary: "A Python call or a config has a key that it does not take.",
    explanation: "Ray refuses a keyword that it does not know, one that is only for tasks on an actor or the reverse, and \
        one that only the decorator takes in .options(). Serve's config files drop an unknown key instead, but an LLMConfig refuses it.",
    upstream: "Ray 2.61, _common/ray_option_utils.py, util/placement_group.py and serve/schema.py",
    bad: Example::of("call-options", "train.options(num_gpu=1)"),
    good: Example::of("call-options", "train.options(num_gpus=1)"),
};

pub const TWO_STRATEGIES: Rule = Rule {
    id: "ray/group-given-twice",
    summary: "A call has both placement_group and scheduling_strategy.",
    explanation: "placement_group is the older way to say what scheduling_strategy says, and Ray takes only one of them.",
    upstream: "Ray 2.61, _common/ray_option_utils.py",
    bad: Example::of("call-options", r#"train.options(placement_group=pg, scheduling_strategy="SPREAD")"#),
    good: Example::of("call-options", r#"train.options(scheduling_strategy="SPREAD")"#),
};

pub const COUNT: Rule = Rule {
    id: "ray/config-count",
    summary: "A number of workers, replicas or devices is not a whole number in range.",
    explanation: "Train, Serve and the cluster's operators refuse the config before they ask Ray for anything.",
    upstream: "Ray 2.61, train/v2/api/config.py and serve/schema.py",
    bad: Example::of("placement-group", "ScalingConfig(num_workers=2.5)"),
    good: Example::of("placement-group", "ScalingConfig(num_workers=2)"),
};

pub const TRAIN: Rule = Rule {
    id: "ray/scaling-config",
    summary: "The settings of a ScalingConfig contradict each other.",
    explanation: "use_gpu and use_tpu must agree with resources_per_worker, a list of selectors has one for each of the \
        most workers, and today's Train takes no trainer_resources.",
    upstream: "Ray 2.61, train/v2/api/config.py and air/config.py",
    bad: Example::of("placement-group", r#"ScalingConfig(num_workers=2, resources_per_worker={"GPU": 1})"#),
    good: Example::of(
        "placement-group",
        r#"ScalingConfig(num_workers=2, use_gpu=True, resources_per_worker={"GPU": 1})"#,
    ),
};

pub const SERVE: Rule = Rule {
    id: "ray/serve-options",
    summary: "The options of a Serve deployment cannot go together.",
    explanation: "Some options need placement_group_bundles and some exclude it, a fixed number of replicas excludes \
        autoscaling, whose bounds must be in order, and replicas come in whole gangs. Applications need their own names \
        and routes. Serve refuses the deployment.",
    upstream: "Ray 2.61, serve/schema.py and serve/_private/config.py",
    bad: Example::of("placement-group", "{placement_group_bundles: [{CPU: 1}], max_replicas_per_node: 1}"),
    good: Example::of("placement-group", "{placement_group_bundles: [{CPU: 1}], placement_group_strategy: SPREAD}"),
};

pub const KUBERAY: Rule = Rule {
    id: "ray/kuberay",
    summary: "A KubeRay cluster does not start, or does not grow, as it is written.",
    explanation: "The operator refuses a group that gives resources in two places, labels in rayStartParams, or a minimum \
        above its maximum. `ray start` takes only whole numbers, and the autoscaler needs every group's CPUs. It \
        launches no pod for a MIG slice or a neuron core that only the container's limits give.",
    upstream: "KubeRay, utils/validation.go; Ray 2.61, kuberay/autoscaling_config.py",
    bad: Example::of("placement-group", "[{'CPU': 1}]")
        .given(r#"{"nodes": "headGroupSpec: {rayStartParams: {num-cpus: '1.5'}}"}"#),
    good: Example::of("placement-group", "[{'CPU': 1}]")
        .given(r#"{"nodes": "headGroupSpec: {rayStartParams: {num-cpus: '2'}}"}"#),
};

pub const NOT_MODELLED: Rule = Rule {
    id: "ray/setting-not-modelled",
    summary: "A setting that bears on placement is left out of the verdict.",
    explanation: "Fallback strategies, node affinity, TPU slices, a cap on replicas for each node and a launcher's cap on \
        all its workers can each change where a request goes, or whether it does.",
    upstream: "",
    bad: Example::of("call-options", r#"train.options(fallback_strategy=[{"label_selector": {}}])"#),
    good: Example::of("call-options", "train.options(num_cpus=1)"),
};

pub const NO_REQUEST: Rule = Rule {
    id: "ray/no-request",
    summary: "The text asks Ray for nothing.",
    explanation: "It describes only nodes, an application whose resources are set in its code, or replicas or workers \
        that hold no resource, so there is nothing to judge.",
    upstream: "",
    bad: Example::of("placement-group", "applications:\n- import_path: app:main"),
    good: Example::of("placement-group", "applications:\n- deployments:\n  - ray_actor_options: {num_gpus: 1}"),
};

pub const RULES: &[Rule] = &[KEYWORD, TWO_STRATEGIES, COUNT, TRAIN, SERVE, KUBERAY, NOT_MODELLED, NO_REQUEST];
