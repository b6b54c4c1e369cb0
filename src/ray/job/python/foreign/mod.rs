//! Code that is neither the job's nor modelled. It is uncounted, unless it is known to start no Ray work.

mod pools;
mod processes;
mod quiet;

pub use quiet::may_change_arguments;

use super::Ray;
use super::calls::ActorHandle;
use super::data::Dataset;
use super::refs::ObjectRef;
use super::signals::Signal;
use crate::ray::job::plan::{Cause, Location};
use crate::syntax::python::{
    Call, Content, Evaluated, Interpreter, Object, Place, Reason, Unknown, modules_in_plain_expression,
};
use processes::{is_quiet_in_ipython, is_quiet_process, starts_process};
use quiet::{is_builtin, package, starts_no_work};
use rustc_hash::FxHashSet;
use std::rc::Rc;

const HTTP_CLIENTS: &[&str] = &["requests", "httpx", "aiohttp", "urllib", "urllib3", "http", "openai", "grpc"];
const ONLY_SHOW: &[&str] = &["logging", "loguru", "pprint", "rich", "print", "repr", "IPython"];
/// Each goes on only once all of its peers have come to it.
const BARRIERS: &[&str] = &["torch.distributed.init_process_group", "ray.util.collective.init_collective_group"];
/// These call nothing that they are given.
const ONLY_LOOK: &[&str] = &[
    "isinstance",
    "issubclass",
    "getattr",
    "hasattr",
    "len",
    "str",
    "int",
    "float",
    "list",
    "open",
    "typing",
    "inspect",
    "json",
    "pathlib",
    "os",
];
const ROUTES: &[&str] = &["get", "post", "put", "patch", "delete", "route", "api_route", "websocket"];

/// How many of the objects among a call's arguments are looked at.
const MOST_LOOKED_AT: usize = 4096;

/// A random choice among more actors than this is not followed.
const MOST_CHOICES: usize = 64;

/// What is remembered of the calls so far.
#[derive(Default)]
pub struct Seen {
    /// The classes whose methods have been tried as callbacks.
    classes: FxHashSet<Location>,
    joblib: pools::Joblib,
}

/// A decorator that leaves its function as it is.
struct Identity;

/// A function that does nothing, and whose result is unknown.
struct Inert;

/// Whether it is one of the job's functions, perhaps with some of its arguments.
pub fn is_function(object: &Object) -> bool {
    object.definition().is_some_and(|definition| !definition.is_class) || object.as_partial().is_some()
}

/// What a list, a tuple, a set or a dict holds, or what an unknown value may be.
pub fn contents(object: &Object) -> Vec<Object> {
    let values = || Some(object.entries()?.into_iter().map(|(_, value)| value).collect());
    values().or_else(|| object.items()).unwrap_or_else(|| object.alternatives().to_vec())
}

impl Ray<'_> {
    /// A call with no arguments, to stand for one that a library makes.
    pub fn call_at(&self, place: Place) -> Call {
        Call::new(Object::none(place), vec![], place)
    }

    /// The result of a decorator that changes nothing of note, whether it is given its function at once or later.
    pub fn identity(&self, call: &Call) -> Object {
        call.positional
            .first()
            .filter(|first| first.definition().is_some())
            .cloned()
            .unwrap_or_else(|| Object::model(Identity, call.place))
    }

    pub fn inert(&self, place: Place) -> Object {
        Object::model(Inert, place)
    }

    pub fn call_stand_in(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let same = call.callee.modelled::<Identity>().and(call.positional.first().cloned());
        same.or_else(|| call.callee.modelled::<Inert>().map(|_| py.unknown(call.place))).map(Ok)
    }

    /// The few functions of other packages whose results matter to a job.
    pub fn foreign_function(&self, py: &mut Interpreter, qualified: &str, call: &Call) -> Option<Evaluated> {
        match qualified {
            "torch.cuda.is_available" if self.has_no_gpus() => Some(Ok(Object::bool(false, call.place))),
            "torch.cuda.device_count" if self.has_no_gpus() => Some(Ok(Object::int(0, call.place))),
            "tqdm.tqdm" | "tqdm.auto.tqdm" | "tqdm.notebook.tqdm" | "rich.progress.track" => {
                call.positional.first().cloned().map(Ok)
            }
            "random.choice" => {
                let among = call.positional.first().filter(|among| among.unknown().is_none())?.items()?;
                let alternatives =
                    Some(among).filter(|among| among.len() <= MOST_CHOICES && among.iter().any(is_rays))?;
                let choice = py.unknown(call.place).unknown()?.derived();
                Some(Ok(Object::from_unknown(Unknown { alternatives, ..choice }, call.place)))
            }
            "absl.app.run" if self.given.args.is_empty() => {
                Some(py.call(call.positional.first()?, vec![], vec![], call.place))
            }
            _ if qualified.ends_with(".options") => self.options_of_unknown(py, call),
            _ => None,
        }
    }

    pub fn hand_over(&self, py: &mut Interpreter, call: &Call) {
        let place = call.place;
        let (name, is_quiet) = (name_of(call), is_quiet(call));
        if call.is_decorator && is_quiet {
            let origin = call.callee.unknown().and_then(|unknown| unknown.origin.clone());
            let code = self.program.written(place);
            let is_route = ROUTES.iter().any(|route| {
                code.contains(&format!(".{route}(")) || origin.as_ref().is_some_and(|it| it.ends_with(route))
            });
            let method = call.positional.first().and_then(Object::definition).filter(|_| is_route);
            return self.serve.borrow_mut().routes.extend(method.map(|method| method.name));
        }
        if !is_quiet {
            self.plan().leave_uncounted(Cause::Code(name.clone()), &self.location(place));
        }
        if let Some((signal, method)) =
            call.method().and_then(|(receiver, method)| Some((receiver.modelled()?, method)))
        {
            self.note_signal(&signal, method, call);
        }
        if BARRIERS.contains(&&*name) {
            self.perhaps_stay(place);
        }
        self.note_pool(py, call);
        if HTTP_CLIENTS.contains(&package(&name)) {
            self.take_requests(py, place);
        }
        if is_quiet && ONLY_SHOW.contains(&package(&name)) {
            return;
        }
        // An inherited method may call the job's own. The constructor's is called before they have their state.
        match call.method() {
            Some((_, "__init__")) => {}
            Some((receiver, _)) => self.try_hooks(py, receiver, &name, place),
            None => self.try_hooks(py, &call.callee, &name, place),
        }
        let given: Vec<Object> = call.arguments().cloned().collect();
        let within: Vec<Object> = given.iter().flat_map(contents).collect();
        // The evaluator stops at its next step if this spends the last.
        _ = py.spend(within.len() / 4);
        for argument in given.iter().chain(within.iter().take(MOST_LOOKED_AT)) {
            self.hand_over_argument(py, argument, &name, place);
        }
    }

    fn hand_over_argument(&self, py: &mut Interpreter, argument: &Object, callee: &Rc<str>, place: Place) {
        let (cause, location) = (Cause::Code(callee.clone()), self.location(place));
        if let Some(handle) = argument.modelled::<ActorHandle>() {
            self.give_away(handle, cause, place);
        } else if let Some(reference) = argument.modelled::<ObjectRef>() {
            self.plan().perhaps(cause, &location, |plan| plan.wait_for_all(reference.awaited_work(), &location));
        } else if argument.modelled::<Dataset>().is_some() {
            self.plan().begin_doubt(cause, location);
            self.execute_dataset(py, argument, place);
            self.plan().end_doubt();
        } else if is_function(argument) || is_method_of_rays(argument) {
            self.try_callback(py, argument, callee, place);
        } else if let Some(name) = unfollowed_function(argument).filter(|_| !ONLY_LOOK.contains(&package(callee))) {
            self.plan().leave_uncounted(Cause::Code(name.into()), &location);
        } else {
            self.try_hooks(py, argument, callee, place);
        }
    }

    /// Tries, once for each class, the methods that only code which was not followed calls.
    fn try_hooks(&self, py: &mut Interpreter, object: &Object, caller: &Rc<str>, place: Place) {
        let Some(class) = object.class().as_ref().unwrap_or(object).definition() else { return };
        if !self.foreign.borrow_mut().classes.insert(self.location(class.place)) {
            return;
        }
        py.within_share(|py| {
            for name in hooks(object) {
                self.try_out(py, caller, place, |py| {
                    let method = py.attribute(object, &name, place)?;
                    if method.definition().is_some() { py.call(&method, vec![], vec![], place) } else { Ok(method) }
                });
            }
        });
    }

    /// Evaluates a function that `caller` may call any number of times. If it starts Ray work, that is uncounted.
    pub fn try_callback(&self, py: &mut Interpreter, function: &Object, caller: &Rc<str>, place: Place) {
        py.within_share(|py| self.try_out(py, caller, place, |py| py.call(function, vec![], vec![], place)));
    }

    fn try_out(
        &self,
        py: &mut Interpreter,
        caller: &Rc<str>,
        place: Place,
        evaluate: impl FnOnce(&mut Interpreter) -> Evaluated,
    ) {
        let (cause, first) = (Cause::Code(caller.clone()), self.plan().work.len());
        let unknown = py.unknown(place);
        _ = py.perhaps(&unknown, place, |py| evaluate(py).map(drop));
        let mut plan = self.plan();
        if plan.work[first..].iter().any(|work| work.holder().is_some()) {
            plan.leave_uncounted(cause, &self.location(place));
        }
    }
}

/// The function whose result a callee is, or is a method of.
fn origin(call: &Call) -> Option<Rc<str>> {
    call.method().map_or(&call.callee, |(receiver, _)| receiver).unknown()?.origin.clone()
}

/// What to call a callee that is not modelled.
fn name_of(call: &Call) -> Rc<str> {
    let written = || call.callee.unknown().map_or("This call".into(), |unknown| unknown.written.clone());
    call.name().map(Rc::from).or_else(|| origin(call).filter(|_| is_quiet(call))).unwrap_or_else(written)
}

/// Whether a call is known to start no Ray work. Whatever gave its callee was judged when that was called.
fn is_quiet(call: &Call) -> bool {
    match (call.name(), call.method()) {
        (Some("eval" | "exec"), _) => {
            let modules = call.positional.first().and_then(Object::as_str).and_then(modules_in_plain_expression);
            modules.is_some_and(|modules| modules.iter().all(|module| starts_no_work(module)))
        }
        (Some(name), _) if starts_process(name) => is_quiet_process(call),
        (Some(name), _) => starts_no_work(name) || !call.callee.is_imported() && is_builtin(name),
        (None, Some((receiver, path))) => is_quiet_method(receiver, path.rsplit('.').next().unwrap_or(path), call),
        // The `__call__` of a base, such as PyTorch's `Module`, can only go on to the job's own methods.
        (None, None) if call.callee.class().is_some() => {
            let bases = call.callee.external_bases();
            !bases.is_empty() && bases.iter().all(|base| starts_no_work(base))
        }
        // What was looked up under an unknown name may be one of the job's own functions.
        (None, None) => call.callee.unknown().is_some_and(|callee| {
            let is_looked_up = ["getattr(", "["].iter().any(|sign| callee.written.contains(sign));
            callee
                .origin
                .as_deref()
                .map_or(!is_looked_up && callee.reason == Reason::Missing, |origin| !is_builtin(origin))
        }),
    }
}

fn is_quiet_method(receiver: &Object, method: &str, call: &Call) -> bool {
    let starts_work = |base: &Rc<str>| {
        base.contains('.') && !starts_no_work(base)
            || package(base) == "ray" && base.ends_with("Trainer") && method != "__init__"
    };
    match method {
        _ if receiver.external_bases().iter().any(starts_work) => false,
        "remote" | "map_batches" => false,
        "bind" => origin(call).is_some_and(|origin| matches!(package(&origin), "socket" | "loguru")),
        "hex" | "binary" | "is_empty" | "task_id" | "cancel" | "done" | "has_free" => true,
        _ if receiver.modelled::<Signal>().is_some() => true,
        _ if origin(call).is_some_and(|origin| origin.ends_with("get_ipython")) => is_quiet_in_ipython(method, call),
        _ => !is_rays(receiver) && call.keyword("num_gpus").or(call.keyword("num_cpus")).is_none(),
    }
}

/// The methods of the job's own that a framework may call on a class or an instance that it is given.
fn hooks(object: &Object) -> Vec<Rc<str>> {
    let class = match object.content() {
        Content::Class(class) => class,
        Content::Instance(instance) => &instance.class,
        _ => return vec![],
    };
    // Without a base of the framework's, it can only know of Python's own protocols.
    let is_hook = |name: &str| name != "__init__" && (class.has_unknown_base() || name.starts_with("__"));
    let attributes = class.lineage().flat_map(|class| class.attributes.entries());
    let methods = attributes.filter(|(_, value)| value.definition().is_some_and(|definition| !definition.is_class));
    methods.filter_map(|(name, _)| name.as_str().filter(|name| is_hook(name)).map(Rc::from)).collect()
}

/// Whether it is one of the objects that stand for Ray's own.
fn is_rays(object: &Object) -> bool {
    matches!(object.content(), Content::Modelled(_))
}

/// Whether it is a method that starts work, such as `task.remote`, and has not been called yet.
fn is_method_of_rays(object: &Object) -> bool {
    let starts_work = |path: &str| matches!(path.rsplit('.').next(), Some("remote" | "fit"));
    matches!(object.content(), Content::Member(member) if is_rays(&member.owner) && starts_work(&member.path))
}

/// The name of what may be a function or a class that starts Ray work. One in capitals is taken for a constant.
fn unfollowed_function(object: &Object) -> Option<&str> {
    let name = object.external_name().filter(|name| object.is_imported() && !starts_no_work(name))?;
    let last = name.rsplit('.').next()?;
    let is_type_of_rays = package(name) == "ray" && last.starts_with(char::is_uppercase);
    (last.contains(char::is_lowercase) && !last.starts_with("__") && !is_type_of_rays).then_some(name)
}
