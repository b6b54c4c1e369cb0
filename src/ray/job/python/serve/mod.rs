//! Serve's deployments, applications and handles.

pub mod config;
mod llm;
mod prefixes;
mod running;

use super::Ray;
use super::arguments::{Basis, GroupRequest, Settings, given, last_option};
use super::foreign::contents;
use crate::ray::job::libraries::serve::{Deployment, Replica};
use crate::ray::job::plan::Prefix;
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Content, Evaluated, Interpreter, Object, Place};
use indexmap::{IndexMap, IndexSet};

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

/// How many of the objects within one argument of `bind` are looked at.
const MOST_LOOKED_AT: usize = 4096;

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
    user_config: Option<Object>,
    /// The first replica, and its state.
    replica: RefCell<Option<(Replica, Option<Object>)>>,
}

/// An application that this program runs.
#[derive(Default)]
struct Deployed {
    /// Each after those that it is given, so the ingress is last.
    deployments: Vec<Rc<Running>>,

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

/// The applications that an argument of `bind` is or holds, however deep, but not those that they are given.
fn applications_in(argument: &Object) -> Vec<Rc<Application>> {
    let (mut found, mut to_visit) = (vec![], VecDeque::from([argument.clone()]));
    for _ in 0..MOST_LOOKED_AT {
        let Some(object) = to_visit.pop_front() else { break };
        found.extend(object.modelled::<Application>());
        let inner = match object.content() {
            Content::Instance(instance) => instance.attributes.entries().into_iter().map(|(_, value)| value).collect(),
            _ => contents(&object),
        };
        let may_hold_one = |inner: &Object| inner.as_number().is_none() && inner.as_str().is_none();
        to_visit.extend(inner.into_iter().filter(may_hold_one).take(MOST_LOOKED_AT - to_visit.len()));
    }
    found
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
            "run" => self.run_application(py, call),
            "run_many" => {
                let targets = given(call, 0, "targets")?.items()?;
                let targets: Vec<Call> =
                    targets.iter().map(|target| Settings::of(target, "RunTarget")).collect::<Option<_>>()?;
                let handles: Evaluated<_> = targets.iter().map(|target| self.run_application(py, target)).collect();
                handles.map(|handles| py.list(handles, place))
            }
            "delete" => {
                match given(call, 0, "name")?.as_str() {
                    Some(name) => self.delete_application(name),
                    None => self.plan().doubt_prefixes(),
                }
                Ok(Object::none(place))
            }
            "shutdown" => {
                let _dropped_last = std::mem::take(&mut self.serve.borrow_mut().deployed);
                self.plan().end_all_applications();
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
        for child in call.arguments().flat_map(applications_in) {
            child.is_used.set(true);
        }
        self.serve.borrow_mut().bound.push(application.clone());
        Object::new(Content::Modelled(application), call.place)
    }

    /// `serve.run`, or one target of `serve.run_many`.
    fn run_application(&self, py: &mut Interpreter, call: &Call) -> Evaluated {
        self.plan().connects = true;
        let target = given(call, 0, "target");
        let Some(application) = target.and_then(Object::modelled::<Application>) else {
            self.leave_unmodelled("The application that is run here was not followed.", call.place);
            return Ok(py.unknown(call.place));
        };
        // Under a name that is not known, it replaces no other.
        let name = given(call, 2, "name").map_or(Some("default"), Object::as_str);
        let prefix = Prefix::of(call, name.is_some() && !self.plan().is_in_doubt());
        let name = name.map_or_else(|| format!("\0{}", self.plan().work.len()), str::to_owned);
        if let Some(prefix) = &prefix {
            self.claim_prefix(prefix, &name, call.place)?;
        }
        let handle = self.deploy(py, &application, name, prefix, call.place);
        if given(call, 1, "blocking").is_some_and(|blocking| blocking.truth() != Some(false)) {
            self.take_requests(py, call.place);
        }
        Ok(handle)
    }

    /// A module that binds an application and runs none is there for `serve run`. Each must then fit by itself.
    pub fn run_bound_applications(&self, py: &mut Interpreter) -> Evaluated<()> {
        let bound = std::mem::take(&mut self.serve.borrow_mut().bound);
        let has_run_one = self.serve.borrow().has_run;
        for application in bound.iter().filter(|application| !has_run_one && !application.is_used.get()) {
            self.deploy(py, application, "default".into(), None, application.bind.place);
            self.take_requests(py, application.bind.place);
        }
        Ok(())
    }
}
