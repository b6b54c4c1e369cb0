//! The names that are known to start no Ray work, and to leave their arguments alone.

/// The modules of Python's standard library. Those that load code by name are left out.
#[rustfmt::skip]
const STANDARD: &[&str] = &[
    "__future__", "abc", "argparse", "array", "ast", "asyncio", "atexit", "base64", "binascii", "bisect", "builtins",
    "bz2", "cProfile", "calendar", "cgi", "cmath", "cmd", "codecs", "collections", "colorsys", "concurrent",
    "configparser", "contextlib", "contextvars", "copy", "csv", "ctypes", "curses", "dataclasses", "datetime", "dbm",
    "decimal", "difflib", "dis", "email", "enum", "errno", "faulthandler", "fcntl", "filecmp", "fileinput", "fnmatch",
    "fractions", "ftplib", "functools", "gc", "getopt", "getpass", "gettext", "glob", "graphlib", "grp", "gzip",
    "hashlib", "heapq", "hmac", "html", "http", "imaplib", "imghdr", "inspect", "io", "ipaddress", "itertools", "json",
    "keyword", "linecache", "locale", "logging", "lzma", "mailbox", "math", "mimetypes", "mmap", "multiprocessing",
    "netrc", "ntpath", "numbers", "operator", "optparse", "os", "pathlib", "pdb", "pickle", "platform", "plistlib",
    "posixpath", "pprint", "profile", "pstats", "pty", "pwd", "queue", "quopri", "random", "re", "readline", "reprlib",
    "resource", "sched", "secrets", "select", "selectors", "shelve", "shlex", "shutil", "signal", "site", "smtplib",
    "socket", "socketserver", "sqlite3", "ssl", "stat", "statistics", "string", "struct", "subprocess", "sys",
    "sysconfig", "syslog", "tarfile", "tempfile", "termios", "textwrap", "threading", "time", "timeit", "tkinter",
    "token", "tokenize", "tomllib", "traceback", "tracemalloc", "tty", "types", "typing", "unicodedata", "urllib",
    "uuid", "warnings", "wave", "weakref", "webbrowser", "wsgiref", "xml", "xmlrpc", "zipfile", "zlib", "zoneinfo",
];

/// Python's own functions and types, but for those that run code which is not in the text.
#[rustfmt::skip]
const BUILTINS: &[&str] = &[
    "abs", "aiter", "all", "anext", "any", "ascii", "bin", "bool", "breakpoint", "bytearray", "bytes", "callable",
    "chr", "classmethod", "complex", "delattr", "dict", "dir", "display", "divmod", "enumerate", "filter", "float",
    "format", "frozenset", "get_ipython", "getattr", "globals", "hasattr", "hash", "help", "hex", "id", "input", "int",
    "isinstance", "issubclass", "iter", "len", "list", "locals", "map", "max", "memoryview", "min", "next", "object",
    "oct", "open", "ord", "pow", "print", "property", "range", "repr", "reversed", "round", "set", "setattr", "slice",
    "sorted", "staticmethod", "str", "sum", "super", "tuple", "type", "vars", "zip",
];

/// Packages that are common beside Ray, and that ask it for nothing unless one of Ray's own calls sets them up to.
#[rustfmt::skip]
const PACKAGES: &[&str] = &[
    "Bio", "ConfigSpace", "GPUtil", "IPython", "PIL", "PyPDF2", "absl", "accelerate", "adlfs", "aioboto3",
    "aiobotocore", "aiofiles", "aiohttp", "aiokafka", "aiorwlock", "albumentations", "altair", "annoy", "anthropic",
    "anyio", "arrow", "async_timeout", "asyncpg", "attr", "attrs", "av", "ax", "azure", "backoff", "bayes_opt",
    "bitsandbytes", "bokeh", "boto3", "botocore", "bs4", "cachetools", "catboost", "certifi", "chardet", "chromadb",
    "click", "cloudpickle", "cohere", "colorama", "comet_ml", "confluent_kafka", "cryptography", "cudf", "cuml", "cupy",
    "cv2", "dask", "datasets", "dateutil", "decord", "deepspeed", "deltalake", "diffusers", "dill", "docx", "dotenv",
    "duckdb", "einops", "elasticsearch", "emoji", "evaluate", "faiss", "faker", "fastapi", "fastavro", "fasttext",
    "filelock", "fitz", "flask", "flax", "fsspec", "ftfy", "gcsfs", "gensim", "geopandas", "google", "gradio",
    "graphviz", "grpc", "gym", "gymnasium", "h5py", "hnswlib", "httpx", "huggingface_hub", "humanize", "hydra",
    "hyperopt", "imageio", "imblearn", "ipywidgets", "jax", "jinja2", "joblib", "jsonlines", "jsonschema", "jwt",
    "kafka", "keras", "kornia", "langchain", "langchain_anthropic", "langchain_community", "langchain_core",
    "langchain_huggingface", "langchain_openai", "langchain_text_splitters", "langdetect", "langgraph", "librosa",
    "lightgbm", "lightning", "lingua", "loguru", "lxml", "markdown", "matplotlib", "mcp", "mlflow", "monai", "motor",
    "moviepy", "msgpack", "msgspec", "multiprocess", "mysql", "nest_asyncio", "networkx", "nevergrad", "nltk", "numba",
    "numexpr", "numpy", "omegaconf", "onnx", "onnxruntime", "open_clip", "openai", "openpyxl", "opentelemetry", "optax",
    "optuna", "orbax", "orjson", "packaging", "pandas", "pdfplumber", "peft", "pgvector", "pika", "pinecone", "plotly",
    "pmdarima", "polars", "prometheus_client", "prophet", "psutil", "psycopg", "psycopg2", "pyarrow", "pyaudio",
    "pycocotools", "pydantic", "pydantic_settings", "pydub", "pygame", "pyiceberg", "pymongo", "pymysql", "pynvml",
    "pypdf", "pytesseract", "pytorch_lightning", "pytz", "qdrant_client", "rasterio", "rdkit", "redis", "regex",
    "requests", "rich", "rouge_score", "ruamel", "s3fs", "sacrebleu", "safetensors", "scipy", "seaborn",
    "sentence_transformers", "sentencepiece", "setproctitle", "shap", "shapely", "simplejson", "six", "skimage",
    "sklearn", "skopt", "slack_sdk", "smart_open", "snorkel", "snowflake", "soundfile", "spacy", "sqlalchemy",
    "sse_starlette", "starlette", "statsmodels", "streamlit", "structlog", "sympy", "tabulate", "tenacity",
    "tensorboard", "tensorboardX", "tensordict", "tensorflow", "tensorflow_datasets", "tensorflow_hub", "tensorrt",
    "termcolor", "textblob", "tifffile", "tiktoken", "timm", "tokenizers", "toml", "tomli", "torch", "torch_geometric",
    "torch_xla", "torchaudio", "torchdata", "torchmetrics", "torchtext", "torchvision", "tqdm", "transformers",
    "tritonclient", "trl", "typer", "typing_extensions", "ujson", "ultralytics", "umap", "unstructured", "urllib3",
    "uvicorn", "uvloop", "vllm", "wandb", "weaviate", "webdataset", "websockets", "werkzeug", "whisper", "wikipedia",
    "wordcloud", "wrapt", "xarray", "xformers", "xgboost", "xxhash", "yaml", "yfinance", "zarr", "zmq", "zstandard",
];

/// Those of the packages that copy or only read the lists, dicts and objects which they are given, unless a function
/// is there to change them.
#[rustfmt::skip]
const READERS: &[&str] = &[
    "IPython", "PIL", "aiohttp", "boto3", "click", "cloudpickle", "cv2", "fastapi", "httpx", "loguru", "matplotlib",
    "numpy", "omegaconf", "orjson", "pandas", "polars", "pyarrow", "pydantic", "requests", "rich", "scipy", "seaborn",
    "sklearn", "starlette", "tabulate", "toml", "torch", "torchvision", "tqdm", "typer", "ujson", "yaml",
];

/// The parts of Ray that only configure, report or look, by how their qualified names start.
#[rustfmt::skip]
const QUIET_IN_RAY: &[&str] = &[
    "ray.LoggingConfig", "ray._private.services.", "ray.air.", "ray.available_resources", "ray.cloudpickle.",
    "ray.data.DataContext", "ray.data.DatasetContext", "ray.data.Execution", "ray.data.aggregate.", "ray.data.block.",
    "ray.data.context.", "ray.data.datasource.", "ray.data.expressions.", "ray.data.extensions.",
    "ray.data.set_progress_bars", "ray.exceptions.", "ray.experimental.get_object_locations",
    "ray.experimental.internal_kv.", "ray.experimental.state.", "ray.experimental.tqdm_ray.", "ray.get_gpu_ids",
    "ray.internal.free", "ray.job_config.", "ray.logger.", "ray.runtime_context.", "ray.runtime_env.", "ray.serve.",
    "ray.show_in_dashboard", "ray.timeline", "ray.train.", "ray.tune.", "ray.util.accelerators",
    "ray.util.annotations.", "ray.util.check_serialize.", "ray.util.collective.", "ray.util.deregister_serializer",
    "ray.util.get_node_ip_address", "ray.util.inspect_serializability", "ray.util.joblib.register_ray",
    "ray.util.list_named_actors", "ray.util.log_once", "ray.util.metrics.", "ray.util.multiprocessing.",
    "ray.util.pdb.", "ray.util.placement_group.placement_group_table", "ray.util.placement_group_table",
    "ray.util.queue.Empty", "ray.util.queue.Full", "ray.util.register_serializer", "ray.util.state.", "ray.util.timer.",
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

/// A call into a package that is not known at all leaves the job uncounted as it is.
pub fn may_change_arguments(qualified: &str) -> bool {
    PACKAGES.contains(&package(qualified)) && !READERS.contains(&package(qualified))
}

pub fn starts_no_work(qualified: &str) -> bool {
    let last = qualified.rsplit('.').next().unwrap_or_default();
    match package(qualified) {
        "ray" => QUIET_IN_RAY.iter().any(|start| qualified.starts_with(start)) && !STARTS_WORK.contains(&last),
        "importlib" => {
            qualified.starts_with("importlib.metadata.")
                || qualified.starts_with("importlib.resources.")
                || last == "find_spec"
        }
        "unittest" => qualified.starts_with("unittest.mock."),
        package => STANDARD.contains(&package) || PACKAGES.contains(&package),
    }
}
