//! Starts the replicas of an application, sends them requests, and ends them.

use super::{Application, Deployed, Running, Unbound, applications_in, handle_object};
use crate::ray::job::libraries::serve::{Deployment, Replica};
use crate::ray::job::plan::{Cause, Demand, Prefix, Role, WorkId};
use crate::ray::job::python::Ray;
use crate::ray::job::python::arguments::{GroupRequest, as_count, entry, last_option};
use crate::ray::job::python::groups::Capture;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// How deep applications are looked for, in one another and in the containers among their arguments.
const DEEPEST: usize = 24;

const PACK_SWITCHES: [&str; 2] =
    ["RAY_SERVE_USE_PACK_SCHEDULING_STRATEGY", "RAY_SERVE_USE_COMPACT_SCHEDULING_STRATEGY"];

const REQUESTS_COME: Cause = Cause::Timing(
    "Once requests come, the application asks for more than has room: a replica of what is scaled to zero, or what its handlers start.",
    "Make room for that too.",
);

/// One call of `serve.run`.
#[derive(Default)]
struct Rollout {
    running: FxHashMap<*const Application, Rc<Running>>,
    deployed: Deployed,
    awaited: Vec<WorkId>,
}

impl Ray<'_> {
    pub(super) fn deploy(
        &self,
        py: &mut Interpreter,
        application: &Rc<Application>,
        name: String,
        prefix: Option<Prefix>,
        place: Place,
    ) -> Object {
        self.serve.borrow_mut().has_run = true;
        if PACK_SWITCHES.iter().any(|switch| self.mentions(switch)) {
            self.leave_unmodelled("Serve may be set to pack its replicas, and they were counted as spread.", place);
        }
        self.delete_application(&name);
        let (mut rollout, first) = (Rollout::default(), self.plan().work.len());
        let ingress = self.roll_out(py, application, &mut rollout, 0);
        let mut plan = self.plan();
        plan.add_to_application(&name, first).prefix = prefix;
        plan.wait_for_all(rollout.awaited, &self.location(place));
        drop(plan);
        self.serve.borrow_mut().deployed.insert(name, rollout.deployed);
        handle_object(&ingress, place)
    }

    pub(super) fn delete_application(&self, name: &str) {
        let _dropped_last = self.serve.borrow_mut().deployed.shift_remove(name);
        self.plan().end_application(name);
    }

    /// Starts a deployment after those that it is given. Each `bind` is a deployment of its own, however often it is used.
    fn roll_out(
        &self,
        py: &mut Interpreter,
        application: &Rc<Application>,
        rollout: &mut Rollout,
        depth: usize,
    ) -> Rc<Running> {
        if let Some(running) = rollout.running.get(&Rc::as_ptr(application)) {
            return running.clone();
        }
        application.is_used.set(true);
        let bind = &application.bind;
        let positional =
            bind.positional.iter().map(|argument| self.with_handles(py, argument, rollout, depth + 1)).collect();
        let keywords = bind
            .keywords
            .iter()
            .map(|(keyword, value)| (keyword.clone(), self.with_handles(py, value, rollout, depth + 1)))
            .collect();
        let running = Rc::new(Running {
            user_config: self.user_config(&application.unbound),
            deployment: self.configured(py, application),
            definition: application.unbound.definition.clone(),
            arguments: Call { positional, keywords, ..bind.clone() },
            replica: RefCell::new(None),
        });
        rollout
            .awaited
            .extend(running.deployment.start(&self.recorder.plan, |replica| self.construct(py, &running, replica)));
        rollout.running.insert(Rc::as_ptr(application), running.clone());
        rollout.deployed.deployments.push(running.clone());
        running
    }

    /// An argument of `bind` as the constructor gets it.
    fn with_handles(&self, py: &mut Interpreter, argument: &Object, rollout: &mut Rollout, depth: usize) -> Object {
        let place = argument.place();
        let within = applications_in(argument);
        if within.is_empty() {
            return argument.clone();
        }
        if depth > DEEPEST || argument.unknown().is_some() {
            self.leave_unmodelled("Not all the deployments that are bound here could be worked out.", place);
            return py.unknown(place);
        }
        if let Some(application) = argument.modelled::<Application>() {
            return handle_object(&self.roll_out(py, &application, rollout, depth), place);
        }
        if argument.class().is_some() {
            // An instance keeps its applications, so a request through one of them is uncounted.
            for application in &within {
                self.roll_out(py, application, rollout, depth);
            }
            return argument.clone();
        }
        let mut inner = |py: &mut Interpreter, object: &Object| self.with_handles(py, object, rollout, depth + 1);
        match argument.entries() {
            Some(entries) => {
                let entries = entries.into_iter().map(|(key, value)| (key, inner(py, &value))).collect();
                py.dict(entries, place)
            }
            None => {
                let items = argument.items().unwrap_or_default().iter().map(|item| inner(py, item)).collect();
                py.list(items, place)
            }
        }
    }

    pub(super) fn deployment(&self, py: &Interpreter, application: &Application) -> Deployment {
        let Unbound { name, layers, request, basis, .. } = &*application.unbound;
        self.note_basis(basis);
        let origin = self.origin(py, name, application.bind.place, &basis.inputs);
        let initial = last_option(layers, "autoscaling_config").and_then(|config| entry(config, "initial_replicas"));
        let mut deployment = Deployment {
            origin,
            actor: Demand::default(),
            group: None,
            replicas: request.as_ref().map_or(1, |request| request.copies),
            initial_replicas: initial.as_ref().and_then(as_count),
        };
        match request.clone() {
            Some(GroupRequest { mut group, is_one_actor: true, .. }) => {
                deployment.actor.resources = group.bundles.pop().unwrap_or_default();
                deployment.actor.selector = group.bundle_label_selector.pop().unwrap_or_default();
            }
            Some(GroupRequest { group, actor, .. }) => {
                (deployment.group, deployment.actor.resources) = (Some(group), actor.unwrap_or_default());
            }
            None => {}
        }
        if let Some(most @ 1..) = last_option(layers, "max_replicas_per_node").and_then(as_count) {
            deployment.limit_per_node(most, &self.plan());
        }
        deployment
    }

    fn construct(&self, py: &mut Interpreter, running: &Running, replica: Replica) {
        let Call { positional, keywords, place, .. } = running.arguments.clone();
        let instance = running.definition.as_ref().and_then(|definition| {
            if definition.definition().is_some_and(|definition| !definition.is_class) {
                return Some(definition.clone());
            }
            self.follow(self.in_process(replica.group.map(Capture::of_children), || {
                let instance = py.call(definition, positional, keywords, place)?;
                self.reconfigure(py, running, &instance, place)?;
                Ok(instance)
            }))
        });
        let mut first = running.replica.borrow_mut();
        match &*first {
            // The state of a further replica is kept too, since dropping it would end the actors that it started.
            Some(_) => self.serve.borrow_mut().kept.extend(instance),
            None => *first = Some((replica, instance)),
        }
    }

    /// A replica is only ready once its `reconfigure` has been through the `user_config`.
    fn reconfigure(&self, py: &mut Interpreter, running: &Running, instance: &Object, place: Place) -> Evaluated<()> {
        let method = py.attribute(instance, "reconfigure", place).ok().filter(|method| method.definition().is_some());
        let Some(method) = method else { return Ok(()) };
        match running.user_config.clone().filter(|config| !config.is_unknown()) {
            Some(config) => _ = py.call(&method, vec![config], vec![], place)?,
            // Serve also calls one that takes a rank, and a config may come later.
            None => self.try_callback(py, &method, &"reconfigure".into(), place),
        }
        Ok(())
    }

    /// Sends a request through a handle, which starts a replica if there is none.
    pub(super) fn request(&self, py: &mut Interpreter, running: &Running, method: &str, call: &Call) -> Evaluated {
        if running.replica.borrow().is_none() {
            let first = self.plan().work.len();
            running.deployment.add_replicas(1, &self.recorder.plan, |replica| self.construct(py, running, replica));
            let is_own = |deployed: &Deployed| deployed.deployments.iter().any(|other| std::ptr::eq(&**other, running));
            if let Some((name, _)) = self.serve.borrow().deployed.iter().find(|(_, deployed)| is_own(deployed)) {
                self.plan().add_to_application(name, first);
            }
        }
        let Some((replica, instance)) = running.replica.borrow().clone() else { return Ok(py.unknown(call.place)) };
        let function = |py: &mut Interpreter| match instance {
            Some(function) if function.definition().is_some() => Ok(function),
            Some(instance) => py.attribute(&instance, method, call.place).or_else(|_| Ok(self.inert(call.place))),
            None => Ok(self.inert(call.place)),
        };
        let (work, result) = self.run_remotely(
            py,
            Role::Method(replica.actor),
            None,
            replica.group.map(Capture::of_children),
            call,
            function,
        )?;
        Ok(self.refs_of(py, work, result, None, call.place))
    }

    /// Lets every deployment have a request of any sort, as may happen once the applications can be reached by HTTP.
    pub fn take_requests(&self, py: &mut Interpreter, place: Place) {
        let mut serve = self.serve.borrow_mut();
        let fresh = serve.deployed.values_mut().filter_map(|deployed| {
            (!std::mem::replace(&mut deployed.has_had_requests, true)).then(|| deployed.deployments.clone())
        });
        let deployments: Vec<Rc<Running>> = fresh.flatten().collect();
        let methods: Vec<Rc<str>> = ["__call__".into()].into_iter().chain(serve.routes.iter().cloned()).collect();
        drop(serve);
        for running in deployments {
            let location = running.deployment.origin.location.clone();
            self.plan().begin_doubt(REQUESTS_COME, location.clone());
            let first = self.plan().work.len();
            for method in &methods {
                let has_method = |class: &Object| {
                    py.attribute(class, method, place).is_ok_and(|method| method.definition().is_some())
                };
                if &**method == "__call__" || running.definition.as_ref().is_some_and(has_method) {
                    _ = self.request(py, &running, method, &self.call_at(place));
                }
            }
            let mut plan = self.plan();
            let requests =
                (first..plan.work.len()).filter(|&work| matches!(plan.work[work].role, Role::Method(_))).collect();
            plan.wait_for_all(requests, &location);
            plan.end_doubt();
        }
    }
}
