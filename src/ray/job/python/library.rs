//! Ray as the evaluator sees it: which call goes to which model.

use super::arguments::Settings;
use super::{Ray, Recorder, calls, foreign};
use crate::ray::job::context::Given;
use crate::ray::job::libraries::Origin;
use crate::ray::job::plan::{Cause, Crash, Input, Location, MOST_WORK, Plan, Skip};
use crate::ray::job::source::Assumptions;
use crate::report::{Effect, Value};
use crate::syntax::python::{
    Activity, Call, Doubt, DoubtKind, Ending, Evaluated, Exception, InputKind, Inputs, Interpreter, Interrupt, Library,
    Object, Place, Program, Reason, Run, Skippable, Unknown,
};
use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

const CHECK_HELP: &str = "Give it the arguments, the environment and the nodes that it checks for.";

/// A name in Ray's API, by its library and its last part, since most are exported from several modules.
#[derive(Clone, Copy)]
pub struct Api<'a> {
    /// `serve`, `train`, `tune`, `data`, or empty for Ray's core.
    pub library: &'a str,
    pub name: &'a str,
}

impl<'a> Api<'a> {
    /// A snippet uses Ray's modules and classes without importing them.
    fn of(qualified: &'a str, is_imported: bool) -> Option<Self> {
        let name = qualified.rsplit('.').next()?;
        let path = match qualified.strip_prefix("ray.") {
            Some(path) => path,
            None if is_imported => return None,
            None => match qualified {
                "placement_group" | "remove_placement_group" | "PlacementGroupSchedulingStrategy" | "ActorPool" => {
                    qualified
                }
                "ScalingConfig" | "TorchTrainer" => "train",
                "PlacementGroupFactory" | "Tuner" => "tune",
                "LLMConfig" | "AutoscalingConfig" | "build_openai_app" => "serve",
                _ if matches!(qualified.split_once('.'), Some(("serve" | "tune", _))) => qualified,
                _ => return None,
            },
        };
        let library = match path.split('.').next()? {
            library @ ("serve" | "train" | "tune" | "data") => library,
            "air" => "train",
            // These start work of their own, under names that must not be taken for those of the core.
            "rllib" | "workflow" | "dag" | "job_submission" | "autoscaler" | "llm" => return None,
            _ => "",
        };
        Some(Self { library, name })
    }
}

impl Library for Ray<'_> {
    fn call(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        if self.plan().work.len() > MOST_WORK {
            return Some(Err(Interrupt::OutOfSteps));
        }
        if let Some((receiver, method)) = call.method() {
            return (self.call_method(py, receiver, method, call))
                .or_else(|| self.ref_method(py, receiver, method, call))
                .or_else(|| self.group_method(receiver, method, call))
                .or_else(|| self.serve_method(py, receiver, method, call))
                .or_else(|| self.train_method(py, receiver, method, call))
                .or_else(|| self.tune_method(py, receiver, method, call))
                .or_else(|| self.data_method(py, receiver, method, call))
                .or_else(|| self.cluster_method(py, call));
        }
        let Some(qualified) = call.name() else {
            return (self.call_decorator(py, call))
                .or_else(|| self.serve_decorator(py, call))
                .or_else(|| self.call_processor(py, call))
                .or_else(|| self.call_stand_in(py, call));
        };
        if let Some(signal) = self.signal_function(qualified, call) {
            return Some(signal);
        }
        let Some(api) = Api::of(qualified, call.callee.is_imported()) else {
            return (self.vllm_function(py, qualified, call))
                .or_else(|| self.asyncio_function(py, qualified, call))
                .or_else(|| self.foreign_function(py, qualified, call));
        };
        match api.library {
            "serve" => self.serve_function(py, api.name, call),
            "train" => self.train_function(py, api.name, call),
            "tune" => self.tune_function(py, api.name, call),
            "data" => self.data_function(py, api.name, call),
            _ => (self.call_function(py, api.name, call))
                .or_else(|| self.ref_function(py, api.name, call))
                .or_else(|| self.group_function(py, api.name, call))
                .or_else(|| self.cluster_function(py, api.name, call)),
        }
    }

    fn attribute(&self, py: &mut Interpreter, owner: &Object, name: &str, place: Place) -> Option<Evaluated> {
        let setting = owner.modelled::<Settings>().and_then(|settings| settings.get(name));
        setting
            .or_else(|| self.group_attribute(py, owner, name, place))
            .or_else(|| self.call_attribute(py, owner, name, place))
            .map(Ok)
    }

    fn assign(&self, owner: &Object, name: &str, value: &Object) -> bool {
        owner.modelled::<Settings>().map(|settings| settings.set(name, value.clone())).is_some()
    }

    fn iterate(&self, py: &mut Interpreter, object: &Object, place: Place) -> Option<Evaluated> {
        self.iterate_ref(py, object, place)
    }

    fn awaited(&self, py: &mut Interpreter, object: &Object, place: Place) -> Option<Evaluated> {
        self.await_ref(py, object, place)
    }

    fn handed_over(&self, py: &mut Interpreter, call: &Call) {
        self.hand_over(py, call);
    }

    fn activity(&self) -> Activity {
        self.plan().activity
    }

    fn may_change_arguments(&self, function: &str) -> bool {
        foreign::may_change_arguments(function)
    }

    fn moment(&self) -> usize {
        self.plan().events.len()
    }

    fn may_skip(&self, Skippable { moments, lets_go, place }: Skippable) {
        self.plan().skips.push(Skip { events: moments, includes_drops: lets_go, location: self.location(place) });
    }

    fn enter(&self, doubt: &Doubt) {
        self.enter_doubt(doubt);
    }

    fn next_round(&self, doubt: &Doubt) {
        self.begin_round(doubt);
    }

    fn leave(&self, doubt: &Doubt) {
        if let DoubtKind::Branch { arm } = doubt.kind {
            self.plan().note_arm(arm, self.location(doubt.place));
        }
        self.leave_doubt(doubt);
    }

    fn idles_for_ever(&self, place: Place) {
        self.blocking.borrow_mut().note_endless_loop(&self.plan(), self.location(place), true);
    }

    fn models(&self, package: &str) -> bool {
        matches!(package, "ray" | "vllm")
    }

    fn is_installed(&self, package: &str) -> bool {
        matches!(package, "ray" | "vllm" | "typing")
    }

    fn lost(&self, object: &Object) {
        if let Some(handle) = object.modelled::<calls::ActorHandle>() {
            self.perhaps_drop(handle.work, object.place());
        }
    }
}

impl<'a> Ray<'a> {
    pub fn new(plan: Plan, program: &'a Program, given: &'a Given, assumptions: Assumptions<'a>) -> Self {
        Self {
            recorder: Rc::new(Recorder {
                plan: RefCell::new(plan),
                is_closed: Cell::new(false),
                owned: RefCell::default(),
            }),
            program,
            given,
            assumptions,
            groups: RefCell::default(),
            loops: RefCell::default(),
            actors: RefCell::default(),
            blocking: RefCell::default(),
            serve: RefCell::default(),
            foreign: RefCell::default(),
            unawaited: RefCell::default(),
            timeouts: Cell::default(),
            shards: RefCell::default(),
            unrestored: Cell::default(),
            refusals: RefCell::default(),
            inputs: RefCell::default(),
            paths: RefCell::default(),
        }
    }

    /// It must not be held while the evaluator is called, or while an object is dropped.
    pub fn plan(&self) -> RefMut<'_, Plan> {
        self.recorder.plan.borrow_mut()
    }

    pub fn location(&self, place: Place) -> Location {
        let mut paths = self.paths.borrow_mut();
        Location {
            file: paths.entry(place.file).or_insert_with(|| self.program.source(place.file).into()).clone(),
            span: place.span,
        }
    }

    /// What is asked for at a place rests on its own `inputs`, and on those of the conditions and loops around it.
    pub fn origin(&self, py: &Interpreter, name: &str, place: Place, inputs: &Inputs) -> Origin {
        let all = py.conditions().union(inputs);
        self.inputs.borrow_mut().extend(all.ids());
        let inputs = all.ids().iter().filter_map(|&id| Some(py.input(id)?.name.as_str().into())).collect();
        Origin { name: name.into(), location: self.location(place), inputs }
    }

    /// Whether the job may set a variable of Ray's, anywhere in its texts or its environment.
    pub fn mentions(&self, variable: &str) -> bool {
        self.given.env.iter().any(|(name, _)| name == variable)
            || self.given.files.values().chain([self.given.text]).any(|text| text.body().contains(variable))
    }

    pub fn cause_of(&self, unknown: &Unknown) -> Cause {
        match unknown.reason {
            Reason::Missing => Cause::Value(unknown.name.clone()),
            Reason::Exception => {
                Cause::Unmodelled("What the job asks for depends on whether this raises an exception.".into())
            }
            _ => Cause::Unmodelled(
                format!("What the job asks for depends on {}, which could not be worked out.", unknown.written).into(),
            ),
        }
    }

    pub fn leave_unknown(&self, unknown: &Unknown) {
        self.plan().leave_uncounted(self.cause_of(unknown), &self.location(unknown.place));
    }

    pub fn leave_unmodelled(&self, sentence: &str, place: Place) {
        self.plan().leave_uncounted(Cause::Unmodelled(sentence.into()), &self.location(place));
    }

    /// Raises the error with which Ray refuses a call. The job stops there, unless it catches that.
    pub fn refuse<T>(&self, place: Place, message: impl Into<String>, help: impl Into<String>) -> Evaluated<T> {
        let crash = Crash {
            location: self.location(place),
            message: message.into(),
            help: help.into(),
            effect: Effect::Rejects,
        };
        if self.plan().is_in_doubt() {
            self.plan().crash(crash.clone());
        }
        self.refusals.borrow_mut().insert(crash.location.clone(), crash);
        Err(Interrupt::raise("ValueError", place))
    }

    /// As [`Self::refuse`], with an error of Ray's own. `classes` has its class, and then those that it extends.
    pub fn refuse_as<T>(&self, classes: &[&str], place: Place, message: String, help: &str) -> Evaluated<T> {
        let mut refused = self.refuse(place, message, help);
        if let (Err(Interrupt::Raised(exception)), [class, bases @ ..]) = (&mut refused, classes) {
            (exception.class, exception.bases) = ((*class).into(), bases.iter().map(|&base| base.into()).collect());
        }
        refused
    }

    /// Runs the job's code in a process of a library, which fails the job if that code raises an exception.
    pub fn follow(&self, result: Evaluated) -> Option<Object> {
        match result {
            Err(Interrupt::Raised(ref exception)) if !self.plan().is_in_doubt() => self.note_uncaught(exception),
            _ => return result.ok(),
        }
        None
    }

    fn note_uncaught(&self, exception: &Exception) {
        let (location, class) = (self.location(exception.place), &exception.class);
        let code = self.program.written(exception.place);
        let refusal = self.refusals.borrow().get(&location).cloned();
        if let Some(refusal) = refusal {
            self.plan().crash(refusal);
        } else if self.unrestored.get().is_some() {
            self.leave_unmodelled("The job stops here unless there is a run to restore.", exception.place);
        } else if &**class == "SystemExit" {
            if let Some(failure) = &exception.failure {
                let (message, help) =
                    (format!("It exits with an error: {}.", failure.trim_end_matches('.')), CHECK_HELP.into());
                self.plan().crash(Crash { location, message, help, effect: Effect::Crashes });
            }
        } else if self.timeouts.get() > 0 && self.assumptions.expired.is_empty() {
            // Each timeout was taken not to run out, as it may for slowness alone.
            self.leave_unmodelled("The job stops here unless a wait has run into its timeout.", exception.place);
        } else if code.starts_with("raise") || code.starts_with("assert") || &**class == "GetTimeoutError" {
            let (message, help) = (format!("It raises {class}, and nothing catches that."), CHECK_HELP.into());
            self.plan().crash(Crash { location, message, help, effect: Effect::Crashes });
        } else {
            // The evaluator is not Python, so an error that it finds by itself proves nothing.
            self.leave_unmodelled(
                &format!("This seems to raise {class}, so what follows was not counted."),
                exception.place,
            );
        }
    }

    pub fn close(&self) {
        self.recorder.is_closed.set(true);
    }

    pub fn finish(self, run: &Run) -> Plan {
        self.note_blocked_calls();
        match run.ending {
            Ending::Raised(ref exception) => self.note_uncaught(exception),
            Ending::OutOfSteps(place) => self.leave_unmodelled("The program is too long to follow past here.", place),
            Ending::Finished => {}
        }
        if let Some(place) = self.unrestored.get() {
            self.leave_unmodelled("What a restored run asks for is not counted.", place);
        }
        for gap in &run.gaps {
            self.leave_unmodelled(&format!("This was not followed, since {}.", gap.reason), gap.place);
        }
        let mut plan = self.recorder.plan.replace(Plan::new());
        plan.doubt_skipped_ends();
        for (id, input) in run.inputs.iter().enumerate() {
            let kind = input.kind;
            if self.inputs.borrow().contains(&id) || input.steers && kind != InputKind::Constant {
                let (location, value) = (self.location(input.place), input.value.clone());
                plan.inputs
                    .insert(input.name.as_str().into(), Input { kind, location, value, is_default: input.is_default });
            }
        }
        if self.given.args.is_empty() {
            ask_for_missing_argument(&mut plan);
        }
        ask_for_missing_variable(&mut plan);
        plan.wanted_files.extend(run.missing_files.iter().cloned());
        plan
    }
}

/// A program that is checked with no arguments, and stops before it asks for anything, may only lack an option that
/// it requires by a check of its own.
fn ask_for_missing_argument(plan: &mut Plan) {
    let is_absent =
        |input: &Input| input.kind == InputKind::Argument && input.is_default && input.value == Some(Value::Null);
    let Some((name, input)) =
        plan.inputs.iter_mut().rfind(|(_, input)| is_absent(input) && input.location.file.is_empty())
    else {
        return;
    };
    if plan.holders.is_empty() && plan.crash.take_if(|crash| crash.effect == Effect::Crashes).is_some() {
        (input.value, input.is_default) = (None, false);
        plan.uncounted.insert(Cause::Value(name.clone()), input.location.clone());
    }
}

/// An `assert` that a variable is set, such as a key that the cluster has, fails only because it was not given here.
fn ask_for_missing_variable(plan: &mut Plan) {
    let Some(Location { file, span }) = plan.crash.as_ref().map(|crash| crash.location.clone()) else { return };
    let is_asserted = |input: &Input| {
        let is_absent = input.kind == InputKind::Variable && input.is_default && input.value == Some(Value::Null);
        is_absent && input.location.file == file && span.range().contains(&input.location.span.range().start)
    };
    let Some((name, input)) = plan.inputs.iter_mut().find(|(_, input)| is_asserted(input)) else { return };
    if plan.crash.take_if(|crash| crash.effect == Effect::Crashes).is_some() {
        (input.value, input.is_default) = (None, false);
        plan.uncounted.insert(Cause::Value(name.clone()), input.location.clone());
    }
}
