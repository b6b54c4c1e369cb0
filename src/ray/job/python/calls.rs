//! Tasks and actors.

use super::arguments::{Basis, as_count, given, last_option};
use super::groups::Capture;
use super::refs::ObjectRef;
use super::{Ray, Recorder};
use crate::ray::job::plan::{Cause, Demand, HolderKind, Location, Needs, Role, WorkId};
use crate::ray::model::call::Target;
use crate::ray::read::calls::Callee;
use crate::report::wording::Quoted;
use crate::syntax::python::{Call, Changeable, Content, Evaluated, Interpreter, Interrupt, Object, Place};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

const MAY_POLL: Cause = Cause::Timing(
    "What this call returns may depend on a task that has no room, and the job may go on waiting for that.",
    "Make room for every task that reports to this actor.",
);
/// A longer list among a call's arguments is not searched for handles.
const MOST_SEARCHED: u64 = 64;

/// `ray.remote(...)`, before it is given a function or a class.
struct RemoteDecorator(Call);

/// A remote function or an actor class, with its options.
struct Remote {
    name: Rc<str>,
    /// The function or class. It is unknown if its module was not given.
    definition: Object,
    target: Target,
    /// The decorator, and then each `.options`.
    layers: Vec<Call>,
    demand: Demand,
    basis: Basis,
}

pub struct ActorHandle {
    pub work: WorkId,
    /// `None` once it is killed, or if its constructor raised an exception.
    instance: RefCell<Option<Object>>,
    group: Option<Capture>,
    /// Whether it takes the calls of one caller one at a time.
    is_serial: bool,
    /// The latest call, and who made it.
    latest_call: Cell<Option<(WorkId, WorkId)>>,
    restarts: bool,
    /// The work that has surely killed it.
    killed_by: Cell<Option<WorkId>>,
    /// Whether it was seen among the arguments of a remote call.
    is_passed: Cell<bool>,
    /// Where another process uses it without having been passed it. Ray keeps an actor for good once its handle is
    /// pickled along with a function.
    captured_at: RefCell<Option<Location>>,
    /// What its calls may change. It is set once another process than the one that started it has called it.
    changeable: OnceCell<Changeable>,
    recorder: Rc<Recorder>,
}

/// `handle.method.options(...)`.
struct MethodWithOptions {
    handle: Rc<ActorHandle>,
    method: Rc<str>,
    options: Call,
}

/// The actors that can be reached without a handle of the program's.
#[derive(Default)]
pub struct Directory {
    named: FxHashMap<String, Weak<ActorHandle>>,
    /// The names that are used in a namespace of their own somewhere, and so may be used twice.
    namespaced: FxHashSet<String>,
    /// Those that are detached, and those that code which was not followed may hold.
    kept: Vec<Rc<ActorHandle>>,
}

impl ActorHandle {
    /// Ends the actors that it started, and drops its state with the handles in that, in steps that follow its end.
    fn drop_state(&self) {
        let Some(instance) = self.instance.take() else { return };
        let Ok(mut plan) = self.recorder.plan.try_borrow_mut() else { return };
        let epilogue = plan.submit(Role::Epilogue(self.work), vec![]);
        plan.enter(epilogue);
        plan.clean_up(self.recorder.owned.borrow_mut().remove(&self.work).unwrap_or_default());
        drop(plan);
        drop(instance);
        let mut plan = self.recorder.plan.borrow_mut();
        plan.leave();
        plan.retract_if_empty(epilogue);
    }
}

impl Drop for ActorHandle {
    fn drop(&mut self) {
        if self.recorder.is_closed.get() {
            return;
        }
        if let Ok(mut plan) = self.recorder.plan.try_borrow_mut() {
            match self.captured_at.take() {
                Some(location) => {
                    let cause =
                        Cause::Unmodelled("A remote function that captures an actor's handle keeps it alive.".into());
                    plan.perhaps(cause, &location, |plan| plan.drop_handle(self.work));
                }
                None => plan.drop_handle(self.work),
            }
        }
        self.drop_state();
    }
}

fn note_passed(argument: &Object) {
    let items = argument.length().filter(|&length| length <= MOST_SEARCHED).and_then(|_| argument.items());
    for handle in items.iter().flatten().chain([argument]).filter_map(Object::modelled::<ActorHandle>) {
        handle.is_passed.set(true);
    }
}

fn handle_object(handle: Rc<ActorHandle>, place: Place) -> Object {
    Object::new(Content::Modelled(handle), place)
}

impl Ray<'_> {
    /// The actor that an object is a handle to.
    pub fn actor_behind(object: &Object) -> Option<WorkId> {
        object.modelled::<ActorHandle>().map(|handle| handle.work)
    }

    pub fn call_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        let first = call.positional.first();
        Some(match name {
            "remote" if call.name() == Some("ray.remote") => {
                let decorator = Call { positional: vec![], ..call.clone() };
                match first {
                    Some(definition) => self.remote(py, definition, Callee::Remote, vec![decorator]),
                    None => Ok(Object::model(RemoteDecorator(decorator), call.place)),
                }
            }
            "method" if call.name() == Some("ray.method") => Ok(self.identity(call)),
            "kill" => Ok(self.kill(given(call, 0, "actor")?, call)),
            "get_actor" => self.get_actor(py, call),
            "exit_actor" => {
                let mut plan = self.plan();
                if let Role::Method(actor) = plan.work[plan.current()].role {
                    plan.kill(actor);
                }
                Ok(Object::none(call.place))
            }
            _ => return None,
        })
    }

    pub fn call_decorator(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let decorator = call.callee.modelled::<RemoteDecorator>()?;
        Some(self.remote(py, call.positional.first()?, Callee::Remote, vec![decorator.0.clone()]))
    }

    /// An attribute of an actor class, such as a constant. Its methods are only reached through a handle.
    pub fn call_attribute(&self, py: &mut Interpreter, owner: &Object, name: &str, place: Place) -> Option<Object> {
        let remote = owner.modelled::<Remote>().filter(|_| !matches!(name, "remote" | "options" | "bind"))?;
        py.attribute(&remote.definition, name, place).ok()
    }

    pub fn call_method(&self, py: &mut Interpreter, receiver: &Object, path: &str, call: &Call) -> Option<Evaluated> {
        if let Some(remote) = receiver.modelled::<Remote>() {
            return match path {
                "remote" => Some(self.start(py, &remote, call)),
                "options" => {
                    let layers = remote.layers.iter().chain([call]).cloned().collect();
                    Some(self.remote(py, &remote.definition, Callee::Options, layers))
                }
                _ => None,
            };
        }
        if let Some(method) = receiver.modelled::<MethodWithOptions>().filter(|_| path == "remote") {
            return Some(self.call_actor(py, &method.handle, &method.method, Some(&method.options), call));
        }
        match path.rsplit_once('.')? {
            (method, "remote") => Some(self.call_actor(py, &*receiver.modelled()?, method, None, call)),
            (method, "options") => {
                let method =
                    MethodWithOptions { handle: receiver.modelled()?, method: method.into(), options: call.clone() };
                Some(Ok(Object::model(method, call.place)))
            }
            _ => None,
        }
    }

    /// `X.options(num_gpus=...)`, where the module of `X` was not given.
    pub fn options_of_unknown(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let asks =
            ["num_cpus", "num_gpus", "resources", "memory"].iter().any(|keyword| call.keyword(keyword).is_some());
        asks.then(|| self.remote(py, &call.callee, Callee::Options, vec![call.clone()]))
    }

    fn remote(&self, py: &mut Interpreter, definition: &Object, callee: Callee, layers: Vec<Call>) -> Evaluated {
        let (name, is_class) = match definition.definition() {
            Some(definition) => (definition.name, definition.is_class),
            None => {
                let qualified = definition.external_name().unwrap_or("a remote call");
                let name = qualified.trim_end_matches(".options").rsplit('.').next().unwrap_or_default();
                (name.into(), name.starts_with(char::is_uppercase))
            }
        };
        let (target, mut basis) = (if is_class { Target::Actor } else { Target::Task }, Basis::default());
        let demand = self.read_demand(py, callee, &layers, target, &mut basis)?;
        let place = layers.last().map_or(definition.place(), |layer| layer.place);
        Ok(Object::model(Remote { name, definition: definition.clone(), target, layers, demand, basis }, place))
    }

    fn start(&self, py: &mut Interpreter, remote: &Remote, call: &Call) -> Evaluated {
        let option = |keyword| last_option(&remote.layers, keyword);
        let name = option("name").and_then(Object::as_str).filter(|_| remote.target == Target::Actor);
        let may_exist = option("get_if_exists").and_then(Object::truth) == Some(true);
        if let Some(existing) = name.filter(|_| may_exist).and_then(|name| self.named_actor(name)) {
            return Ok(handle_object(existing, call.place));
        }
        if let Some(name) = name {
            self.claim_name(name, option("namespace").is_some(), call.place)?;
        }
        self.note_basis(&remote.basis);
        let origin = self.origin(py, &remote.name, call.place, &remote.basis.inputs);
        let (scope, group) = self.scope_of(&remote.layers, &remote.demand, remote.target, call.place)?;
        let (kind, needs) = match remote.target {
            Target::Task => (HolderKind::Task, Needs::Task(remote.demand.clone())),
            Target::Actor => (HolderKind::Actor, Needs::Actor(remote.demand.clone())),
        };
        let role = scope.map_or(Role::Process, |scope| Role::Asks(origin.holder(kind, needs, &mut self.plan()), scope));
        let (work, result) = self.run_remotely(py, role, None, group, call, |_| Ok(remote.definition.clone()))?;
        if remote.target == Target::Task {
            return Ok(self.refs_of(py, work, result, option("num_returns").and_then(as_count), call.place));
        }
        let is_async = remote.definition.definition().is_none_or(|definition| definition.is_async);
        let handle = Rc::new(ActorHandle {
            work,
            instance: RefCell::new(self.follow(result)),
            group,
            is_serial: !is_async
                && option("concurrency_groups").is_none()
                && option("max_concurrency").is_none_or(|most| most.as_int() == Some(1)),
            latest_call: Cell::new(None),
            restarts: option("max_restarts").is_some_and(|restarts| restarts.as_int() != Some(0)),
            killed_by: Cell::new(None),
            is_passed: Cell::new(false),
            captured_at: RefCell::new(None),
            changeable: OnceCell::new(),
            recorder: self.recorder.clone(),
        });
        let mut directory = self.actors.borrow_mut();
        directory.named.extend(name.map(|name| (name.to_owned(), Rc::downgrade(&handle))));
        if option("lifetime").and_then(Object::as_str) == Some("detached") {
            directory.kept.push(handle.clone());
            self.plan().detached.insert(work);
        } else {
            let plan = self.plan();
            self.recorder.owned.borrow_mut().entry(plan.process(plan.current())).or_default().push(work);
        }
        Ok(handle_object(handle, call.place))
    }

    /// Ray refuses a name that a live actor has in the same namespace.
    fn claim_name(&self, name: &str, has_namespace: bool, place: Place) -> Evaluated<()> {
        if has_namespace {
            self.actors.borrow_mut().namespaced.insert(name.to_owned());
        }
        let is_surely_alive = |work: WorkId| {
            let plan = self.plan();
            plan.alive.contains(&work) && plan.work[work].doubt.is_none() && !plan.is_in_doubt()
        };
        let is_taken = self.named_actor(name).is_some_and(|other| is_surely_alive(other.work));
        if !is_taken || self.actors.borrow().namespaced.contains(name) {
            return Ok(());
        }
        let message = format!("An actor named {} is still alive, so Ray refuses another.", Quoted(name));
        let help = "Give each actor a name of its own, or pass get_if_exists=True.";
        self.refuse_as(&["ActorAlreadyExistsError", "ValueError", "RayError"], place, message, help)
    }

    /// Submits work that starts once the refs among its arguments are ready, and evaluates its function within it.
    pub fn run_remotely(
        &self,
        py: &mut Interpreter,
        role: Role,
        after: Option<WorkId>,
        group: Option<Capture>,
        call: &Call,
        function: impl FnOnce(&mut Interpreter) -> Evaluated,
    ) -> Evaluated<(WorkId, Evaluated)> {
        let mut after = Vec::from_iter(after);
        for argument in call.positional.iter().chain(call.keywords.iter().map(|(_, value)| value)) {
            note_passed(argument);
        }
        let positional = call.positional.iter().map(|argument| self.resolve(argument, &mut after)).collect();
        let keywords =
            call.keywords.iter().map(|(keyword, value)| (keyword.clone(), self.resolve(value, &mut after))).collect();
        self.wait_for_unknown(call.spread.as_ref(), call.place);
        let work = self.plan().submit(role, after);
        self.plan().enter(work);
        let result = self.in_process(group, || {
            function(py).and_then(|function| py.call(&function, positional, keywords, call.place))
        });
        self.plan().leave();
        match result {
            Err(Interrupt::OutOfSteps) => Err(Interrupt::OutOfSteps),
            result => Ok((work, result)),
        }
    }

    fn call_actor(
        &self,
        py: &mut Interpreter,
        handle: &ActorHandle,
        method: &str,
        options: Option<&Call>,
        call: &Call,
    ) -> Evaluated {
        if method == "__ray_terminate__" {
            self.plan().drop_handle(handle.work);
        }
        let caller = self.plan().current();
        if handle.killed_by.get() == Some(caller) {
            let (message, help) =
                ("This calls an actor that the job has killed.", "Kill it later, or start a new one.");
            let died =
                self.refuse_as(&["ActorDiedError", "RayActorError", "RayError"], call.place, message.into(), help);
            return Ok(ObjectRef::object(None, died, call.place));
        }
        // Only a process that starts after the actor can have captured its handle.
        if self.plan().process(caller) > handle.work && !handle.is_passed.get() {
            handle.captured_at.replace(Some(self.location(call.place)));
        }
        let earlier =
            handle.latest_call.get().filter(|&(_, by)| by == caller && handle.is_serial).map(|(earlier, _)| earlier);
        let instance = handle.instance.borrow().clone().filter(|_| !method.starts_with("__ray_"));
        if let Some(instance) = &instance {
            self.doubt_order_of_calls(py, handle, instance)?;
        }
        // Ray takes the method from the class, even if an attribute of the instance hides it.
        let is_hidden = |instance: &&Object| matches!(instance.content(), Content::Instance(own) if own.attributes.get(method).is_some());
        let hiding = instance.as_ref().filter(is_hidden);
        let with_self = hiding.map(|own| Call {
            positional: [own].into_iter().chain(&call.positional).cloned().collect(),
            ..call.clone()
        });
        let call = with_self.as_ref().unwrap_or(call);
        let function = |py: &mut Interpreter| match hiding.and_then(Object::class).or(instance.clone()) {
            Some(owner) => py.attribute(&owner, method, call.place),
            None => Ok(self.inert(call.place)),
        };
        let (work, result) = self.run_remotely(py, Role::Method(handle.work), earlier, handle.group, call, function)?;
        if handle.is_serial {
            self.blocking.borrow_mut().note_serial_call(&self.plan(), work, self.location(call.place));
        }
        // The evaluator has already run what the caller's tasks tell the actor, so it sees no loop that polls for that.
        let report = handle.latest_call.replace(Some((work, caller))).filter(|&(_, by)| by > caller);
        let answers = !handle.is_serial || result.as_ref().is_ok_and(|result| !result.is_none());
        if let Some((report, _)) = report.filter(|_| answers) {
            let (mut plan, location) = (self.plan(), self.location(call.place));
            plan.enter(work);
            plan.perhaps(MAY_POLL, &location, |plan| plan.wait_for_all(vec![report], &location));
            plan.leave();
        }
        let returns = options.and_then(|options| options.keyword("num_returns")).and_then(as_count);
        Ok(self.refs_of(py, work, result, returns, call.place))
    }

    /// The calls of several processes may reach an actor in any order, so none can count on what the others change.
    fn doubt_order_of_calls(&self, py: &mut Interpreter, handle: &ActorHandle, instance: &Object) -> Evaluated<()> {
        let plan = self.plan();
        if plan.process(plan.current()) != plan.process(plan.work[handle.work].submitter) {
            handle.changeable.get_or_init(|| py.changeable_in(instance));
        }
        drop(plan);
        handle.changeable.get().map_or(Ok(()), |changeable| py.forget_changeable(instance, changeable))
    }

    fn kill(&self, actor: &Object, call: &Call) -> Object {
        let place = call.place;
        if let Some(handle) = actor.modelled::<ActorHandle>() {
            if handle.restarts && call.keyword("no_restart").and_then(Object::truth) == Some(false) {
                return Object::none(place);
            }
            self.plan().kill(handle.work);
            if !self.plan().is_in_doubt() {
                handle.killed_by.set(Some(self.plan().current()));
                self.actors.borrow_mut().named.retain(|_, named| !std::ptr::eq(named.as_ptr(), &*handle));
                handle.drop_state();
            }
        } else if let Some(unknown) = actor.unknown() {
            // It may be any actor, if nothing narrows that down.
            let mut victims: Vec<WorkId> = actor
                .alternatives()
                .iter()
                .filter_map(Object::modelled::<ActorHandle>)
                .map(|handle| handle.work)
                .collect();
            let mut plan = self.plan();
            if victims.is_empty() {
                victims = plan
                    .alive
                    .iter()
                    .copied()
                    .filter(|&work| matches!(plan.needs(work), Some(Needs::Actor(_))))
                    .collect();
            }
            plan.perhaps(self.cause_of(&unknown), &self.location(unknown.place), |plan| plan.kill_all(victims));
        }
        Object::none(place)
    }

    fn named_actor(&self, name: &str) -> Option<Rc<ActorHandle>> {
        self.actors.borrow().named.get(name)?.upgrade()
    }

    /// An actor that the job did not start may be there from before, so that is unknown.
    fn get_actor(&self, py: &mut Interpreter, call: &Call) -> Evaluated {
        let named = given(call, 0, "name").and_then(Object::as_str).and_then(|name| self.named_actor(name));
        Ok(named.map_or_else(|| py.unknown(call.place), |handle| handle_object(handle, call.place)))
    }

    /// Code that was not followed may keep a handle or not, and may wait for the actor or not.
    pub fn give_away(&self, handle: Rc<ActorHandle>, cause: Cause, place: Place) {
        let location = self.location(place);
        self.plan().perhaps(cause, &location, |plan| {
            plan.wait_for_all(vec![handle.work], &location);
        });
        self.perhaps_drop(handle.work, place);
        self.actors.borrow_mut().kept.push(handle);
    }
}
