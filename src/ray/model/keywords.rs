//! What Python calls the parts of the records.

/// Names in a record, each with its keyword in Python.
#[derive(Clone, Copy)]
pub struct Keywords(pub &'static [(&'static str, &'static str)]);

impl Keywords {
    pub fn keyword_of(self, name: &str) -> Option<&'static str> {
        self.0.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
    }

    pub fn name_of(self, keyword: &str) -> Option<&'static str> {
        self.0.iter().find(|pair| pair.1 == keyword).map(|pair| pair.0)
    }

    pub fn keywords(self) -> impl Iterator<Item = &'static str> + Clone {
        self.0.iter().map(|pair| pair.1)
    }
}

/// The resources that a call gives under keywords of their own.
pub const RESOURCES: Keywords = Keywords(&[
    ("CPU", "num_cpus"),
    ("GPU", "num_gpus"),
    ("memory", "memory"),
    ("object_store_memory", "object_store_memory"),
]);

/// The parameters of `placement_group`, in order.
pub const GROUP: Keywords = Keywords(&[
    ("bundles", "bundles"),
    ("strategy", "strategy"),
    ("name", "name"),
    ("lifetime", "lifetime"),
    ("softTargetNodeId", "_soft_target_node_id"),
    ("bundleLabelSelector", "bundle_label_selector"),
    ("topologyStrategy", "topology_strategy"),
]);

/// The fields of a call that are each one option.
pub const CALL: Keywords = Keywords(&[
    ("name", "name"),
    ("labelSelector", "label_selector"),
    ("acceleratorType", "accelerator_type"),
    ("lifetime", "lifetime"),
    ("getIfExists", "get_if_exists"),
    ("maxCalls", "max_calls"),
    ("maxRetries", "max_retries"),
    ("numReturns", "num_returns"),
    ("maxRestarts", "max_restarts"),
    ("maxTaskRetries", "max_task_retries"),
    ("maxPendingCalls", "max_pending_calls"),
    ("maxConcurrency", "max_concurrency"),
    ("concurrencyGroupName", "concurrency_group"),
]);

/// The fields of a call that only an actor has.
pub const OF_ACTORS: &[&str] =
    &["getIfExists", "lifetime", "maxRestarts", "maxTaskRetries", "maxPendingCalls", "maxConcurrency"];

/// The fields of a call that only a task has.
pub const OF_TASKS: &[&str] = &["maxCalls", "maxRetries", "numReturns"];

/// The fields of a call that say where it runs, unless its group does.
pub const SCHEDULING: Keywords =
    Keywords(&[("schedulingStrategy", "scheduling_strategy"), ("bundleIndex", "placement_group_bundle_index")]);

/// The fields of a group, as options of a Serve deployment.
pub const DEPLOYMENT: Keywords = Keywords(&[
    ("bundles", "placement_group_bundles"),
    ("strategy", "placement_group_strategy"),
    ("bundleLabelSelector", "placement_group_bundle_label_selector"),
]);

/// The devices that a `ScalingConfig` switches on with a flag.
pub const TRAIN_FLAGS: Keywords = Keywords(&[("GPU", "use_gpu"), ("TPU", "use_tpu")]);
