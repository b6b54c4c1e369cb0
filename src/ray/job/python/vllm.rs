//! The ways in which a program starts vLLM's engine.

use super::Ray;
use super::arguments::{Basis, Settings, given, option};
use crate::ray::job::libraries::vllm::{Backend, Engine};
use crate::ray::job::plan::{Cause, Role};
use crate::ray::model::quantity::is_device;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};

/// The arguments of an engine that say what it asks Ray for, each with any short flag, and the type of its value.
const OPTIONS: &[(&str, Option<&str>, &str)] = &[
    ("tensor_parallel_size", Some("-tp"), "int"),
    ("pipeline_parallel_size", Some("-pp"), "int"),
    ("prefill_context_parallel_size", Some("-pcp"), "int"),
    ("data_parallel_size", Some("-dp"), "int"),
    ("distributed_executor_backend", None, "str"),
    ("data_parallel_backend", Some("-dpb"), "str"),
    ("worker_use_ray", None, "bool"),
];

/// Declares those on the parser that a call is given, or on a new one. A given parser is then left to the evaluator,
/// which takes it to have further options that it does not know.
fn engine_parser(py: &mut Interpreter, call: &Call) -> Evaluated<Option<Object>> {
    let (place, own) = (call.place, given(call, 0, "parser"));
    let parser = match own {
        Some(parser) => parser.clone(),
        None => {
            let class = py.import("vllm.utils.FlexibleArgumentParser")?;
            py.call(&class, vec![], vec![], place)?
        }
    };
    let add = py.attribute(&parser, "add_argument", place)?;
    for &(keyword, short, kind) in OPTIONS {
        let long = [format!("--{}", keyword.replace('_', "-")), format!("--{keyword}")];
        let flags = long.iter().map(String::as_str).chain(short).map(|flag| Object::string(flag, place)).collect();
        let keywords = match kind {
            "bool" => vec![("action".into(), Object::string("store_true", place))],
            "int" => vec![("type".into(), py.import(kind)?), ("default".into(), Object::int(1, place))],
            _ => vec![],
        };
        py.call(&add, flags, keywords, place)?;
    }
    Ok(own.is_none().then_some(parser))
}

impl Ray<'_> {
    pub fn vllm_function(&self, py: &mut Interpreter, qualified: &str, call: &Call) -> Option<Evaluated> {
        let name = qualified.strip_prefix("vllm.")?.rsplit('.').next()?;
        match name {
            "EngineArgs" | "AsyncEngineArgs" => return Some(Ok(Settings::object("EngineArgs", call))),
            "make_arg_parser" | "add_cli_args" => return engine_parser(py, call).transpose(),
            "from_cli_args" => return Some(self.parsed_engine_arguments(py, given(call, 0, "args")?, call.place)),
            "LLM" => self.start_engine(py, call, call),
            "from_engine_args"
            | "from_vllm_config"
            | "build_async_engine_client"
            | "build_async_engine_client_from_engine_args"
            | "run_server" => {
                match given(call, 0, "engine_args").and_then(|arguments| Settings::of(arguments, "EngineArgs")) {
                    Some(arguments) => self.start_engine(py, &arguments, call),
                    None => self.plan().leave_uncounted(Cause::Code(qualified.into()), &self.location(call.place)),
                }
            }
            _ => return None,
        }
        Some(Ok(py.unknown(call.place)))
    }

    fn parsed_engine_arguments(&self, py: &mut Interpreter, namespace: &Object, place: Place) -> Evaluated {
        let mut call = self.call_at(place);
        for &(keyword, ..) in OPTIONS {
            // A parser of the program's own may lack it, and vLLM then takes its default.
            call.keywords.extend(py.attribute(namespace, keyword, place).ok().map(|value| (keyword.into(), value)));
        }
        Ok(Settings::object("EngineArgs", &call))
    }

    fn start_engine(&self, py: &mut Interpreter, arguments: &Call, call: &Call) {
        let mut basis = Basis { unknown: arguments.spread.as_ref().and_then(Object::unknown), ..Basis::default() };
        let mut size = |keyword| self.count(option(arguments, keyword), &mut basis).unwrap_or(1);
        let workers =
            ["tensor_parallel_size", "pipeline_parallel_size", "prefill_context_parallel_size"].map(&mut size);
        let ranks = size("data_parallel_size");
        let (backend, ranks_backend) =
            (option(arguments, "distributed_executor_backend"), option(arguments, "data_parallel_backend"));
        // Earlier versions have a flag for it.
        let flag = option(arguments, "worker_use_ray");
        let choice =
            [backend, ranks_backend, flag, arguments.spread.as_ref()].into_iter().flatten().find_map(Object::unknown);
        let backend = match backend.map(Object::as_str) {
            _ if flag.and_then(Object::truth) == Some(true) => Backend::Ray,
            Some(Some("ray")) => Backend::Ray,
            Some(_) => Backend::Other,
            None => Backend::Unset,
        };
        let group = self.current_group().map(|capture| capture.group);
        let ranks_on_ray = (ranks_backend.and_then(Object::as_str) == Some("ray")).then_some(ranks);
        if let Some(unknown) = choice.or(basis.unknown.filter(|_| backend != Backend::Other || ranks_on_ray.is_some()))
        {
            self.leave_unknown(&unknown);
        }
        let share = py.variable("VLLM_RAY_PER_WORKER_GPUS");
        let engine = Engine {
            origin: self.origin(py, "vLLM's engine", call.place, &basis.inputs),
            workers: workers.into_iter().fold(1, usize::saturating_mul),
            backend,
            ranks_on_ray,
            gpus_per_worker: share
                .and_then(|share| share.as_str()?.parse().ok())
                .filter(|share| (0.0..=1.0).contains(share))
                .unwrap_or(1.0),
        };
        if !engine.uses_ray(group) && self.own_devices().map_or(engine.workers > 1, |devices| devices < engine.workers)
        {
            let sentence = "vLLM needs devices that its process was not given. Older versions ask Ray for them, and newer ones stop.";
            self.leave_unmodelled(sentence, call.place);
        }
        engine.start(group, &mut self.plan());
    }

    /// How many devices the current task or actor has a share of. `None` for any other process.
    fn own_devices(&self) -> Option<usize> {
        let plan = self.plan();
        let work = if let Role::Method(actor) = plan.work[plan.current()].role { actor } else { plan.current() };
        let total = plan.needs(work)?.total();
        Some(total.iter().filter(|(name, _)| is_device(name)).map(|(_, share)| share.ceil() as usize).sum())
    }
}
