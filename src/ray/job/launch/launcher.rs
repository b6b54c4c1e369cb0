//! What the commands of one job share: the plan, the variables that they rest on, and the order of their processes.

use super::files::{Files, Path};
use crate::ray::job::context::Given;
use crate::ray::job::plan::{Cause, Crash, Input, Location, Plan, Role, WorkId};
use crate::ray::job::source::Assumptions;
use crate::report::{Effect, Value};
use crate::syntax::python::InputKind;
use crate::syntax::python::as_word;
use crate::syntax::shell::{self, Command, Script, Word};
use crate::tape::Span;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The most programs, scripts and applications that one job is followed into.
const MOST_STARTED: usize = 48;

/// Where the text of a script is written.
#[derive(Clone)]
pub enum Passage {
    /// Letter for letter, from the start of this location on.
    Verbatim(Location),
    /// With escapes, folded lines or variables, so that no part of it can be pointed at.
    Rewritten(Location),
}

impl Passage {
    pub fn input() -> Self {
        Self::file("")
    }

    pub fn file(path: &str) -> Self {
        Self::Verbatim(Location { file: path.into(), span: Span::default() })
    }

    /// For a text that is the value of what is written at a location.
    pub fn of(text: &str, location: Location, given: &Given) -> Self {
        match location.span.of(given.text_of(&location).body()).find(text) {
            Some(offset) => {
                Self::Verbatim(Location { span: Span::at(location.span.range().start + offset), ..location })
            }
            None => Self::Rewritten(location),
        }
    }

    pub fn location(&self, span: Span) -> Location {
        match self {
            Self::Verbatim(Location { file, span: own }) => {
                Location { file: file.clone(), span: Span { start: own.start + span.start, end: own.start + span.end } }
            }
            Self::Rewritten(location) => location.clone(),
        }
    }
}

/// A command, and where it is written and runs.
#[derive(Clone)]
pub struct Process {
    pub command: Command,
    pub passage: Passage,
    pub directory: Path,
}

impl Process {
    /// The process that a cluster starts by itself. Its words are of no account.
    pub fn bare(env: BTreeMap<String, Word>, span: Span) -> Self {
        let words = vec![Word::known("ray", span)];
        let command = Command { words, env, directory: None, stdin: None, condition: None, background: false, span };
        Self { command, passage: Passage::input(), directory: Path::default() }
    }

    pub fn location(&self) -> Location {
        self.passage.location(self.command.span)
    }

    pub fn arguments(&self) -> &[Word] {
        self.command.words.get(1..).unwrap_or_default()
    }

    /// The process of a command that this one starts.
    pub fn starting(&self, words: &[Word]) -> Option<Self> {
        Some(Self { command: self.command.starting(words)?, ..self.clone() })
    }
}

pub struct Launcher<'a> {
    pub plan: Plan,
    pub files: &'a Files<'a>,
    pub assumptions: Assumptions<'a>,
    /// The context's, and then the one that is being tried.
    pub values: Vec<(String, Value)>,
    /// The variables that a user can change, by name.
    variables: FxHashMap<String, Input>,
    /// The applications that `serve` commands have deployed, and that the next one replaces.
    pub serving: Vec<String>,
    /// Whether the script runs on the head, if it starts a node of its own.
    pub is_on_head: Option<bool>,
    /// The environment of the head, which is that of the script if the script starts it.
    pub head_env: BTreeMap<String, Word>,
    started: usize,
}

impl<'a> Launcher<'a> {
    pub fn new(files: &'a Files<'a>, assumptions: Assumptions<'a>) -> Self {
        let values = files.given.values.iter().chain(assumptions.changed).cloned().collect();
        Self {
            plan: Plan::new(),
            files,
            assumptions,
            values,
            variables: FxHashMap::default(),
            serving: vec![],
            is_on_head: None,
            head_env: files.given.env.iter().map(|(name, value)| (name.clone(), Word::given(name, value))).collect(),
            started: 0,
        }
    }

    /// What the context's `values` have under a name, as it would be typed.
    pub fn supplied(&self, name: &str) -> Option<String> {
        self.values.iter().rfind(|(own, _)| own == name).map(|(_, value)| as_word(value))
    }

    fn shell_values(&self) -> Vec<(String, String)> {
        self.values.iter().map(|(name, value)| (name.clone(), as_word(value))).collect()
    }

    /// Follows the input as a shell script.
    pub fn run_input(&mut self) {
        let Given { text, args, env, .. } = self.files.given;
        if let Ok(script) = shell::run(text.body(), &shell::Inputs { env, args, values: &self.shell_values() }) {
            self.follow(&script, &Passage::input(), &Path::default());
        }
    }

    /// Follows a script that a process runs.
    pub fn run_script(&mut self, text: &str, passage: &Passage, args: &[Word], parent: &Process) {
        if !self.may_start(&parent.location()) {
            return;
        }
        match shell::run_inheriting(text, &self.shell_values(), &parent.command.env, args) {
            Ok(script) => self.follow(&script, passage, &parent.directory),
            Err(error) => self.leave_unmodelled(error.message, &passage.location(error.span)),
        }
    }

    fn follow(&mut self, script: &Script, passage: &Passage, directory: &Path) {
        self.note_variables(script, passage);
        for unread in &script.unread {
            self.leave_unmodelled(unread.reason, &passage.location(unread.span));
        }
        let (mut in_background, mut held) = (vec![], vec![]);
        for command in &script.commands {
            let directory = command.directory.as_ref().map_or(directory.clone(), |inner| directory.join_word(inner));
            let process = Process { command: command.clone(), passage: passage.clone(), directory };
            if command.program() == Some("wait") {
                self.plan.wait_for_all(std::mem::take(&mut in_background), &process.location());
            } else if process.starts_node("--head") {
                self.head_env.extend(command.env.clone());
                self.is_on_head = Some(true);
            } else if process.starts_node("--address") {
                self.is_on_head.get_or_insert(false);
            } else if !process.is_quiet() && self.goes_on() {
                // What the last process holds is never let go of, so that the job's end shows what never started.
                self.plan.kill_all(std::mem::take(&mut held));
                let first = self.plan.work.len();
                match self.start_if_reached(&process) {
                    Some(work) => in_background.push(work),
                    None => held = self.plan.held_since(first),
                }
            }
        }
        let end = script.commands.last().map(|last| last.span).unwrap_or_default();
        self.plan.wait_for_all(in_background, &passage.location(end));
    }

    /// Whether the next program is of account. A script goes on after an error, and a helper that stops by itself
    /// before anything was asked of Ray says nothing of the job.
    fn goes_on(&mut self) -> bool {
        let has_asked = !self.plan.holders.is_empty();
        if let Some(crash) = self.plan.crash.take_if(|crash| !has_asked && crash.effect == Effect::Crashes) {
            self.leave_unmodelled(
                &format!("A program of the script seems to stop here. {}", crash.message),
                &crash.location,
            );
        }
        self.plan.crash.is_none()
    }

    /// Gives the work of a process that the script does not wait for.
    fn start_if_reached(&mut self, process: &Process) -> Option<WorkId> {
        let condition = process.command.condition.map(|span| process.passage.location(span));
        let cause =
            Cause::Unmodelled("What the job asks for depends on this, which is only decided at run time.".into());
        if let Some(location) = &condition {
            if process.goes_on_alone() {
                // It may be in a loop, whose rounds then all run at once.
                self.plan.leave_uncounted(cause.clone(), location);
            }
            self.plan.begin_doubt(cause, location.clone());
        }
        let work = process.goes_on_alone().then(|| self.plan.submit(Role::Process, vec![]));
        match work {
            Some(work) => self.within(work, |launcher| {
                launcher.start(process);
                if !process.serves() {
                    launcher.plan.kill_all(launcher.plan.held_since(work));
                }
            }),
            None => self.start(process),
        }
        if condition.is_some() {
            self.plan.end_doubt();
        }
        work
    }

    /// Adds steps to the body of a piece of work.
    pub fn within(&mut self, work: WorkId, steps: impl FnOnce(&mut Self)) {
        self.plan.enter(work);
        steps(self);
        self.plan.leave();
    }

    /// False after noting that too much has been followed.
    pub fn may_start(&mut self, location: &Location) -> bool {
        self.started += 1;
        if self.started > MOST_STARTED {
            let sentence =
                format!("Only the first {MOST_STARTED} programs and scripts that the job starts are counted.");
            self.leave_unmodelled(&sentence, location);
        }
        self.started <= MOST_STARTED
    }

    fn note_variables(&mut self, script: &Script, passage: &Passage) {
        let outer: FxHashMap<&str, _> = script.inputs.iter().map(|input| (&*input.name, &input.value)).collect();
        for (name, word) in &script.written {
            let kind = if outer.contains_key(&**name) { InputKind::Variable } else { InputKind::Constant };
            let (given, location) =
                (outer.get(&**name).and_then(|&value| value.clone()), passage.location(word.site().value));
            let given = self.supplied(name).or(given);
            let (is_default, value) = (given.is_none(), given.unwrap_or_else(|| word.to_string()));
            self.variables
                .insert(name.clone(), Input { kind, location, value: Some(Value::String(value)), is_default });
        }
        for input in script.inputs.iter().filter(|input| input.value.is_some()) {
            let (location, value) = (passage.location(Span::default()), input.value.clone().map(Value::String));
            let given = Input { kind: InputKind::Variable, location, value, is_default: false };
            self.variables.entry(input.name.clone()).or_insert(given);
        }
    }

    /// Makes inputs of the plan of the variables that a word rests on, and gives their names.
    pub fn variables_of(&mut self, word: &Word) -> Vec<Rc<str>> {
        let known =
            word.rests_on().into_iter().filter_map(|name| Some((Rc::from(name), self.variables.get(name)?.clone())));
        let known: Vec<(Rc<str>, Input)> = known.collect();
        self.plan.inputs.extend(known.iter().cloned());
        known.into_iter().map(|(name, _)| name).collect()
    }

    /// The first of these paths that is among the files. If none is, they are all wanted.
    pub fn find_file(&mut self, candidates: Vec<String>) -> Option<String> {
        let found = candidates.iter().find(|path| self.files.program.find(path).is_some()).cloned();
        if found.is_none() {
            self.plan.wanted_files.extend(candidates);
        }
        found
    }

    pub fn leave_code(&mut self, name: &str, location: &Location) {
        self.plan.connects = true;
        self.plan.leave_uncounted(Cause::Code(name.into()), location);
    }

    pub fn leave_unmodelled(&mut self, sentence: &str, location: &Location) {
        self.plan.connects = true;
        self.plan.leave_uncounted(Cause::Unmodelled(sentence.into()), location);
    }

    /// Notes a value that the job's requests rest on, and that is only known at run time.
    pub fn leave_missing(&mut self, name: &str, kind: InputKind, location: &Location) {
        self.plan.connects = true;
        self.plan
            .inputs
            .insert(name.into(), Input { kind, location: location.clone(), value: None, is_default: false });
        self.plan.leave_uncounted(Cause::Value(name.into()), location);
    }

    /// Notes an error with which a program stops before it starts its work.
    pub fn stop(&mut self, location: Location, message: String, help: &str) {
        self.plan.connects = true;
        self.plan.crash(Crash { location, message, help: help.into(), effect: Effect::Crashes });
    }
}
