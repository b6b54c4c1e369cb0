//! Tells what a command is, and hands it to the part that follows it.

use super::launcher::{Launcher, Passage, Process};
use crate::ray::job::plan::{Cause, Location};
use crate::ray::job::programs::Program;
use crate::syntax::python::InputKind;
use crate::syntax::shell::{Command, Word};

/// A script that starts a job has one of these.
pub const SIGNS: &[&str] = &["python", "ray job", "serve ", "uv run"];

/// A script that runs one of these is YARN's, and its Python is not taken for Ray's.
const OF_HADOOP: &[&str] = &["spark-submit", "spark-shell", "pyspark", "hadoop", "yarn", "mapred", "hdfs"];

/// The options of `uv run`, `conda run` and `srun` that take a value.
#[rustfmt::skip]
const RUNNER_OPTIONS: &[&str] = &[
    "--extra", "--with", "--with-requirements", "--group", "--env-file", "--project", "--package", "--python", "--index",
    "--name", "--prefix", "--nodes", "--ntasks", "--nodelist", "-p", "-n", "-N", "-w", "-c",
];

fn program_of(command: &Command) -> Program {
    let word = |position: usize| command.words.get(position).map_or("", Word::prefix);
    Program::of([command.program().unwrap_or_default(), word(1), word(2)])
}

pub fn may_start_job(commands: &[Command]) -> bool {
    let is_of_hadoop = commands.iter().any(|command| command.program().is_some_and(|name| OF_HADOOP.contains(&name)));
    commands.iter().any(|command| match program_of(command) {
        Program::Submit | Program::Serve | Program::Vllm => true,
        // In Python or YAML, `python = 3` is no command.
        Program::Python => !is_of_hadoop && command.words.get(1).is_some_and(|first| first.prefix() != "="),
        Program::Runner(_) => !is_of_hadoop,
        _ => false,
    })
}

/// For a text that the shell would refuse: whether it was meant as a script that starts a job.
pub fn starts_like_job(text: &str) -> bool {
    const STARTS: [&str; 7] =
        ["ray job submit", "serve run", "serve deploy", "vllm serve", "python -m", "python3 -m", "uv run"];
    let is_launch = |line: &str| STARTS.iter().any(|start| line.trim_start().starts_with(start));
    let first = text.lines().next().unwrap_or_default();
    is_launch(first) || first.starts_with("#!") && first.contains("sh") && text.lines().any(is_launch)
}

impl Process {
    pub fn is_quiet(&self) -> bool {
        program_of(&self.command) == Program::Quiet
    }

    /// Whether it is `ray start` with this option.
    pub fn starts_node(&self, option: &str) -> bool {
        let mut arguments = self.arguments().iter().map(Word::prefix);
        self.command.program() == Some("ray")
            && arguments.next() == Some("start")
            && arguments.any(|word| word.starts_with(option))
    }

    /// Whether the script goes on while it runs.
    pub fn goes_on_alone(&self) -> bool {
        let is_submitted = program_of(&self.command) == Program::Submit;
        self.command.background || is_submitted && self.arguments().iter().any(|word| word.text() == Some("--no-wait"))
    }

    /// Whether it runs until it is stopped.
    pub fn serves(&self) -> bool {
        self.command.words.iter().any(|word| word.file_name() == Some("vllm") || word.prefix().starts_with("vllm."))
    }
}

impl Launcher<'_> {
    /// Adds all that a process asks for.
    pub fn start(&mut self, process: &Process) {
        if process.is_quiet() || !self.may_start(&process.location()) {
            return;
        }
        // A word that may be any options, or none, may change all that the others say.
        let words = &process.command.words;
        let is_open =
            |&at: &usize| words[at].may_be_several() && words[at].prefix().is_empty() && words[at].suffix().is_empty();
        let follows_option =
            |&at: &usize| words[at - 1].prefix().starts_with('-') && !words[at - 1].prefix().contains('=');
        let open: Vec<usize> = (1..words.len()).filter(|at| is_open(at) && !follows_option(at)).collect();
        let Some(first) = open.first().map(|&at| &words[at]) else { return self.dispatch(process) };
        let (name, location) = (first.unknown().unwrap_or_default(), process.passage.location(first.span));
        let mut rest = process.clone();
        rest.command.words =
            (0..words.len()).filter(|at| open.binary_search(at).is_err()).map(|at| words[at].clone()).collect();
        self.leave_missing(name, InputKind::Variable, &location);
        self.plan.begin_doubt(Cause::Value(name.into()), location);
        self.dispatch(&rest);
        self.plan.end_doubt();
    }

    fn dispatch(&mut self, process: &Process) {
        let words = &process.command.words;
        match program_of(&process.command) {
            Program::Python => self.run_python(&words[1..], process),
            Program::PythonFile => self.run_python(words, process),
            Program::Shell => self.run_shell(&words[1..], process),
            Program::ShellFile => self.run_shell(words, process),
            Program::Submit => self.submit(&words[3..], process),
            Program::Serve => self.run_serve(&words[2..], process),
            Program::ServeShutdown => self.plan.end_all_applications(),
            Program::Vllm => self.run_vllm(&words[2..], process),
            Program::Runner(options) => self.run_through(&words[options..], process),
            Program::Quiet => {}
            Program::Other => self.leave_code(&words[0].to_string(), &process.location()),
        }
    }

    fn run_through(&mut self, mut words: &[Word], runner: &Process) {
        let is_one_task = |word: &Word| matches!(word.text(), Some("--ntasks=1" | "-n1"));
        let is_repeated = runner.command.program() == Some("srun") && !words.iter().any(is_one_task);
        while let Some(option) = words.first().map(Word::prefix).filter(|option| option.starts_with('-')) {
            if option == "-m" {
                return self.run_python(words, runner);
            }
            words = words.get(1 + usize::from(RUNNER_OPTIONS.contains(&option))..).unwrap_or_default();
        }
        let Some(process) = runner.starting(words).filter(|process| !process.is_quiet()) else { return };
        if is_repeated {
            self.leave_unmodelled("srun may start this more than once, and it is counted once.", &runner.location());
        }
        self.start(&process);
    }

    fn run_shell(&mut self, words: &[Word], process: &Process) {
        let options = words.iter().take_while(|word| word.prefix().starts_with('-')).count();
        let has_code =
            words[..options].iter().any(|option| option.prefix().ends_with('c') && !option.prefix().starts_with("--"));
        let Some((script, args)) = words[options..].split_first() else {
            return self.leave_code("A shell that reads its commands", &process.location());
        };
        let location = process.passage.location(script.span);
        if has_code {
            let code = script.to_string();
            let passage = Passage::of(&code, location, self.files.given);
            return self.run_script(&code, &passage, args.get(1..).unwrap_or_default(), process);
        }
        let path = self.find_file(process.directory.join_word(script).candidates()).unwrap_or_default();
        match (self.files.mounted(&path), self.files.text(&path)) {
            (Some(span), _) => {
                let passage = Passage::Verbatim(Location { span, ..Location::default() });
                self.run_script(span.of(self.files.given.text.body()), &passage, args, process);
            }
            (None, Some(text)) => self.run_script(text.body(), &Passage::file(&path), args, process),
            (None, None) => self.leave_code(&script.to_string(), &location),
        }
    }
}
