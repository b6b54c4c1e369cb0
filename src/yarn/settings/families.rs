//! The keys that several rules name, and which part of Hadoop or Spark a key belongs to.

/// The start of every key of the Capacity Scheduler.
pub(crate) const SCHEDULER_PREFIX: &str = "yarn.scheduler.capacity.";
pub(crate) const ROOT_QUEUES: &str = "yarn.scheduler.capacity.root.queues";
/// The queue of a fresh installation, and of an application that names none.
pub(crate) const DEFAULT_QUEUE: &str = "default";
pub(crate) const MAXIMUM_MEMORY: &str = "yarn.scheduler.maximum-allocation-mb";
pub(crate) const MAXIMUM_VCORES: &str = "yarn.scheduler.maximum-allocation-vcores";
pub(crate) const RESERVATIONS_ENABLED: &str = "yarn.resourcemanager.reservation-system.enable";
pub(super) const SCHEDULER_CLASS: &str = "yarn.resourcemanager.scheduler.class";
pub(crate) const NODE_MEMORY: &str = "yarn.nodemanager.resource.memory-mb";
pub(crate) const NODE_VCORES: &str = "yarn.nodemanager.resource.cpu-vcores";

fn starts_with_any(key: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| key.starts_with(prefix))
}

/// What the keys that go in one file have in common.
pub(crate) fn family(key: &str) -> &str {
    if key.starts_with(SCHEDULER_PREFIX) { SCHEDULER_PREFIX } else { key.split('.').next().unwrap_or_default() }
}

/// Whether a verdict on the cluster can rest on its value.
pub(super) fn matters(key: &str) -> bool {
    let prefixes = [
        "yarn.scheduler.",
        "yarn.resource-types",
        "yarn.node-labels.enabled",
        "yarn.cluster.max-application-priority",
        "yarn.resourcemanager.reservation-system.",
        "yarn.resourcemanager.placement-constraints.handler",
    ];
    starts_with_any(key, &prefixes) || [SCHEDULER_CLASS, NODE_MEMORY, NODE_VCORES].contains(&key)
}

/// Whether it sets up the ResourceManager or its nodes, apart from the scheduler.
pub(crate) fn is_daemon_key(key: &str) -> bool {
    starts_with_any(key, &["yarn.resourcemanager.", "yarn.nodemanager."])
}

/// Whether it sets up the cluster, rather than a job.
pub(crate) fn is_cluster_key(key: &str) -> bool {
    is_daemon_key(key) || starts_with_any(key, &["yarn.scheduler.", "yarn.resource-types"])
}

/// Whether it belongs to YARN, or to Spark or MapReduce, which run on it.
pub(crate) fn is_yarn_key(key: &str) -> bool {
    starts_with_any(key, &["yarn.", "spark.", "mapreduce.", "mapred."])
}

/// Whether it belongs in any of the files that are kept beside YARN's.
pub(crate) fn is_hadoop_key(key: &str) -> bool {
    is_yarn_key(key) || starts_with_any(key, &["hadoop.", "fs.", "dfs.", "io.", "ipc.", "ha.", "net."])
}
