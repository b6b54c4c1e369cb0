//! Evaluates a program's tree under a budget of steps. Nothing is executed: what the text does not settle is unknown.

mod assignments;
mod attributes;
mod branches;
mod calls;
mod classes;
mod contexts;
mod coroutines;
mod data;
mod displays;
mod exceptions;
mod expressions;
mod functions;
mod heap;
mod imports;
mod inputs;
mod items;
mod iterables;
mod laziness;
mod library;
mod listing;
mod loops;
mod operators;
mod patterns;
mod reads;
mod records;
mod sharing;
mod standard;
mod statements;
mod survey;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
mod unknown_code;

pub use data::standalone;
pub use library::{
    Call, Doubt, DoubtKind, Ending, Evaluated, Exception, Gap, Interrupt, Invocation, Library, Run, Skippable,
};
pub use sharing::Changeable;
pub use standard::as_word;

use super::objects::{Input, Inputs, Object, Reason, Scope, ScopeKind, Table, Unknown};
use super::source::{FileId, Module, Place, Program, Refusal};
use crate::tape::limits::Limit;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A step is a statement, an expression, or a few items that are copied.
const STEPS: usize = 2_000_000;
const STEPS_FOR_A_BYTE: usize = 2;
/// How many expressions, blocks and calls may be under way at once. It keeps the stack well below 1 MB.
const MOST_LEVELS: usize = 160;
/// Code that is only tried out may spend one part in so many of the steps that are left.
const PARTS_FOR_A_TRIAL: usize = 40;
const MOST_GAPS: usize = 32;

pub struct Interpreter<'p> {
    program: &'p Program,
    invocation: &'p Invocation,
    library: &'p dyn Library,
    frame: Frame<'p>,
    callers: Vec<Frame<'p>>,
    functions: functions::Functions<'p>,
    modules: FxHashMap<String, Object>,
    heap: heap::Heap,
    doubts: Vec<Doubt>,
    /// The inputs of the conditions and loops that are under way.
    conditions: Inputs,
    inputs: inputs::Registry,
    process: standard::Process,
    survey: survey::Survey,
    gaps: Vec<Gap>,
    progress: Progress,
    levels: usize,
    /// How many `try` bodies are under way.
    tries: usize,
    /// What the generators that are under way have read.
    reads: reads::Reads,
    coroutines: coroutines::Coroutines,
    /// The loops that have been cut short, each with the fewest rounds that it had then.
    long_loops: FxHashMap<Place, u64>,
    /// No call of the program's own is followed once fewer steps than this are left.
    steps_kept_back: usize,
    /// The statement that was last begun.
    last_place: Place,
}

/// A module or a call that is under way.
struct Frame<'p> {
    module: &'p Module,
    scope: Rc<Scope>,
    call: Option<functions::Activation>,
    /// The exception whose handler is under way.
    handling: Option<Exception>,
    /// A `with` that waits for the generator that it called to yield.
    suspended: Option<contexts::Suspended<'p>>,
    /// The part of a module that runs when another imports it.
    imported_part: Option<TextRange>,
}

impl<'p> Frame<'p> {
    fn new(module: &'p Module, scope: Rc<Scope>) -> Self {
        Self { module, scope, call: None, handling: None, suspended: None, imported_part: None }
    }
}

/// Counters, whose change over a stretch of code tells what kind of code it was.
#[derive(Clone, Copy)]
struct Progress {
    steps_left: usize,
    /// Calls that the library answered.
    answers: usize,
    /// Calls that nobody knew.
    hand_overs: usize,
}

impl Program {
    /// Evaluates the main file as `__main__`.
    pub fn run(&self, invocation: &Invocation, library: &dyn Library) -> Run {
        self.run_with(invocation, library, |py| py.run_main("__main__").map(drop))
    }

    /// Lets `driver` say what is evaluated. Lists, dicts and instances are emptied once it has returned.
    pub fn run_with(
        &self,
        invocation: &Invocation,
        library: &dyn Library,
        driver: impl FnOnce(&mut Interpreter) -> Evaluated<()>,
    ) -> Run {
        let mut py = Interpreter::new(self, invocation, library);
        let result = driver(&mut py);
        py.end_coroutines();
        let ending = match result {
            Ok(()) => Ending::Finished,
            Err(Interrupt::Raised(exit)) if &*exit.class == "SystemExit" && exit.failure.is_none() => Ending::Finished,
            Err(Interrupt::Raised(exception)) => Ending::Raised(*exception),
            Err(Interrupt::OutOfSteps) => Ending::OutOfSteps(py.last_place),
        };
        Run {
            ending,
            inputs: py.inputs.all,
            gaps: py.gaps,
            steps: self.budget() - py.progress.steps_left,
            missing_files: py.process.missing_files.into_iter().collect(),
        }
    }

    fn budget(&self) -> usize {
        STEPS + STEPS_FOR_A_BYTE * self.text(FileId::MAIN).len()
    }
}

impl<'p> Interpreter<'p> {
    fn new(program: &'p Program, invocation: &'p Invocation, library: &'p dyn Library) -> Self {
        let mut heap = heap::Heap::default();
        let scope = new_scope(ScopeKind::Module, "".into(), heap.table(), None);
        Self {
            program,
            invocation,
            library,
            frame: Frame::new(program.module(FileId::MAIN), scope),
            callers: Vec::new(),
            functions: functions::Functions::default(),
            modules: FxHashMap::default(),
            process: standard::Process::new(heap.table()),
            heap,
            doubts: Vec::new(),
            conditions: Inputs::default(),
            inputs: inputs::Registry::default(),
            survey: survey::Survey::default(),
            gaps: Vec::new(),
            progress: Progress { steps_left: program.budget(), answers: 0, hand_overs: 0 },
            levels: 0,
            tries: 0,
            reads: reads::Reads::default(),
            coroutines: coroutines::Coroutines::default(),
            long_loops: FxHashMap::default(),
            steps_kept_back: 0,
            last_place: Place::default(),
        }
    }

    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// Why the code at hand may not run, from the outermost reason to the innermost.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// The inputs of the conditions and loops around the code at hand.
    pub fn conditions(&self) -> Inputs {
        self.conditions.clone()
    }

    pub fn input(&self, id: usize) -> Option<&Input> {
        self.inputs.all.get(id)
    }

    /// Takes from the budget, as a library should for any long work of its own.
    pub fn spend(&mut self, steps: usize) -> Evaluated<()> {
        self.progress.steps_left = self.progress.steps_left.saturating_sub(steps);
        if self.progress.steps_left == 0 { Err(Interrupt::OutOfSteps) } else { Ok(()) }
    }

    /// Evaluates code that may never run. Past its share of the steps, its calls leave gaps.
    pub fn within_share<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, steps_left) = (self.steps_kept_back, self.progress.steps_left);
        self.steps_kept_back = outer.max(steps_left - steps_left / PARTS_FOR_A_TRIAL);
        let result = evaluate(self);
        self.steps_kept_back = outer;
        result
    }

    /// Pays for copying or comparing so many items.
    fn spend_on_items(&mut self, items: usize) -> Evaluated<()> {
        self.spend(items / 4)
    }

    /// A value that is only known at run time, named by the text at a place. `values` may supply it.
    pub fn unknown(&mut self, place: Place) -> Object {
        let unknown = self.missing(place);
        self.supplied(&unknown.name, place).unwrap_or_else(|| Object::from_unknown(unknown, place))
    }

    fn missing(&self, place: Place) -> Unknown {
        Unknown::new(self.program.written(place), place, Reason::Missing)
    }

    /// A value that comes from code which is not followed, so that nobody can supply it.
    fn not_followed(&self, place: Place) -> Object {
        Object::from_unknown(Unknown { reason: Reason::NotFollowed, ..self.missing(place) }, place)
    }

    /// The result of what Python would refuse to work out, or of what is past a limit.
    fn refused(&self, refusal: Refusal, place: Place) -> Object {
        Object::from_unknown(Unknown { reason: Reason::Refused(refusal), ..self.missing(place) }, place)
    }

    /// A result that is unknown because one of `operands` is, or else because it is not worked out here.
    fn unknown_from<'a>(&self, operands: impl IntoIterator<Item = &'a Object>, place: Place) -> Object {
        let (mut culprit, mut inputs) = (None, Inputs::default());
        for operand in operands {
            culprit = culprit.or_else(|| operand.unknown());
            inputs = inputs.union(&operand.inputs());
        }
        let unknown = culprit.map_or_else(|| self.missing(place), |culprit| culprit.derived());
        Object::from_unknown(unknown, place).resting_on(&inputs)
    }

    fn note_gap(&mut self, place: Place, reason: &str) {
        if self.gaps.len() < MOST_GAPS && self.gaps.iter().all(|gap| gap.place != place) {
            self.gaps.push(Gap { place, reason: reason.into() });
        }
    }

    /// Evaluates something one level down, for one step. It gives `None` if that is too deep.
    fn descend<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<Option<T>> {
        self.spend(1)?;
        if self.levels >= MOST_LEVELS {
            self.note_gap(self.last_place, "its calls and blocks are nested too deeply");
            return Ok(None);
        }
        self.levels += 1;
        let result = evaluate(self);
        self.levels -= 1;
        result.map(Some)
    }

    /// As `descend`, for something that has a value.
    fn one_level_down(&mut self, place: Place, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        Ok(self.descend(evaluate)?.unwrap_or_else(|| self.too_deep(place)))
    }

    fn too_deep(&self, place: Place) -> Object {
        self.refused(Refusal::Past(Limit::Depth), place)
    }

    fn place(&self, node: impl Ranged) -> Place {
        self.frame.module.place(node)
    }

    /// Evaluates something in a frame of its own, which is given back beside the result.
    fn in_frame<T>(&mut self, frame: Frame<'p>, evaluate: impl FnOnce(&mut Self) -> T) -> (T, Option<Frame<'p>>) {
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        let result = evaluate(self);
        (result, self.callers.pop().map(|caller| std::mem::replace(&mut self.frame, caller)))
    }

    /// Evaluates something with these inputs among its conditions.
    fn depending_on<T>(&mut self, inputs: &Inputs, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        if !self.is_in_unreached_code() {
            self.inputs.note_steering(inputs);
        }
        let inner = self.conditions.union(inputs);
        let outer = std::mem::replace(&mut self.conditions, inner);
        let result = evaluate(self);
        self.conditions = outer;
        result
    }
}

fn new_scope(kind: ScopeKind, prefix: Rc<str>, variables: Rc<Table>, parent: Option<Rc<Scope>>) -> Rc<Scope> {
    Rc::new(Scope { kind, prefix, variables, parent, outer_names: Default::default() })
}
