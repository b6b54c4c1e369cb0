//! The processes that a program starts, which are uncounted if they may connect to Ray.

use crate::ray::job::programs::Program;
use crate::syntax::python::{Call, Object};

const STARTS_PROCESS: &[&str] =
    &["subprocess.", "os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn", "asyncio.create_subprocess"];
/// Besides Python and the shell, what starts a job with some arguments.
const LAUNCHERS: &[&str] = &[
    "ray",
    "serve",
    "vllm",
    "torchrun",
    "accelerate",
    "deepspeed",
    "uv",
    "make",
    "sbatch",
    "jupyter",
    "papermill",
    "pytest",
];
/// The line magics that run no code of the job's.
const QUIET_MAGICS: &[&str] =
    &["pip", "conda", "matplotlib", "load_ext", "autoreload", "config", "cd", "pwd", "ls", "cp", "tensorboard"];

pub fn starts_process(qualified: &str) -> bool {
    STARTS_PROCESS.iter().any(|start| qualified.starts_with(start))
}

/// Whether a call that starts a process starts one that leaves Ray alone.
pub fn is_quiet_process(call: &Call) -> bool {
    let command = match call.positional.as_slice() {
        [] => call.keyword("args").or(call.keyword("cmd")).or(call.keyword("command")).into_iter().cloned().collect(),
        given => given.to_vec(),
    };
    (call.spread.is_none() || !command.is_empty()) && !command.iter().any(may_launch_ray)
}

/// For a method of what `get_ipython()` gives, which stands for `!` and `%` in a notebook that is saved as a script.
pub fn is_quiet_in_ipython(method: &str, call: &Call) -> bool {
    match method {
        "system" | "getoutput" => is_quiet_process(call),
        "run_line_magic" | "magic" => {
            let magic = call.positional.first().and_then(|line| line.as_str()?.split_whitespace().next());
            magic.is_some_and(|magic| QUIET_MAGICS.contains(&magic))
        }
        _ => !method.starts_with("run_") && !matches!(method, "ex" | "ev"),
    }
}

/// Takes a command line, or a list of its words.
fn may_launch_ray(command: &Object) -> bool {
    if !command.alternatives().is_empty() {
        return command.alternatives().iter().any(|one| one.is_unknown() || may_launch_ray(one));
    }
    let words = command.items().unwrap_or_else(|| vec![command.clone()]);
    let is_open = |at: usize| words.get(at).map_or(command.unknown().is_some(), Object::is_unknown);
    let line = words.iter().filter_map(Object::as_str).collect::<Vec<_>>().join(" ");
    let has_subcommands = words.first().and_then(Object::as_str).is_some_and(|first| LAUNCHERS.contains(&first));
    is_open(0)
        || has_subcommands && (is_open(1) || is_open(2))
        || line.split(['&', '|', ';', '\n', '(', '`']).any(launches)
}

fn launches(command: &str) -> bool {
    let names: Vec<&str> =
        command.split_whitespace().filter_map(|word| word.trim_matches(['"', '\'']).rsplit('/').next()).collect();
    let is_launcher = |name: &&str| {
        LAUNCHERS.contains(name) || !matches!(Program::of([name, "", ""]), Program::Quiet | Program::Other)
    };
    match Program::of([0, 1, 2].map(|at| names.get(at).copied().unwrap_or_default())) {
        Program::Quiet | Program::ServeShutdown => false,
        Program::Python => !matches!(names[1..], ["-V" | "--version"] | ["-m", "pip", ..]),
        Program::Other => names.iter().any(is_launcher),
        _ => true,
    }
}
