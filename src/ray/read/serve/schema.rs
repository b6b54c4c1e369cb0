//! The keys that Serve takes, and the options that it does not take together.

use crate::ray::read::draft::{Draft, as_count, written};
use crate::ray::read::keys::{REFUSED_BY_CALL, Stray, meant, strays};
use crate::ray::read::rules::SERVE;
use crate::report::wording::Named;
use crate::report::{Effect, Problem};
use crate::syntax::tree::{Item, Shape};

pub const CONFIG: &[&str] = &[
    "applications",
    "target_capacity",
    "proxy_location",
    "http_options",
    "grpc_options",
    "controller_options",
    "logging_config",
    "tracing_config",
    "config_id",
];

pub const APPLICATION: &[&str] = &[
    "deployments",
    "args",
    "import_path",
    "name",
    "route_prefix",
    "runtime_env",
    "host",
    "port",
    "autoscaling_policy",
    "logging_config",
    "external_scaler_enabled",
];

/// The options of a deployment that bear on placement.
const PLACEMENT: &[&str] = &[
    "num_replicas",
    "autoscaling_config",
    "ray_actor_options",
    "placement_group_bundles",
    "placement_group_strategy",
    "placement_group_bundle_label_selector",
    "max_replicas_per_node",
    "gang_scheduling_config",
    "deployment_actors",
];

const OTHER: &[&str] = &[
    "name",
    "user_config",
    "max_ongoing_requests",
    "max_queued_requests",
    "backpressure_config",
    "graceful_shutdown_wait_loop_s",
    "graceful_shutdown_timeout_s",
    "health_check_period_s",
    "health_check_timeout_s",
    "logging_config",
    "request_router_config",
    "rolling_update_percentage",
    "max_surge_percent",
];

const OTHER_IN_PYTHON: &[&str] =
    &["max_constructor_retry_count", "_func_or_class", "func_or_class", "_init_args", "_init_kwargs", "_internal"];

pub const ACTOR_OPTIONS: &[&str] = &[
    "num_cpus",
    "num_gpus",
    "memory",
    "resources",
    "accelerator_type",
    "runtime_env",
    "label_selector",
    "fallback_strategy",
];

const REPLICA_BOUNDS: &[&str] = &["min_replicas", "max_replicas", "initial_replicas"];
const GANG: &[&str] = &["gang_size", "gang_placement_strategy"];
const MOST_REPLICAS_PER_NODE: u64 = 100;

const EXCLUSIVE: &[(&str, &str)] = &[
    ("max_replicas_per_node", "placement_group_bundles"),
    ("max_replicas_per_node", "gang_scheduling_config"),
    ("placement_group_strategy", "gang_scheduling_config"),
];

/// Where a deployment's options are written.
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    /// Serve drops the keys that it does not know, and takes what is left out from the code.
    InConfig,
    /// In a call, or in a dict that is passed to one, which refuses the keys that it does not know.
    InPython,
}

/// Checks the options of one config entry, decorator or `.options`, before they are laid over others.
pub fn check_layer(options: &Item, place: Written, draft: &mut Draft) {
    let in_python = if place == Written::InPython { OTHER_IN_PYTHON } else { &[] };
    let known = [PLACEMENT, OTHER, in_python].concat();
    for entry in strays(options, &known) {
        let meant = meant(entry, options, known.iter().copied());
        let belongs_in = match entry.key() {
            key if ACTOR_OPTIONS.contains(&key) => Some("ray_actor_options"),
            key if REPLICA_BOUNDS.contains(&key) => Some("autoscaling_config"),
            _ => None,
        };
        let stray = match place {
            Written::InPython if options.is_map() => Stray::RefusedBy("A deployment"),
            Written::InPython => REFUSED_BY_CALL,
            Written::InConfig if entry.key() == "runtime_env" => Stray::Dropped,
            Written::InConfig if belongs_in.is_some() || meant.is_some_and(|key| PLACEMENT.contains(&key)) => {
                Stray::Uncounted
            }
            Written::InConfig => Stray::Dropped,
        };
        match belongs_in {
            Some(holder) => draft.report_misplaced(entry, holder, stray),
            None => draft.report_stray(entry, options, meant, stray),
        }
    }
    check_slips(options.get("autoscaling_config"), REPLICA_BOUNDS, Stray::Uncounted, draft);
    check_slips(options.get("gang_scheduling_config"), GANG, Stray::Uncounted, draft);

    if let Some(replicas) = written(options, "num_replicas").filter(|replicas| replicas.as_str() != Some("auto"))
        && options.has_any(&["autoscaling_config"])
    {
        draft.report(replicas, exclusive("num_replicas", "autoscaling_config"));
    }
    if let Some(cap) = written(options, "max_replicas_per_node")
        && !as_count(cap).is_some_and(|cap| (1..=MOST_REPLICAS_PER_NODE).contains(&cap))
    {
        let message = format!("max_replicas_per_node must be a whole number from 1 to {MOST_REPLICAS_PER_NODE}.");
        draft.report(cap, SERVE.problem(Effect::Rejects, message, "Write such a number, or remove it."));
    }
}

/// Reports the keys of a map that look like slips for one of `wanted`. It may have any others.
pub fn check_slips(map: Option<&Item>, wanted: &[&'static str], stray: Stray, draft: &mut Draft) {
    let Some(map) = map.filter(|map| map.shape() != Some(Shape::List)) else { return };
    for entry in strays(map, wanted) {
        if let Some(meant) = meant(entry, map, wanted.iter().copied()) {
            draft.report_stray(entry, map, Some(meant), stray);
        }
    }
}

/// Checks the options that a deployment ends up with.
pub fn check_together(options: &Item, draft: &mut Draft) {
    for &(one, other) in EXCLUSIVE {
        if let Some(option) = written(options, one).filter(|_| options.has_any(&[other])) {
            draft.report(option, exclusive(one, other));
        }
    }
}

pub fn exclusive(one: &str, other: &str) -> Problem {
    let message = format!("Serve does not take {one} together with {other}.");
    SERVE.problem(Effect::Rejects, message, "Remove one of the two.")
}

/// The problem with an entry that has to be given as `instead`.
pub fn not_here(entry: &Item, instead: &str) -> Problem {
    let message = format!("Serve does not take {} here.", Named(entry.key()));
    SERVE.problem(Effect::Rejects, message, format!("Set {instead} instead."))
}
