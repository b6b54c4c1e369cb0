//! The sessions that a PySpark script builds, with the properties that it gives them.

use super::{Inputs, MOST_ROUNDS};
use crate::report::wording::Named;
use crate::report::{Effect, Problem};
use crate::syntax::properties;
use crate::syntax::python::{
    Call, Content, Evaluated, InputKind, Interpreter, Invocation, Library, Object, Place, Program,
};
use crate::tape::Span;
use crate::yarn::application::rules::NOT_COUNTED;
use crate::yarn::application::spark;
use crate::yarn::application::submission::{Framework, Literal, SparkProgram, Spelling, Submission, Written};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

/// Methods of a builder or a `SparkConf` that give it back, and set nothing that counts here.
const NEUTRAL_METHODS: [&str; 5] = ["appName", "enableHiveSupport", "setAppName", "setExecutorEnv", "setSparkHome"];
/// Where `SparkContext` takes its `conf`, if not by name.
const CONF_POSITION: usize = 7;
/// The class through which a stage asks for other executors.
const PROFILES: &str = "ExecutorResourceRequests";

pub fn sessions(text: &str, inputs: &Inputs) -> Vec<Submission> {
    if !names_session(text) {
        return Vec::new();
    }
    let invocation = Invocation {
        args: inputs.args.clone().unwrap_or_default(),
        env: inputs.env.clone(),
        values: inputs.values.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect(),
        ..Invocation::default()
    };
    let library =
        PySpark { text, has_args: inputs.args.is_some(), sessions: RefCell::default(), is_running: false.into() };
    let program = Program::new(text);
    program.run(&invocation, &library);
    let mut sessions = library.sessions.into_inner();
    if let Some(error) = program.syntax_errors().first() {
        for session in &mut sessions {
            session.problems.push((error.span, NOT_COUNTED.problem(Effect::Unknown, error.message, error.help)));
        }
    }
    if let Some(start) = text.find(PROFILES) {
        let message = "A resource profile asks for executors of its own, which are not counted.";
        let problem = NOT_COUNTED.problem(Effect::Unknown, message, "Check a job that has executors of that size too.");
        for session in &mut sessions {
            session.problems.push((Span::new(start, start + PROFILES.len()), problem.clone()));
        }
    }
    sessions
}

/// Whether a script in which no session was found may set properties all the same: by itself, or in a module that
/// builds the session for it.
pub fn may_hide_properties(text: &str) -> bool {
    ["\"spark.", "'spark.", PROFILES].iter().any(|sign| text.contains(sign))
        || (!names_session(text) && text.contains("import "))
}

fn names_session(text: &str) -> bool {
    text.contains("SparkSession") || text.contains("SparkContext")
}

struct PySpark<'t> {
    text: &'t str,
    /// False if the script's arguments are only known at run time.
    has_args: bool,
    sessions: RefCell<Vec<Submission>>,
    /// A session is sure to exist, so asking for one gives that one.
    is_running: Cell<bool>,
}

/// A `SparkSession.builder` or a `SparkConf`. Their methods change them in place.
#[derive(Default)]
struct Conf {
    written: RefCell<BTreeMap<String, Written>>,
    /// The last thing that may have set properties unseen.
    doubt: RefCell<Option<(Span, Problem)>>,
    /// How many branches and loops were undecided where it was made.
    depth: usize,
}

/// A `SparkSession` or a `SparkContext`.
struct Session;

impl Conf {
    fn made(py: &Interpreter) -> Self {
        Self { depth: py.doubts().len(), ..Self::default() }
    }

    fn lose_track(&self, name: &str, place: Place) {
        let message = format!("{} is not known here, and may set any of Spark's properties.", Named(name));
        let help = "Give it in values (--set on the command line), or set the properties here.";
        self.doubt.replace(Some((place.span, NOT_COUNTED.problem(Effect::Unknown, message, help))));
    }
}

impl Library for PySpark<'_> {
    fn attribute(&self, py: &mut Interpreter, owner: &Object, name: &str, place: Place) -> Option<Evaluated> {
        let is_builder = name == "builder" && is_named(owner.external_name()?, "SparkSession");
        is_builder.then(|| Ok(Object::model(Conf::made(py), place)))
    }

    fn call(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let Some((owner, method)) = call.method() else { return self.construct(py, call).map(Ok) };
        if owner.modelled::<Session>().is_some() && matches!(method, "stop" | "sparkContext.stop") {
            self.is_running.set(false);
            return Some(Ok(Object::none(call.place)));
        }
        let conf = owner.modelled::<Conf>()?;
        match method {
            "getOrCreate" | "create" => return Some(Ok(self.start(py, &conf, call, Some(method)))),
            "master" | "setMaster" | "remote" => self.set(py, &conf, spark::MASTER, call.arguments().next()?),
            "config" | "set" | "setIfMissing" => match (call.argument(0, "key"), call.argument(1, "value")) {
                (Some(key), Some(value)) => {
                    let is_set = key.as_str().is_some_and(|key| conf.written.borrow().contains_key(key));
                    if method != "setIfMissing" || !is_set {
                        self.set_pair(py, &conf, key, value);
                    }
                }
                _ => call.arguments().chain(&call.spread).for_each(|all| self.set_all(py, &conf, all)),
            },
            "setAll" => self.set_all(py, &conf, call.arguments().next()?),
            _ if NEUTRAL_METHODS.contains(&method) => {}
            _ => return None,
        }
        Some(Ok(owner.clone()))
    }

    /// Code that takes a builder, such as Delta Lake's, may set more and build the session itself.
    fn handed_over(&self, py: &mut Interpreter, call: &Call) {
        for conf in call.arguments().filter_map(Object::modelled::<Conf>) {
            conf.lose_track(py.program().written(call.callee.place()), call.place);
            self.start(py, &conf, call, None);
        }
    }
}

impl PySpark<'_> {
    fn construct(&self, py: &mut Interpreter, call: &Call) -> Option<Object> {
        let (name, conf) = (call.name()?, Conf::made(py));
        let given = if is_named(name, "SparkConf") || is_named(name, "SparkSession.Builder") {
            return Some(Object::model(conf, call.place));
        } else if is_named(name, "SparkContext.getOrCreate") {
            call.argument(0, "conf")
        } else if is_named(name, "SparkContext") {
            call.argument(CONF_POSITION, "conf")
        } else {
            return None;
        };
        given.into_iter().chain(&call.spread).for_each(|all| self.set_all(py, &conf, all));
        if let Some(master) =
            call.argument(0, "master").filter(|master| is_named(name, "SparkContext") && !master.is_none())
        {
            self.set(py, &conf, spark::MASTER, master);
        }
        Some(self.start(py, &conf, call, None))
    }

    /// `method` ends the call, if one more `.config(...)` can go in front of it.
    fn start(&self, py: &Interpreter, conf: &Conf, call: &Call, method: Option<&str>) -> Object {
        // One more than are judged is kept, so that the excess is noticed.
        let rounds = self.sessions.borrow().iter().rev().take_while(|last| last.span == call.place.span).count();
        if !self.is_running.get() && rounds <= MOST_ROUNDS {
            self.is_running.set(py.doubts().is_empty());
            let span = call.place.span;
            let before_method = method.and_then(|method| span.of(self.text).rfind(&format!(".{method}")));
            self.sessions.borrow_mut().push(Submission {
                written: conf.written.borrow().values().cloned().collect(),
                problems: conf.doubt.borrow().iter().cloned().collect(),
                end_of_options: before_method.map(|offset| span.start as usize + offset),
                ..Submission::new(Framework::Spark(SparkProgram::Python), span, |_| Spelling::Builder)
            });
        }
        Object::model(Session, call.place)
    }

    /// Takes the properties of another `SparkConf`, a dict, or a list of pairs.
    fn set_all(&self, py: &Interpreter, conf: &Conf, all: &Object) {
        if let Some(other) = all.modelled::<Conf>() {
            // It may be the same object, so it is copied first.
            let (written, doubt) = (other.written.borrow().clone(), other.doubt.borrow().clone());
            conf.written.borrow_mut().extend(written);
            conf.doubt.replace_with(|own| doubt.or(own.take()));
            return;
        } else if let Some(unknown) = all.unknown() {
            conf.lose_track(&unknown.name, all.place());
        }
        for (key, value) in all.entries().unwrap_or_default() {
            self.set_pair(py, conf, &key, &value);
        }
        for pair in all.items().unwrap_or_default() {
            match pair.items().as_deref() {
                Some([key, value]) => self.set_pair(py, conf, key, value),
                _ => conf.lose_track(py.program().written(pair.place()), pair.place()),
            }
        }
    }

    fn set_pair(&self, py: &Interpreter, conf: &Conf, key: &Object, value: &Object) {
        match (key.as_str(), key.unknown()) {
            (Some(key), _) => self.set(py, conf, key, value),
            (None, Some(unknown)) => conf.lose_track(&unknown.name, key.place()),
            (None, None) => {}
        }
    }

    fn set(&self, py: &Interpreter, conf: &Conf, key: &str, value: &Object) {
        let inputs = value.inputs();
        let mut arguments =
            inputs.ids().iter().filter_map(|&id| py.input(id)).filter(|input| input.kind == InputKind::Argument);
        let unknown = (py.doubts().get(conf.depth).map(|doubt| doubt.cause.name.to_string()))
            .or_else(|| value.unknown().map(|unknown| unknown.name.to_string()))
            .or_else(|| arguments.next().filter(|_| !self.has_args).map(|input| input.name.clone()));
        let text = match value.content() {
            // Python writes 4.0 with its fraction, which Spark does not take for a count.
            Content::Float(number) => Some(format!("{number:?}")),
            _ => value.to_value().and_then(|value| properties::scalar(&value)),
        };
        let site = value.site();
        conf.written.borrow_mut().insert(
            key.into(),
            Written {
                key: key.into(),
                value: match unknown {
                    Some(name) => Err(name),
                    None => text.ok_or_else(|| py.program().written(value.place()).into()),
                },
                span: site.value,
                spelling: Spelling::Builder,
                variables: Vec::new(),
                literal: (!site.computed && !site.used_elsewhere).then_some(Literal::Python(site.value)),
            },
        );
    }
}

/// Whether a qualified name is this one of PySpark's. A snippet may use it without importing it.
fn is_named(qualified: &str, name: &str) -> bool {
    qualified.strip_suffix(name).is_some_and(|module| module.is_empty() || module.starts_with("pyspark."))
}
