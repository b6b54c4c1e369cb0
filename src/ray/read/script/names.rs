//! Tells which of Ray's functions a call is of. Without imports, as in a snippet, that goes by looks.

use crate::ray::read::calls::Callee;
use crate::ray::read::calls::options::{is_only_for_actors, is_option};
use crate::syntax::python::{Call, FileId, Program};

pub const OF_REQUESTS: [&str; 7] =
    ["placement_group", "PlacementGroupFactory", "ScalingConfig", "LLMConfig", "deployment", "remote", "options"];
/// The classes whose arguments a request looks into.
pub const OF_PARTS: [&str; 6] = [
    "PlacementGroupSchedulingStrategy",
    "NodeAffinitySchedulingStrategy",
    "NodeLabelSchedulingStrategy",
    "AutoscalingConfig",
    "GangSchedulingConfig",
    "NodeState",
];

const SERVE_PLACEMENT: [&str; 4] =
    ["ray_actor_options", "placement_group_bundles", "placement_group_strategy", "gang_scheduling_config"];
/// Other options of a deployment or of its handle, which no task or actor takes.
const SERVE_OTHER: [&str; 10] = [
    "num_replicas",
    "autoscaling_config",
    "user_config",
    "max_ongoing_requests",
    "max_replicas_per_node",
    "route_prefix",
    "stream",
    "method_name",
    "multiplexed_model_id",
    "_init_args",
];
/// What `.options` of an actor's method takes. None of it asks for a resource.
const METHOD_OPTIONS: [&str; 10] = [
    "name",
    "num_returns",
    "max_task_retries",
    "retry_exceptions",
    "concurrency_group",
    "enable_task_events",
    "tensor_transport",
    "_labels",
    "_generator_backpressure_num_objects",
    "_num_objects_per_yield",
];

/// A call, with the text that it is written in.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub call: &'a Call,
    pub program: &'a Program,
}

impl<'a> Written<'a> {
    /// The dotted name of its function, if that may be Ray's, as what comes before the last dot and what comes after.
    pub fn ray_name(self) -> Option<(&'a str, &'a str)> {
        let name = match (self.call.name(), self.call.method()) {
            (Some(name), _) if !self.call.callee.is_imported() || name.starts_with("ray.") => name,
            (None, Some((receiver, _))) if receiver.is_unknown() => self.program.written(self.call.callee.place()),
            _ => return None,
        };
        Some(name.rsplit_once('.').unwrap_or(("", name)))
    }

    /// The request that it makes by its name alone.
    pub fn callee(self) -> Option<Callee> {
        let (module, function) = self.ray_name()?;
        let is_in = |names: &[&str]| module.rsplit('.').next().is_some_and(|last| names.contains(&last));
        Some(match function {
            "placement_group" if is_in(&["", "util", "placement_group"]) => Callee::Group,
            "PlacementGroupFactory" => Callee::Factory,
            // Train has a record of its state under the same name.
            "ScalingConfig" if !module.ends_with("schema") => Callee::Train,
            "LLMConfig" if self.has_any(&["model_loading_config", "engine_kwargs"]) => Callee::Llm,
            "deployment" if is_in(&["serve"]) || module == "ray.serve.api" || self.has_any(&SERVE_PLACEMENT) => {
                Callee::Deployment
            }
            "remote" if matches!(module, "" | "ray") => Callee::Remote,
            _ => return None,
        })
    }

    pub fn is_options(self) -> bool {
        self.call.name().or(self.call.method().map(|(_, path)| path)).is_some_and(|name| name.ends_with(".options"))
            || self.call.method().is_some_and(|(_, path)| path == "options")
    }

    /// What `.options` of something unknown is. Many libraries have a method of this name, so it takes a sign of Ray.
    pub fn unknown_options(self) -> Option<(Callee, Option<bool>)> {
        if self.has_any(&SERVE_PLACEMENT) {
            return Some((Callee::Deployment, None));
        }
        if !self.call.positional.is_empty() || self.has_any(&SERVE_OTHER) {
            return None;
        }
        let receiver = self.program.written(self.call.callee.place()).trim_end_matches("options").trim_end();
        let receiver = receiver.trim_end_matches('.').trim_end();
        if last_name(receiver) != receiver
            && self.keywords().all(|keyword| METHOD_OPTIONS.contains(&keyword))
            && self.call.spread.is_none()
        {
            return (self.is_alone() && self.has_any(&["concurrency_group"])).then_some((Callee::Method, Some(true)));
        }
        let is_submitted = self
            .program
            .after(self.call.place)
            .trim_start()
            .strip_prefix('.')
            .is_some_and(|next| next.starts_with("remote"));
        (self.is_alone() || is_submitted || self.keywords().any(is_option))
            .then(|| (Callee::Options, self.seems_actor(receiver)))
    }

    /// Without its definition, a class is told by its name, or in a longer script by the options that it is given.
    pub fn seems_actor(self, subject: &str) -> Option<bool> {
        let is_capitalised =
            last_name(subject).trim_start_matches('_').starts_with(|first: char| first.is_ascii_uppercase());
        (is_capitalised || (!self.is_alone() && self.keywords().any(is_only_for_actors))).then_some(true)
    }

    fn is_alone(self) -> bool {
        self.call.place.file == FileId::MAIN && self.program.is_one_statement()
    }

    fn keywords(self) -> impl Iterator<Item = &'a str> {
        self.call.keywords.iter().map(|(keyword, _)| &**keyword)
    }

    fn has_any(self, wanted: &[&str]) -> bool {
        self.keywords().any(|keyword| wanted.contains(&keyword))
    }
}

/// The name that some code ends with.
fn last_name(code: &str) -> &str {
    code.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}
