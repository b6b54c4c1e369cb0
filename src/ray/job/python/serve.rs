//! Serve's deployments, applications and handles.

pub mod config;

use super::arguments::{Basis, GroupRequest, Settings, as_count, entry, given, last_option};
use super::foreign::contents;
use super::groups::Capture;
use super::library::Ray;
use crate::ray::job::libraries::serve::{Deployment, Replica};
use crate::ray::job::plan::{Cause, Demand, Role, WorkId};
use crate::ray::model::bundle::Bundle;
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Content, Evaluated, Interpreter, Object, Place};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How deep applications are looked for, in one another and in the containers among their arguments.
const DEEPEST: usize = 24;

const REQUESTS_COME: Cause = Cause::Timing(
    "Once requests come, the application asks for more than has room: a replica of what is scaled to zero, or what its handlers start.",
    "Make room for that too.",
);

/// `serve.deployment(...)`, before it is given a function or a class.
struct DeploymentDecorator(Call);

/// A deployment before it is bound.
struct Unbound {
    /// `None` for one whose code is Serve's own.
    definition: Option<Object>,
    name: Rc<str>,
    layers: Vec<Call>,
    request: Option<GroupRequest>,
    basis: Basis,
}

/// What `bind` gives.
struct Application {
    unbound: Rc<Unbound>,
    bind: Call,
    /// It has been run, or is an argument of another.
    is_used: Cell<bool>,
}

/// A deployment that runs. The program's handles refer to it.
struct Running {
    deployment: Deployment,
    definition: Option<Object>,
    /// The arguments of its constructor, with handles in place of applications.
    arguments: Call,
    /// The first replica, and its state.
    replica: RefCell<Option<(Replica, Option<Object>)>>,
}

/// An application that runs.
#[derive(Default)]
struct Deployed {
    /// Each after those that it is given, so the ingress is last.
    deployments: Vec<Rc<Running>>,
    /// All that ends with it.
    work: Vec<WorkId>,
    has_had_requests: bool,
}

/// What Serve knows in one run of a program.
#[derive(Default)]
pub struct Instance {
    bound: Vec<Rc<Application>>,
    deployed: IndexMap<String, Deployed>,
    /// The methods that a web framework's decorators have made handlers of requests.
    pub routes: IndexSet<Rc<str>>,
    kept: Vec<Object>,
    has_run: bool,
    overrides: config::Overrides,
}

/// One call of `serve.run`.
#[derive(Default)]
struct Rollout {
    running: FxHashMap<*const Application, Rc<Running>>,
    deployed: Deployed,
    awaited: Vec<WorkId>,
}

fn handle_object(running: &Rc<Running>, place: Place) -> Object {
    Object::new(Content::Modelled(running.clone()), place)
}

impl Ray<'_> {
    pub fn serve_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        let place = call.place;
        Some(match name {
            "deployment" => {
                let decorator = Call { positional: vec![], ..call.clone() };
                match call.positional.first() {
                    Some(definition) => self.unbound(py, Some(definition), vec![decorator]),
                    None => Ok(Object::model(DeploymentDecorator(decorator), place)),
                }
            }
            "ingress" => Ok(self.identity(&Call { positional: vec![], ..call.clone() })),
            "batch" | "multiplexed" => Ok(self.identity(call)),
            "AutoscalingConfig" | "GangSchedulingConfig" | "RunTarget" => Ok(Settings::object(name, call)),
            "LLMConfig" => self
                .read_group(py, Callee::Llm, std::slice::from_ref(call), &mut Basis::default())
                .map(|_| Settings::object(name, call)),
            "build_llm_deployment" => self.llm_application(py, given(call, 0, "llm_config")?, place)?,
            "build_openai_app" => self.openai_application(py, call)?,
            "run" => Ok(self.run_application(py, call)),
            "run_many" => {
                let targets = given(call, 0, "targets")?.items()?;
                let targets: Vec<Call> =
                    targets.iter().map(|target| Settings::of(target, "RunTarget")).collect::<Option<_>>()?;
                let handles = targets.iter().map(|target| self.run_application(py, target)).collect();
                Ok(py.list(handles, place))
            }
            "delete" => {
                self.delete_application(given(call, 0, "name")?.as_str()?);
                Ok(Object::none(place))
            }
            "shutdown" => {
                let names: Vec<String> = self.serve.borrow().deployed.keys().cloned().collect();
                for name in names {
                    self.delete_application(&name);
                }
                Ok(Object::none(place))
            }
            "get_app_handle" => {
                let serve = self.serve.borrow();
                Ok(handle_object(serve.deployed.get(given(call, 0, "name")?.as_str()?)?.deployments.last()?, place))
            }
            "get_deployment_handle" => {
                let (serve, name) = (self.serve.borrow(), given(call, 0, "deployment_name")?.as_str()?);
                let mut all = serve.deployed.values().flat_map(|deployed| &deployed.deployments);
                Ok(handle_object(all.find(|running| &*running.deployment.origin.name == name)?, place))
            }
            _ => return None,
        })
    }

    pub fn serve_decorator(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let decorator = call.callee.modelled::<DeploymentDecorator>()?;
        Some(self.unbound(py, call.positional.first(), vec![decorator.0.clone()]))
    }

    pub fn serve_method(&self, py: &mut Interpreter, receiver: &Object, path: &str, call: &Call) -> Option<Evaluated> {
        if let Some(unbound) = receiver.modelled::<Unbound>() {
            return match path {
                "options" => Some(self.unbound(
                    py,
                    unbound.definition.as_ref(),
                    unbound.layers.iter().chain([call]).cloned().collect(),
                )),
                "bind" => Some(Ok(self.bind(unbound, call))),
                _ => None,
            };
        }
        let running = receiver.modelled::<Running>()?;
        match path.rsplit_once('.').unwrap_or(("__call__", path)) {
            (method, "remote") => Some(self.request(py, &running, method, call)),
            ("__call__", "options") if call.keyword("method_name").is_none() => Some(Ok(receiver.clone())),
            _ => None,
        }
    }

    fn unbound(&self, py: &mut Interpreter, definition: Option<&Object>, layers: Vec<Call>) -> Evaluated {
        let mut basis = Basis::default();
        let request = self.read_group(py, Callee::Deployment, &layers, &mut basis)?;
        let own_name = definition.and_then(|definition| Some(definition.definition()?.name));
        let name = last_option(&layers, "name")
            .and_then(Object::as_str)
            .map(Rc::from)
            .or(own_name)
            .unwrap_or("a deployment".into());
        let place = layers.last().map(|layer| layer.place).unwrap_or_default();
        Ok(Object::model(Unbound { definition: definition.cloned(), name, layers, request, basis }, place))
    }

    fn bind(&self, unbound: Rc<Unbound>, call: &Call) -> Object {
        let application = Rc::new(Application { unbound, bind: call.clone(), is_used: Cell::new(false) });
        let mut arguments: Vec<(Object, usize)> = call.arguments().map(|it| (it.clone(), 0)).collect();
        while let Some((argument, depth)) = arguments.pop() {
            match argument.modelled::<Application>() {
                Some(child) => child.is_used.set(true),
                None if depth < 2 => arguments.extend(contents(&argument).into_iter().map(|inner| (inner, depth + 1))),
                None => {}
            }
        }
        self.serve.borrow_mut().bound.push(application.clone());
        Object::new(Content::Modelled(application), call.place)
    }

    /// A model's deployment, given its `LLMConfig` or a dict of the same keys.
    fn llm_application(&self, py: &mut Interpreter, config: &Object, place: Place) -> Option<Evaluated> {
        let call = Settings::of(config, "LLMConfig").or_else(|| {
            let keyword = |(key, value): (Object, Object)| Some((key.as_str()?.into(), value));
            let keywords = config.entries()?.into_iter().map(keyword).collect::<Option<_>>()?;
            Some(Call { keywords, ..self.call_at(config.place()) })
        })?;
        let model = call.keyword("model_loading_config").and_then(|model| entry(model, "model_id"));
        let name = model.as_ref().and_then(Object::as_str).unwrap_or("a model").into();
        let mut basis = Basis::default();
        let request = self.read_group(py, Callee::Llm, std::slice::from_ref(&call), &mut basis);
        let bind = self.call_at(if call.place.file == place.file { call.place } else { place });
        Some(request.map(|request| {
            self.bind(Rc::new(Unbound { definition: None, name, layers: vec![], request, basis }), &bind)
        }))
    }

    /// The models, behind an ingress with Serve's defaults.
    fn openai_application(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let configs =
            entry(given(call, 0, "llm_serving_args")?, "llm_configs").filter(|configs| configs.unknown().is_none())?;
        let models: Vec<Evaluated> = configs
            .items()?
            .iter()
            .map(|config| self.llm_application(py, config, call.place))
            .collect::<Option<_>>()?;
        let ingress = Call {
            keywords: vec![("name".into(), Object::string("OpenAiIngress", call.place))],
            ..self.call_at(call.place)
        };
        Some(models.into_iter().collect::<Evaluated<Vec<_>>>().and_then(|positional| {
            let ingress = self.unbound(py, None, vec![ingress])?;
            let bind = Call { positional, ..self.call_at(call.place) };
            Ok(ingress.modelled::<Unbound>().map_or(ingress, |ingress| self.bind(ingress, &bind)))
        }))
    }

    /// `serve.run`, or one target of `serve.run_many`.
    fn run_application(&self, py: &mut Interpreter, call: &Call) -> Object {
        self.plan().connects = true;
        let target = given(call, 0, "target");
        let Some(application) = target.and_then(Object::modelled::<Application>) else {
            self.leave_unmodelled("The application that is run here was not followed.", call.place);
            return py.unknown(call.place);
        };
        // Under a name that is not known, it replaces no other.
        let name = given(call, 2, "name").map_or(Some("default"), Object::as_str);
        let name = name.map_or_else(|| format!("\0{}", self.serve.borrow().deployed.len()), str::to_owned);
        let handle = self.deploy(py, &application, name, call.place);
        if given(call, 1, "blocking").is_some_and(|blocking| blocking.truth() != Some(false)) {
            self.take_requests(py, call.place);
        }
        handle
    }

    /// A module that binds an application and runs none is there for `serve run`. Each must then fit by itself.
    pub fn run_bound_applications(&self, py: &mut Interpreter) -> Evaluated<()> {
        let bound = std::mem::take(&mut self.serve.borrow_mut().bound);
        let has_run_one = self.serve.borrow().has_run;
        for application in bound.iter().filter(|application| !has_run_one && !application.is_used.get()) {
            self.deploy(py, application, "default".into(), application.bind.place);
            self.take_requests(py, application.bind.place);
        }
        Ok(())
    }

    fn deploy(&self, py: &mut Interpreter, application: &Rc<Application>, name: String, place: Place) -> Object {
        self.serve.borrow_mut().has_run = true;
        self.delete_application(&name);
        let (mut rollout, first) = (Rollout::default(), self.plan().work.len());
        let ingress = self.roll_out(py, application, &mut rollout, 0);
        let mut plan = self.plan();
        rollout.deployed.work = plan.alive.range(first..).copied().collect();
        plan.detached.extend(&rollout.deployed.work);
        plan.wait_for_all(rollout.awaited, &self.location(place));
        drop(plan);
        self.serve.borrow_mut().deployed.insert(name, rollout.deployed);
        handle_object(&ingress, place)
    }

    fn delete_application(&self, name: &str) {
        let deployed = self.serve.borrow_mut().deployed.shift_remove(name);
        if let Some(deployed) = &deployed {
            self.plan().kill_all(deployed.work.iter().copied());
        }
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
        let is_application = |object: &Object| object.modelled::<Application>().is_some();
        let holds_one = |object: &Object| is_application(object) || contents(object).iter().any(is_application);
        if !is_application(argument) && !contents(argument).iter().any(holds_one) {
            return argument.clone();
        }
        if depth > DEEPEST || argument.unknown().is_some() {
            self.leave_unmodelled("Not all the deployments that are bound here could be worked out.", place);
            return py.unknown(place);
        }
        if let Some(application) = argument.modelled::<Application>() {
            return handle_object(&self.roll_out(py, &application, rollout, depth), place);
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

    fn deployment(&self, py: &Interpreter, application: &Application) -> Deployment {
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
                (deployment.group, deployment.actor.resources) = (Some(group), actor.unwrap_or_else(Bundle::new));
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
                py.call(definition, positional, keywords, place)
            }))
        });
        let mut first = running.replica.borrow_mut();
        match &*first {
            // The state of a further replica is kept too, since dropping it would end the actors that it started.
            Some(_) => self.serve.borrow_mut().kept.extend(instance),
            None => *first = Some((replica, instance)),
        }
    }

    /// Sends a request through a handle, which starts a replica if there is none.
    fn request(&self, py: &mut Interpreter, running: &Running, method: &str, call: &Call) -> Evaluated {
        if running.replica.borrow().is_none() {
            let first = self.plan().work.len();
            running.deployment.add_replicas(1, &self.recorder.plan, |replica| self.construct(py, running, replica));
            let mut serve = self.serve.borrow_mut();
            let owner = serve
                .deployed
                .values_mut()
                .find(|deployed| deployed.deployments.iter().any(|other| std::ptr::eq(&**other, running)));
            if let Some(deployed) = owner {
                deployed.work.extend(self.plan().alive.range(first..));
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
