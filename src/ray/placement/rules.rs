//! The rules that need nodes.

use crate::report::{Example, Rule};

const SCHEDULER: &str = "Ray 2.61, bundle_scheduling_policy.cc";

const fn on(nodes: &'static str, input: &'static str) -> Example {
    Example::of("placement-group", input).given(nodes)
}

const TWO_SMALL: &str = r#"{"nodes": [{"resources": {"CPU": 4}, "count": 2}]}"#;
const TWO_WITH_GPUS: &str = r#"{"nodes": [{"resources": {"CPU": 4, "GPU": 2}, "count": 2}]}"#;
const UNEVEN: &str = r#"{"nodes": [{"resources": {"CPU": 8, "GPU": 1}}, {"resources": {"CPU": 2, "GPU": 1}}]}"#;
const ZONED: &str = r#"{"api": "python", "nodes": [{"resources": {"CPU": 4}, "labels": {"zone": "a"}}, {"resources": {"CPU": 4}, "labels": {"zone": "b"}}]}"#;
const ONE_CPU: &str = r#"{"bundles": [{"CPU": 1}], "strategy": "PACK"}"#;
const TWO_PACKED: &str = r#"{"bundles": [{"CPU": 3}, {"CPU": 3}], "strategy": "PACK"}"#;

pub const NO_NODE_FITS: Rule = Rule {
    id: "ray/no-node-fits",
    summary: "A bundle or a call is larger than every node.",
    explanation: "A bundle, a task and an actor each live on one node, whatever the strategy and however much the \
        cluster has in all. Ray accepts the request and leaves it pending.",
    upstream: SCHEDULER,
    bad: on(TWO_SMALL, r#"{"bundles": [{"CPU": 8}], "strategy": "SPREAD"}"#),
    good: on(TWO_SMALL, r#"{"bundles": [{"CPU": 4}, {"CPU": 4}], "strategy": "SPREAD"}"#),
};

pub const RESOURCE_ABSENT: Rule = Rule {
    id: "ray/resource-absent",
    summary: "No node has a resource that is asked for.",
    explanation: "Any name is a valid custom resource, so Ray waits for a node that declares it.",
    upstream: SCHEDULER,
    bad: on(TWO_SMALL, r#"{"bundles": [{"GPU": 1}], "strategy": "PACK"}"#),
    good: on(TWO_WITH_GPUS, r#"{"bundles": [{"GPU": 1}], "strategy": "PACK"}"#),
};

pub const LABELS_UNMATCHED: Rule = Rule {
    id: "ray/labels-unmatched",
    summary: "No node has the labels that a selector or a topology asks for.",
    explanation: "Ray waits for a node with such labels to join.",
    upstream: "Ray 2.61, scorer.cc and topology_bundle_scheduling_policy.cc",
    bad: on(ZONED, r#"{"bundles": [{"CPU": 1}], "bundleLabelSelector": [{"zone": "c"}]}"#),
    good: on(ZONED, r#"{"bundles": [{"CPU": 1}], "bundleLabelSelector": [{"zone": "b"}]}"#),
};

pub const STRICT_UNMET: Rule = Rule {
    id: "ray/strict-unmet",
    summary: "A strict strategy or a topology asks for an arrangement that the nodes cannot give.",
    explanation: "STRICT_PACK needs one node for the whole group, STRICT_SPREAD a node for each bundle, and a \
        topology label one set of nodes that share its value.",
    upstream: SCHEDULER,
    bad: on(TWO_SMALL, r#"{"bundles": [{"CPU": 3}, {"CPU": 3}], "strategy": "STRICT_PACK"}"#),
    good: on(TWO_SMALL, TWO_PACKED),
};

pub const CLUSTER_TOO_SMALL: Rule = Rule {
    id: "ray/cluster-too-small",
    summary: "Each bundle fits some node, but not all of them at once.",
    explanation: "A group is placed whole or not at all. Ray retries for ever, and reports it as it does a busy cluster.",
    upstream: SCHEDULER,
    bad: on(TWO_SMALL, r#"{"bundles": [{"CPU": 2.5}, {"CPU": 2.5}, {"CPU": 2.5}], "strategy": "PACK"}"#),
    good: on(TWO_SMALL, TWO_PACKED),
};

pub const PLACEMENT_MISSED: Rule = Rule {
    id: "ray/placement-missed",
    summary: "Ray's way of placing bundles fails, although the nodes may have room.",
    explanation: "Ray takes the largest bundle first, gives it the roomiest node and never goes back. It counts GPUs \
        as one total, and learns only afterwards whether the fractions fit on single devices. Each retry does the same.",
    upstream: SCHEDULER,
    bad: on(TWO_WITH_GPUS, r#"{"bundles": [{"GPU": 0.6}, {"GPU": 0.6}, {"GPU": 0.6}], "strategy": "PACK"}"#),
    good: on(TWO_WITH_GPUS, r#"{"bundles": [{"GPU": 0.6}, {"GPU": 0.6}, {"GPU": 0.6}], "strategy": "SPREAD"}"#),
};

pub const PLACEMENT_TIES: Rule = Rule {
    id: "ray/placement-ties",
    summary: "Whether the group is placed depends on how Ray breaks a tie, or on a retry.",
    explanation: "Among nodes with the same score Ray takes whichever it meets first. A retry usually meets them in \
        another order, but it need not, and a group that is already placed is never moved. A node whose devices are \
        too full for its first bundle looks smaller for three seconds, so a retry may pass it over.",
    upstream: SCHEDULER,
    bad: on(UNEVEN, r#"{"bundles": [{"GPU": 1}, {"CPU": 8}], "strategy": "STRICT_SPREAD"}"#),
    good: on(UNEVEN, r#"{"bundles": [{"GPU": 1}, {"CPU": 8}], "strategy": "SPREAD"}"#),
};

pub const CLUSTER_BUSY: Rule = Rule {
    id: "ray/cluster-busy",
    summary: "The request waits for resources that are in use.",
    explanation: "It fits the nodes when they are empty, so it starts once enough of the present work has ended.",
    upstream: SCHEDULER,
    bad: on(r#"{"nodes": [{"resources": {"CPU": 4}, "used": {"CPU": 4}}]}"#, ONE_CPU),
    good: on(r#"{"nodes": [{"resources": {"CPU": 4}, "used": {"CPU": 3}}]}"#, ONE_CPU),
};

pub const PLACEMENT_UNDECIDED: Rule = Rule {
    id: "ray/placement-undecided",
    summary: "What is known of the nodes cannot decide whether the request fits.",
    explanation: "Totals say nothing of single nodes, and a manifest leaves out what a node detects when it starts. \
        Either can prove a request too large, but not that it fits. A simulation may also run out of steps.",
    upstream: "",
    bad: on(r#"{"nodes": [{"resources": {"CPU": 8}, "known": "totals"}]}"#, TWO_PACKED),
    good: on(TWO_SMALL, TWO_PACKED),
};

pub const AUTOSCALER_STALLS: Rule = Rule {
    id: "ray/autoscaler-stalls",
    summary: "The autoscaler may see room where Ray's scheduler finds none, and add no node.",
    explanation: "It counts a node's GPUs as one total, and packs bundles in its own way. If they fit by its count, it \
        leaves the cluster as it is, although the group stays pending.",
    upstream: "Ray 2.61, autoscaler/v2/scheduler.py",
    bad: on(GROWING, r#"{"bundles": [{"GPU": 0.6}, {"GPU": 0.6}, {"GPU": 0.6}], "strategy": "SPREAD"}"#),
    good: on(GROWING, r#"{"bundles": [{"GPU": 1}, {"GPU": 1}, {"GPU": 1}], "strategy": "SPREAD"}"#),
};
const GROWING: &str = r#"{"nodes": [{"resources": {"GPU": 2}, "minCount": 1, "count": 2}]}"#;

pub const GPUS_STRANDED: Rule = Rule {
    id: "ray/gpus-stranded",
    summary: "Bundles that need no GPU fill a GPU node, so that no further copy can use its GPUs.",
    explanation: "Ray does not keep the CPUs of a GPU node for bundles that need a GPU. This is a common reason why \
        a Tune run starts fewer trials than it has GPUs.",
    upstream: SCHEDULER,
    bad: on(GPU_AND_CPU_NODES, r#"{"bundles": [{"CPU": 1, "GPU": 1}, {"CPU": 3}], "strategy": "PACK"}"#),
    good: on(GPU_AND_CPU_NODES, r#"{"bundles": [{"CPU": 1, "GPU": 1}, {"CPU": 3}], "strategy": "STRICT_SPREAD"}"#),
};
const GPU_AND_CPU_NODES: &str = r#"{"nodes": [{"resources": {"CPU": 4, "GPU": 2}}, {"resources": {"CPU": 6}}]}"#;

pub const RULES: &[Rule] = &[
    NO_NODE_FITS,
    RESOURCE_ABSENT,
    LABELS_UNMATCHED,
    STRICT_UNMET,
    CLUSTER_TOO_SMALL,
    PLACEMENT_MISSED,
    PLACEMENT_TIES,
    CLUSTER_BUSY,
    PLACEMENT_UNDECIDED,
    AUTOSCALER_STALLS,
    GPUS_STRANDED,
];
