//! Plans a Python program: the evaluator runs it, and each call into Ray adds its steps to the plan.

mod arguments;
mod blocking;
mod calls;
mod cluster;
mod control;
mod data;
mod foreign;
mod groups;
pub mod launched;
mod library;
mod refs;
mod serve;
mod signals;
mod train;
mod tune;
mod vllm;

use super::context::Given;
use super::plan::{Crash, Location, Plan, WorkId};
use super::rules::JOB_UNCOUNTED;
use super::source::{Assumptions, Source};
use crate::check::Checker;
use crate::ray::read::script;
use crate::report::Effect;
use crate::syntax::python::{self, FileId, Invocation, Place, Program};
use blocking::Blocking;
use control::OpenLoop;
use groups::Capture;
use indexmap::IndexSet;
use launched::{Entry, Launched};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// What the objects of a run need in order to record that they are dropped.
pub struct Recorder {
    pub plan: RefCell<Plan>,
    /// Once the program has ended, what is dropped is of no account.
    pub is_closed: Cell<bool>,
    /// By process, the actors that it started and that end with it.
    pub owned: RefCell<FxHashMap<WorkId, Vec<WorkId>>>,
}

/// What the models of Ray's libraries share during one run. Each file here adds the methods for its part of Ray.
pub struct Ray<'a> {
    pub recorder: Rc<Recorder>,
    pub program: &'a Program,
    pub given: &'a Given<'a>,
    pub assumptions: Assumptions<'a>,
    /// For each process being evaluated, innermost last, the group that it runs in.
    pub groups: RefCell<Vec<Option<Capture>>>,
    pub loops: RefCell<Vec<OpenLoop>>,
    pub actors: RefCell<calls::Directory>,
    pub blocking: RefCell<Blocking>,
    pub serve: RefCell<serve::Instance>,
    pub foreign: RefCell<foreign::Seen>,
    /// By submitter, the tasks and calls made since its last wait for something that is not known.
    pub unawaited: RefCell<FxHashMap<WorkId, Vec<WorkId>>>,
    /// How many waits with a timeout there have been.
    pub timeouts: Cell<usize>,
    /// The names of the datasets that the training function being evaluated has asked for.
    pub shards: RefCell<Vec<Option<String>>>,
    /// Where `Tuner.can_restore` was taken to be false, until a new run shows what a restored one would ask for.
    pub unrestored: Cell<Option<Place>>,
    /// Why Ray refuses a call, by the place at which that raises an exception.
    refusals: RefCell<FxHashMap<Location, Crash>>,
    /// The ids of the inputs that some request rests on.
    inputs: RefCell<IndexSet<usize>>,
    paths: RefCell<FxHashMap<FileId, Rc<str>>>,
}

/// A Python program, with the modules that were given beside it.
pub struct Script<'a> {
    program: Rc<Program>,
    given: &'a Given<'a>,
}

impl<'a> Script<'a> {
    /// Whether a text has a line that imports Ray or vLLM, or that starts work as a snippet would.
    pub fn may_use_ray(text: &str) -> bool {
        const SIGNS: [&str; 7] =
            ["import ray", "from ray", "import vllm", "from vllm", ".remote(", "ray.init(", "serve.run("];
        SIGNS.iter().any(|sign| text.contains(sign)) || python::imports(text, "ray")
    }

    /// `None` if the input is not Python that can be run.
    pub fn of_input(given: &'a Given, cx: &mut Checker) -> Option<Self> {
        let program = Rc::new(Program::clone(&script::program_of(given.text)).among(given.files.clone()));
        script::launch(given.text, program.clone(), invocation(given));
        let Some(error) = program.syntax_errors().first() else { return Some(Self { program, given }) };
        // Each of its calls may fit, which must not pass for a verdict on the program.
        if given.nodes.is_some() && python::imports(given.text.body(), "ray") {
            let message =
                format!("The program is not judged as a whole, since Python cannot read it. {}", error.message);
            let location = Location { span: error.span, ..Location::default() };
            given.report(&location, JOB_UNCOUNTED.problem(Effect::Unknown, message, error.help), cx);
        }
        None
    }
}

fn invocation(Given { args, env, values, .. }: &Given) -> Invocation {
    Invocation { args: args.clone(), env: env.clone(), values: values.clone(), ..Invocation::default() }
}

impl Source for Script<'_> {
    fn plan(&self, assumptions: Assumptions) -> Plan {
        let mut invocation = invocation(self.given);
        invocation.values.extend(assumptions.changed.cloned());
        let mut plan = Plan::new();
        plan.connects = self.given.text.body().contains("__main__");

        Launched { program: &self.program, given: self.given, assumptions }.run(plan, &invocation, &Entry::Input)
    }
}
