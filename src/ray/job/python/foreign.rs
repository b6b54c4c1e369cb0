//! Code that is neither the job's nor modelled. It is uncounted, unless it is known to start no Ray work.

use super::calls::ActorHandle;
use super::data::Dataset;
use super::library::Ray;
use super::refs::ObjectRef;
use crate::ray::job::plan::Cause;
use crate::syntax::python::{Call, Content, Evaluated, Interpreter, Object, Place, Unknown};
use std::rc::Rc;

/// The modules of Python's standard library. Those that load code by name are left out.
const STANDARD: &[&str] = &[
    "__future__",
    "abc",
    "argparse",
    "array",
    "ast",
    "asyncio",
    "atexit",
    "base64",
    "binascii",
    "bisect",
    "builtins",
    "bz2",
    "calendar",
    "cmath",
    "codecs",
    "collections",
    "concurrent",
    "configparser",
    "contextlib",
    "contextvars",
    "copy",
    "csv",
    "ctypes",
    "dataclasses",
    "datetime",
    "decimal",
    "difflib",
    "enum",
    "errno",
    "faulthandler",
    "fcntl",
    "fnmatch",
    "fractions",
    "functools",
    "gc",
    "getpass",
    "glob",
    "gzip",
    "hashlib",
    "heapq",
    "hmac",
    "html",
    "http",
    "inspect",
    "io",
    "ipaddress",
    "itertools",
    "json",
    "locale",
    "logging",
    "lzma",
    "math",
    "mimetypes",
    "mmap",
    "multiprocessing",
    "numbers",
    "operator",
    "optparse",
    "os",
    "pathlib",
    "pickle",
    "platform",
    "pprint",
    "queue",
    "random",
    "re",
    "resource",
    "secrets",
    "select",
    "shlex",
    "shutil",
    "signal",
    "socket",
    "sqlite3",
    "ssl",
    "stat",
    "statistics",
    "string",
    "struct",
    "subprocess",
    "sys",
    "tarfile",
    "tempfile",
    "textwrap",
    "threading",
    "time",
    "timeit",
    "tomllib",
    "traceback",
    "tracemalloc",
    "types",
    "typing",
    "unicodedata",
    "urllib",
    "uuid",
    "warnings",
    "wave",
    "weakref",
    "xml",
    "zipfile",
    "zlib",
    "zoneinfo",
];

/// Python's own functions and types, but for those that run code which is not in the text.
const BUILTINS: &[&str] = &[
    "abs",
    "all",
    "any",
    "ascii",
    "bin",
    "bool",
    "bytearray",
    "bytes",
    "callable",
    "chr",
    "classmethod",
    "complex",
    "delattr",
    "dict",
    "dir",
    "display",
    "divmod",
    "enumerate",
    "filter",
    "float",
    "format",
    "frozenset",
    "getattr",
    "globals",
    "hasattr",
    "hash",
    "hex",
    "id",
    "input",
    "int",
    "isinstance",
    "issubclass",
    "iter",
    "len",
    "list",
    "locals",
    "map",
    "max",
    "memoryview",
    "min",
    "next",
    "object",
    "oct",
    "open",
    "ord",
    "pow",
    "print",
    "property",
    "range",
    "repr",
    "reversed",
    "round",
    "set",
    "setattr",
    "slice",
    "sorted",
    "staticmethod",
    "str",
    "sum",
    "super",
    "tuple",
    "type",
    "vars",
    "zip",
];

/// Packages that are common beside Ray, and that ask it for nothing unless one of Ray's own calls sets them up to.
const PACKAGES: &[&str] = &[
    "IPython",
    "PIL",
    "accelerate",
    "aiohttp",
    "albumentations",
    "anthropic",
    "attr",
    "attrs",
    "boto3",
    "botocore",
    "catboost",
    "click",
    "cloudpickle",
    "cupy",
    "cv2",
    "dask",
    "datasets",
    "deepspeed",
    "diffusers",
    "dill",
    "dotenv",
    "duckdb",
    "einops",
    "evaluate",
    "faiss",
    "fastapi",
    "filelock",
    "flax",
    "fsspec",
    "gcsfs",
    "grpc",
    "gym",
    "gymnasium",
    "h5py",
    "httpx",
    "huggingface_hub",
    "hydra",
    "hyperopt",
    "imageio",
    "jax",
    "jinja2",
    "joblib",
    "keras",
    "librosa",
    "lightgbm",
    "lightning",
    "loguru",
    "matplotlib",
    "mlflow",
    "networkx",
    "nltk",
    "numba",
    "numpy",
    "omegaconf",
    "onnx",
    "onnxruntime",
    "openai",
    "optax",
    "optuna",
    "orjson",
    "pandas",
    "peft",
    "plotly",
    "polars",
    "prometheus_client",
    "psutil",
    "psycopg2",
    "pyarrow",
    "pydantic",
    "pydantic_settings",
    "pytorch_lightning",
    "redis",
    "requests",
    "rich",
    "s3fs",
    "safetensors",
    "scipy",
    "seaborn",
    "sentence_transformers",
    "skimage",
    "sklearn",
    "smart_open",
    "soundfile",
    "spacy",
    "sqlalchemy",
    "starlette",
    "statsmodels",
    "tabulate",
    "tensorboard",
    "tensorboardX",
    "tensorflow",
    "tiktoken",
    "timm",
    "tokenizers",
    "toml",
    "torch",
    "torchaudio",
    "torchmetrics",
    "torchvision",
    "tqdm",
    "transformers",
    "trl",
    "typer",
    "typing_extensions",
    "ultralytics",
    "urllib3",
    "vllm",
    "wandb",
    "xarray",
    "xgboost",
    "yaml",
];

/// The parts of Ray that only configure, report or look, by how their qualified names start.
const QUIET_IN_RAY: &[&str] = &[
    "ray.air.",
    "ray.train.",
    "ray.tune.",
    "ray.serve.",
    "ray.exceptions.",
    "ray.runtime_env.",
    "ray.runtime_context.",
    "ray.data.DataContext",
    "ray.data.context.",
    "ray.data.Execution",
    "ray.data.aggregate.",
    "ray.data.expressions.",
    "ray.util.metrics.",
    "ray.util.state.",
    "ray.util.collective.",
    "ray.util.placement_group_table",
    "ray.util.get_node_ip_address",
    "ray.util.placement_group.placement_group_table",
    "ray.util.list_named_actors",
    "ray.util.register_serializer",
    "ray.util.inspect_serializability",
    "ray.util.accelerators",
    "ray.experimental.tqdm_ray.",
    "ray._private.services.",
    "ray.get_gpu_ids",
    "ray.available_resources",
    "ray.timeline",
    "ray.cloudpickle.",
    "ray.LoggingConfig",
    "ray.job_config.",
];

/// The last parts of the names that start work after all, wherever they are from.
const STARTS_WORK: &[&str] = &[
    "remote",
    "bind",
    "run",
    "run_many",
    "run_experiments",
    "restore",
    "execute",
    "build_openai_app",
    "build_llm_deployment",
    "build_pd_openai_app",
    "build_dp_deployment",
    "build_dp_openai_app",
    "as_deployment",
    "GradioServer",
    "with_resources",
];

const HTTP_CLIENTS: &[&str] = &["requests", "httpx", "aiohttp", "urllib", "urllib3", "http", "openai", "grpc"];
const ROUTES: &[&str] = &["get", "post", "put", "patch", "delete", "route", "api_route", "websocket"];

/// How many of the objects among a call's arguments are looked at.
const MOST_LOOKED_AT: usize = 4096;

/// A random choice among more actors than this is not followed.
const MOST_CHOICES: usize = 64;

/// A decorator that leaves its function as it is.
struct Identity;

/// A function that does nothing, and whose result is unknown.
struct Inert;

/// What a list, a tuple, a set or a dict holds, or what an unknown value may be.
pub fn contents(object: &Object) -> Vec<Object> {
    let values = || Some(object.entries()?.into_iter().map(|(_, value)| value).collect());
    values().or_else(|| object.items()).unwrap_or_else(|| object.alternatives().to_vec())
}

fn package(qualified: &str) -> &str {
    qualified.split('.').next().unwrap_or_default()
}

fn starts_no_work(qualified: &str) -> bool {
    let last = qualified.rsplit('.').next().unwrap_or_default();
    match package(qualified) {
        "ray" => QUIET_IN_RAY.iter().any(|start| qualified.starts_with(start)) && !STARTS_WORK.contains(&last),
        package => STANDARD.contains(&package) || PACKAGES.contains(&package),
    }
}

impl Ray<'_> {
    /// A call with no arguments, to stand for one that a library makes.
    pub fn call_at(&self, place: Place) -> Call {
        Call::new(Object::none(place), vec![], place)
    }

    /// The result of a decorator that changes nothing of note, whether it is given its function at once or later.
    pub fn identity(&self, call: &Call) -> Object {
        call.positional
            .first()
            .filter(|first| first.definition().is_some())
            .cloned()
            .unwrap_or_else(|| Object::model(Identity, call.place))
    }

    pub fn inert(&self, place: Place) -> Object {
        Object::model(Inert, place)
    }

    pub fn call_stand_in(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let same = call.callee.modelled::<Identity>().and(call.positional.first().cloned());
        same.or_else(|| call.callee.modelled::<Inert>().map(|_| py.unknown(call.place))).map(Ok)
    }

    /// The few functions of other packages whose results matter to a job.
    pub fn foreign_function(&self, py: &mut Interpreter, qualified: &str, call: &Call) -> Option<Evaluated> {
        match qualified {
            "torch.cuda.is_available" if self.has_no_gpus() => Some(Ok(Object::bool(false, call.place))),
            "torch.cuda.device_count" if self.has_no_gpus() => Some(Ok(Object::int(0, call.place))),
            "tqdm.tqdm" | "tqdm.auto.tqdm" | "tqdm.notebook.tqdm" | "rich.progress.track" => {
                call.positional.first().cloned().map(Ok)
            }
            "random.choice" => {
                let among = call.positional.first().filter(|among| among.unknown().is_none())?.items()?;
                let alternatives =
                    Some(among).filter(|among| among.len() <= MOST_CHOICES && among.iter().any(is_rays))?;
                let choice = py.unknown(call.place).unknown()?.derived();
                Some(Ok(Object::from_unknown(Unknown { alternatives, ..choice }, call.place)))
            }
            // These call a main function with the command line, which is only followed where that is empty.
            "fire.Fire" | "absl.app.run" if self.given.args.is_empty() => {
                let main = call.positional.first().filter(|main| main.definition().is_some_and(|it| !it.is_class))?;
                Some(py.call(main, vec![], vec![], call.place))
            }
            _ if qualified.ends_with(".options") => self.options_of_unknown(py, call),
            _ => None,
        }
    }

    pub fn hand_over(&self, py: &mut Interpreter, call: &Call) {
        let place = call.place;
        let (name, is_quiet) = self.callee_name(call);
        if call.is_decorator && is_quiet {
            let origin = call.callee.unknown().and_then(|unknown| unknown.origin.clone());
            let code = place.span.of(self.program.text(place.file));
            let is_route = ROUTES.iter().any(|route| {
                code.contains(&format!(".{route}(")) || origin.as_ref().is_some_and(|it| it.ends_with(route))
            });
            let method = call.positional.first().and_then(Object::definition).filter(|_| is_route);
            return self.serve.borrow_mut().routes.extend(method.map(|method| method.name));
        }
        if !is_quiet {
            self.plan().leave_uncounted(Cause::Code(name.clone()), &self.location(place));
        }
        if HTTP_CLIENTS.contains(&package(&name)) {
            self.take_requests(py, place);
        }
        let given: Vec<Object> = call.arguments().cloned().collect();
        let within = given.iter().flat_map(contents).take(MOST_LOOKED_AT);
        for argument in given.iter().cloned().chain(within) {
            self.hand_over_argument(py, &argument, &name, is_quiet, place);
        }
    }

    /// What to call a callee that is not modelled, and whether it is known to start no Ray work.
    fn callee_name(&self, call: &Call) -> (Rc<str>, bool) {
        if let Some(name) = call.name() {
            let is_exception =
                ["Error", "Exception", "Warning", "Interrupt", "Iteration"].iter().any(|end| name.ends_with(end));
            let is_builtin = !call.callee.is_imported() && (BUILTINS.contains(&package(name)) || is_exception);
            return (name.into(), is_builtin || starts_no_work(name));
        }
        let written = call.callee.unknown().map_or("This call".into(), |unknown| unknown.written.clone());
        let Some((receiver, path)) = call.method() else {
            // Whatever gave the callee was judged when it was called.
            return (
                written,
                call.callee
                    .unknown()
                    .is_some_and(|unknown| unknown.origin.is_some() || !call.positional.iter().any(is_rays)),
            );
        };
        let last = path.rsplit('.').next().unwrap_or_default();
        if let Some(base) = receiver.external_bases().into_iter().find(|base| {
            base.contains('.') && (!starts_no_work(base) || base.ends_with("Trainer") && package(base) == "ray")
        }) {
            return (format!("{base}.{path}").into(), false);
        }
        let origin = receiver.unknown().and_then(|unknown| unknown.origin.clone());
        let may_be_rays = is_rays(receiver) || receiver.alternatives().iter().any(is_rays);
        let is_look = matches!(last, "hex" | "binary" | "is_empty" | "task_id" | "cancel" | "has_free" | "set_options");
        let is_quiet = !matches!(last, "remote")
            && (!may_be_rays || is_look)
            && (last != "bind"
                || origin.as_deref().is_some_and(|it| package(it) == "socket" || package(it) == "loguru"));
        (origin.filter(|_| is_quiet).unwrap_or(written), is_quiet)
    }

    fn hand_over_argument(
        &self,
        py: &mut Interpreter,
        argument: &Object,
        callee: &Rc<str>,
        is_quiet: bool,
        place: Place,
    ) {
        let (cause, location) = (Cause::Code(callee.clone()), self.location(place));
        let only_shows = is_quiet
            && matches!(package(callee), "logging" | "loguru" | "pprint" | "rich" | "print" | "repr" | "IPython");
        if only_shows {
        } else if let Some(handle) = argument.modelled::<ActorHandle>() {
            self.give_away(handle, cause, place);
        } else if let Some(reference) = argument.modelled::<ObjectRef>() {
            self.plan().perhaps(cause, &location, |plan| plan.wait_for_all(reference.awaited_work(), &location));
        } else if argument.modelled::<Dataset>().is_some() {
            self.plan().begin_doubt(cause, location);
            self.execute_dataset(py, argument, place);
            self.plan().end_doubt();
        } else if argument.definition().is_some_and(|definition| !definition.is_class) {
            self.try_callback(py, argument, callee, place);
        }
    }

    /// Evaluates a function that `caller` may call any number of times. If it starts Ray work, that is uncounted.
    pub fn try_callback(&self, py: &mut Interpreter, function: &Object, caller: &Rc<str>, place: Place) {
        let (cause, first) = (Cause::Code(caller.clone()), self.plan().work.len());
        let unknown = py.unknown(place);
        _ = py.perhaps(&unknown, place, |py| py.call(function, vec![], vec![], place).map(drop));
        let mut plan = self.plan();
        if plan.work[first..].iter().any(|work| work.holder().is_some()) {
            plan.leave_uncounted(cause, &self.location(place));
        }
    }
}

/// Whether it is one of the objects that stand for Ray's own.
fn is_rays(object: &Object) -> bool {
    matches!(object.content(), Content::Modelled(_))
}
