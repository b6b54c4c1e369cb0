//! Tasks and actors.

use super::arguments::{Basis, as_count, given, last_option};
use super::groups::Capture;
use super::library::{Ray, Recorder};
use crate::ray::job::plan::{Cause, Demand, HolderKind, Needs, Role, WorkId};
use crate::ray::model::call::Target;
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Content, Evaluated, Interpreter, Interrupt, Object, Place};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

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
    /// Those that are detached, and those that code which was not followed may hold.
    kept: Vec<Rc<ActorHandle>>,
}

impl ActorHandle {
    /// Drops the actor's own state, and with it the handles that it holds, in steps that follow its end.
    fn drop_state(&self) {
        let Some(instance) = self.instance.take() else { return };
        let Ok(mut plan) = self.recorder.plan.try_borrow_mut() else { return };
        let epilogue = plan.submit(Role::Epilogue(self.work), vec![]);
        plan.enter(epilogue);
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
            plan.drop_handle(self.work);
        }
        self.drop_state();
    }
}

fn handle_object(handle: Rc<ActorHandle>, place: Place) -> Object {
    Object::new(Content::Modelled(handle), place)
}

impl Ray<'_> {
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
            "kill" => Ok(self.kill(given(call, 0, "actor")?, call.place)),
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
        self.note_basis(&remote.basis);
        let origin = self.origin(py, &remote.name, call.place, &remote.basis.inputs);
        let (scope, group) = self.scope_of(&remote.layers, &remote.demand, remote.target, call.place)?;
        let (kind, needs) = match remote.target {
            Target::Task => (HolderKind::Task, Needs::Task(remote.demand.clone())),
            Target::Actor => (HolderKind::Actor, Needs::Actor(remote.demand.clone())),
        };
        let role = scope.map_or(Role::Process, |scope| Role::Asks(origin.holder(kind, needs, &mut self.plan()), scope));
        let (work, result) =
            self.run_remotely(py, role, None, group.clone(), call, |_| Ok(remote.definition.clone()))?;
        if remote.target == Target::Task {
            return Ok(self.refs_of(py, work, result, option("num_returns").and_then(as_count), call.place));
        }
        let is_async = remote.definition.definition().is_none_or(|definition| definition.is_async);
        let handle = Rc::new(ActorHandle {
            work,
            instance: RefCell::new(self.follow(result)),
            group,
            is_serial: !is_async && option("max_concurrency").or(option("concurrency_groups")).is_none(),
            latest_call: Cell::new(None),
            recorder: self.recorder.clone(),
        });
        let mut directory = self.actors.borrow_mut();
        directory.named.extend(name.map(|name| (name.to_owned(), Rc::downgrade(&handle))));
        if option("lifetime").and_then(Object::as_str) == Some("detached") {
            directory.kept.push(handle.clone());
            self.plan().detached.insert(work);
        }
        Ok(handle_object(handle, call.place))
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
        let earlier =
            handle.latest_call.get().filter(|&(_, by)| by == caller && handle.is_serial).map(|(earlier, _)| earlier);
        let instance = handle.instance.borrow().clone().filter(|_| !method.starts_with("__ray_"));
        let function = |py: &mut Interpreter| match &instance {
            Some(instance) => py.attribute(instance, method, call.place),
            None => Ok(self.inert(call.place)),
        };
        let (work, result) =
            self.run_remotely(py, Role::Method(handle.work), earlier, handle.group.clone(), call, function)?;
        handle.latest_call.set(Some((work, caller)));
        let returns = options.and_then(|options| options.keyword("num_returns")).and_then(as_count);
        Ok(self.refs_of(py, work, result, returns, call.place))
    }

    fn kill(&self, actor: &Object, place: Place) -> Object {
        if let Some(handle) = actor.modelled::<ActorHandle>() {
            self.plan().kill(handle.work);
            if !self.plan().is_in_doubt() {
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
