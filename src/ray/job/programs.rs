//! What a command is to a job, whether a shell script or a Python program starts it.

/// Programs that start no Ray work.
#[rustfmt::skip]
const QUIET: &[&str] = &[
    "apt", "apt-get", "awk", "aws", "basename", "bc", "cat", "chmod", "chown", "clear", "cmp", "command", "conda", "cp",
    "cut", "date", "df", "diff", "dirname", "du", "echo", "egrep", "expr", "find", "free", "getent", "git", "grep",
    "gsutil", "gunzip", "gzip", "hash", "head", "hf", "hostname", "huggingface-cli", "id", "ifconfig", "ip", "jq", "kill",
    "ln", "ls", "mamba", "mkdir", "mktemp", "module", "mv", "nproc", "nvidia-smi", "pgrep", "pip", "pip3", "pkill",
    "poetry", "printenv", "printf", "ps", "pwd", "readlink", "realpath", "rm", "rmdir", "rsync", "scontrol", "sed", "seq",
    "sleep", "sort", "tail", "tar", "tee", "touch", "tr", "type", "uname", "uniq", "unzip", "uv", "wandb", "wc", "wget",
    "which", "whoami", "curl",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Program {
    Python,
    /// A Python file that is run by its own name.
    PythonFile,
    Shell,
    ShellFile,
    Submit,
    Serve,
    ServeShutdown,
    Vllm,
    /// It runs the command after its options, which start at this word.
    Runner(usize),
    Quiet,
    Other,
}

impl Program {
    /// Takes the name of its file, and its first two arguments.
    pub fn of(words: [&str; 3]) -> Self {
        let is_version = |version: &str| version.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
        match words {
            [name, ..] if name.strip_prefix("python").is_some_and(is_version) => Self::Python,
            ["ray", "job", "submit"] => Self::Submit,
            ["ray", "exec" | "submit" | "symmetric-run", _] => Self::Other,
            ["serve", "run" | "deploy", _] => Self::Serve,
            ["serve", "shutdown", _] => Self::ServeShutdown,
            ["vllm", "serve", _] => Self::Vllm,
            ["uv" | "poetry" | "conda" | "mamba", "run", _] => Self::Runner(2),
            ["srun", ..] => Self::Runner(1),
            ["bash" | "sh", ..] => Self::Shell,
            ["ray" | "serve", ..] => Self::Quiet,
            [name, ..] if name.ends_with(".py") => Self::PythonFile,
            [name, ..] if name.ends_with(".sh") => Self::ShellFile,
            [name, ..] if QUIET.contains(&name) => Self::Quiet,
            _ => Self::Other,
        }
    }
}
