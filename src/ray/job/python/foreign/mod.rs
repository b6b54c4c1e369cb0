//! Code that is neither the job's nor modelled. It is uncounted, unless it is known to start no Ray work.

mod quiet;

use super::Ray;
use super::calls::ActorHandle;
use super::data::Dataset;
use super::refs::ObjectRef;
use crate::ray::job::plan::Cause;
use crate::syntax::python::{
    Call, Content, Evaluated, Interpreter, Object, Place, Reason, Unknown, modules_in_plain_expression,
};
use crate::tape::Span;
use quiet::{is_builtin, package, starts_no_work};
use std::rc::Rc;

const HTTP_CLIENTS: &[&str] = &["requests", "httpx", "aiohttp", "urllib", "urllib3", "http", "openai", "grpc"];
const STARTS_PROCESS: &[&str] =
    &["subprocess.", "os.system", "os.popen", "os.exec", "os.spawn", "asyncio.create_subprocess"];
const LAUNCHERS: &[&str] = &["ray", "serve", "vllm", "torchrun", "accelerate", "deepspeed", "uv", "bash", "sh", "make"];
const ONLY_SHOW: &[&str] = &["logging", "loguru", "pprint", "rich", "print", "repr", "IPython"];
const ROUTES: &[&str] = &["get", "post", "put", "patch", "delete", "route", "api_route", "websocket"];

/// How many of the objects among a call's arguments are looked at.
const MOST_LOOKED_AT: usize = 4096;

/// A random choice among more actors than this is not followed.
const MOST_CHOICES: usize = 64;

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
        if HTTP_CLIENTS.contains(&package(&name)) {
            self.take_requests(py, place);
        }
        if is_quiet && ONLY_SHOW.contains(&package(&name)) {
            return;
        }
        // An inherited method may call the job's own. The constructor's is called before they have their state.
        if let Some((receiver, _)) = call.method().filter(|&(_, method)| method != "__init__") {
            self.try_hooks(py, receiver, &name, place);
        }
        let given: Vec<Object> = call.arguments().cloned().collect();
        let within = given.iter().flat_map(contents).take(MOST_LOOKED_AT);
        for argument in given.iter().cloned().chain(within) {
            self.hand_over_argument(py, &argument, &name, place);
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
        } else if is_function(argument) {
            self.try_callback(py, argument, callee, place);
        } else {
            self.try_hooks(py, argument, callee, place);
        }
    }

    /// Tries, once for each class, the methods that only code which was not followed calls.
    fn try_hooks(&self, py: &mut Interpreter, object: &Object, caller: &Rc<str>, place: Place) {
        let Some(class) = object.class().as_ref().unwrap_or(object).definition() else { return };
        if !self.classes_tried.borrow_mut().insert(self.location(class.place)) {
            return;
        }
        for name in hooks(object) {
            self.try_out(py, caller, place, |py| {
                let method = py.attribute(object, &name, place)?;
                if method.definition().is_some() { py.call(&method, vec![], vec![], place) } else { Ok(method) }
            });
        }
    }

    /// Evaluates a function that `caller` may call any number of times. If it starts Ray work, that is uncounted.
    pub fn try_callback(&self, py: &mut Interpreter, function: &Object, caller: &Rc<str>, place: Place) {
        self.try_out(py, caller, place, |py| py.call(function, vec![], vec![], place));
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
        // Its actor holds nothing.
        (Some("ray.util.queue.Queue"), _) => call.keyword("actor_options").is_none(),
        (Some("eval" | "exec"), _) => {
            let modules = call.positional.first().and_then(Object::as_str).and_then(modules_in_plain_expression);
            modules.is_some_and(|modules| modules.iter().all(|module| starts_no_work(module)))
        }
        (Some(name), _) if STARTS_PROCESS.iter().any(|start| name.starts_with(start)) => {
            !call.positional.iter().any(may_launch_ray)
        }
        (Some(name), _) => starts_no_work(name) || !call.callee.is_imported() && is_builtin(name),
        (None, Some((receiver, path))) => is_quiet_method(receiver, path.rsplit('.').next().unwrap_or(path), call),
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
        "hex" | "binary" | "is_empty" | "task_id" | "cancel" | "has_free" => true,
        _ => !is_rays(receiver) && call.keyword("num_gpus").or(call.keyword("num_cpus")).is_none(),
    }
}

/// Whether a command line, or a list of its words, may start a program that connects to Ray.
fn may_launch_ray(command: &Object) -> bool {
    let words = command.items().unwrap_or_else(|| vec![command.clone()]);
    words.first().is_some_and(Object::is_unknown) || words.iter().filter_map(Object::as_str).any(names_a_launcher)
}

fn names_a_launcher(command: &str) -> bool {
    let launches = |word: &str| {
        let program = word.trim_matches(['"', ',']).trim_end_matches("\\n").rsplit('/').next().unwrap_or(word);
        LAUNCHERS.contains(&program)
            || program.starts_with("python")
            || program.ends_with(".py")
            || program.ends_with(".sh")
    };
    !command.contains("pip install") && command.split_whitespace().any(launches)
}

/// The lines of a notebook that hand a command to the shell or run another file, and that may start Ray work.
pub fn shell_escapes(text: &str) -> impl Iterator<Item = Span> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let code = line.trim_start().trim_start_matches(['"', ' ']);
        let launches = code.starts_with("%run ") || code.strip_prefix('!').is_some_and(names_a_launcher);
        launches.then(|| Span::new(end - code.len(), end - (code.len() - code.trim_end().len())))
    })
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
