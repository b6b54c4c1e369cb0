//! The names that are known to start no Ray work.

/// The modules of Python's standard library. Those that load code by name are left out.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "__future__", "abc", "argparse", "array", "ast", "asyncio", "atexit", "base64", "binascii", "bisect",
    "builtins", "bz2", "calendar", "cmath", "codecs", "collections", "concurrent", "configparser", "contextlib",
    "contextvars", "copy", "csv", "ctypes", "dataclasses", "datetime", "decimal", "difflib", "enum", "errno",
    "faulthandler", "fcntl", "fnmatch", "fractions", "functools", "gc", "getpass", "glob", "gzip", "hashlib",
    "heapq", "hmac", "html", "http", "inspect", "io", "ipaddress", "itertools", "json", "locale", "logging", "lzma",
    "math", "mimetypes", "mmap", "multiprocessing", "numbers", "operator", "optparse", "os", "pathlib", "pickle",
    "platform", "pprint", "queue", "random", "re", "resource", "secrets", "select", "shlex", "shutil", "signal",
    "socket", "sqlite3", "ssl", "stat", "statistics", "string", "struct", "subprocess", "sys", "tarfile",
    "tempfile", "textwrap", "threading", "time", "timeit", "tomllib", "traceback", "tracemalloc", "types", "typing",
    "unicodedata", "urllib", "uuid", "warnings", "wave", "weakref", "xml", "zipfile", "zlib", "zoneinfo",
];

/// Python's own functions and types, but for those that run code which is not in the text.
#[rustfmt::skip]
const BUILTINS: &[&str] = &[
    "abs", "all", "any", "ascii", "bin", "bool", "bytearray", "bytes", "callable", "chr", "classmethod", "complex",
    "delattr", "dict", "dir", "display", "divmod", "enumerate", "filter", "float", "format", "frozenset", "getattr",
    "globals", "hasattr", "hash", "hex", "id", "input", "int", "isinstance", "issubclass", "iter", "len", "list",
    "locals", "map", "max", "memoryview", "min", "next", "object", "oct", "open", "ord", "pow", "print", "property",
    "range", "repr", "reversed", "round", "set", "setattr", "slice", "sorted", "staticmethod", "str", "sum",
    "super", "tuple", "type", "vars", "zip",
];

/// Packages that are common beside Ray, and that ask it for nothing unless one of Ray's own calls sets them up to.
#[rustfmt::skip]
const PACKAGES: &[&str] = &[
    "IPython", "PIL", "absl", "accelerate", "adlfs", "aiohttp", "albumentations", "anthropic", "attr", "attrs",
    "azure", "bitsandbytes", "boto3", "botocore", "bs4", "catboost", "click", "cloudpickle", "colorama", "cupy",
    "cv2", "dask", "datasets", "deepspeed", "diffusers", "dill", "dotenv", "duckdb", "einops", "evaluate", "faiss",
    "fastapi", "filelock", "flax", "fsspec", "gcsfs", "google", "gradio", "grpc", "gym", "gymnasium", "h5py", "httpx",
    "huggingface_hub", "hydra", "hyperopt", "imageio", "jax", "jinja2", "joblib", "keras", "langchain",
    "langchain_community", "langchain_core", "langchain_text_splitters", "librosa", "lightgbm", "lightning", "loguru",
    "matplotlib", "mlflow", "multiprocess", "networkx", "nltk", "numba", "numpy", "omegaconf", "onnx", "onnxruntime",
    "openai", "optax", "optuna", "orjson", "packaging", "pandas", "peft", "plotly", "polars", "prometheus_client",
    "psutil", "psycopg2", "pyarrow", "pydantic", "pydantic_settings", "pytorch_lightning", "redis", "requests",
    "rich", "s3fs", "safetensors", "scipy", "seaborn", "sentence_transformers", "sentencepiece", "skimage", "sklearn",
    "smart_open", "snorkel", "soundfile", "spacy", "sqlalchemy", "starlette", "statsmodels", "tabulate",
    "tensorboard", "tensorboardX", "tensorflow", "termcolor", "tiktoken", "timm", "tokenizers", "toml", "torch",
    "torch_geometric", "torch_xla", "torchaudio", "torchmetrics", "torchvision", "tqdm", "transformers", "trl",
    "typer", "typing_extensions", "ultralytics", "urllib3", "uvicorn", "vllm", "wandb", "wrapt", "xarray", "xformers",
    "xgboost", "yaml",
];

/// The parts of Ray that only configure, report or look, by how their qualified names start.
#[rustfmt::skip]
const QUIET_IN_RAY: &[&str] = &[
    "ray.air.", "ray.train.", "ray.tune.", "ray.serve.", "ray.exceptions.", "ray.runtime_env.",
    "ray.runtime_context.", "ray.data.DataContext", "ray.data.context.", "ray.data.Execution", "ray.data.aggregate.",
    "ray.data.expressions.", "ray.util.metrics.", "ray.util.state.", "ray.util.collective.",
    "ray.util.placement_group_table", "ray.util.get_node_ip_address",
    "ray.util.placement_group.placement_group_table", "ray.util.list_named_actors", "ray.util.register_serializer",
    "ray.util.inspect_serializability", "ray.util.accelerators", "ray.experimental.tqdm_ray.",
    "ray._private.services.", "ray.get_gpu_ids", "ray.available_resources", "ray.timeline", "ray.cloudpickle.",
    "ray.LoggingConfig", "ray.job_config.", "ray.data.DatasetContext", "ray.data.datasource.",
    "ray.util.annotations.",
];

/// The last parts of the names that start work after all, wherever they are from.
#[rustfmt::skip]
const STARTS_WORK: &[&str] = &[
    "remote", "bind", "run", "run_many", "run_experiments", "restore", "execute", "build_openai_app",
    "build_llm_deployment", "build_pd_openai_app", "build_dp_deployment", "build_dp_openai_app", "as_deployment",
    "GradioServer", "with_resources",
];

pub fn package(qualified: &str) -> &str {
    qualified.split('.').next().unwrap_or_default()
}

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.contains(&package(name))
        || ["Error", "Exception", "Warning", "Interrupt", "Iteration"].iter().any(|end| name.ends_with(end))
}

pub fn starts_no_work(qualified: &str) -> bool {
    let last = qualified.rsplit('.').next().unwrap_or_default();
    match package(qualified) {
        "ray" => QUIET_IN_RAY.iter().any(|start| qualified.starts_with(start)) && !STARTS_WORK.contains(&last),
        package => STANDARD.contains(&package) || PACKAGES.contains(&package),
    }
}
