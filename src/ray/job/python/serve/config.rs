//! An application as a Serve config names it. What the config says of a deployment replaces what its code does.

use super::{Application as Bound, Unbound};
use crate::ray::job::libraries::serve::Deployment;
use crate::ray::job::plan::{Cause, Prefix};
use crate::ray::job::python::Ray;
use crate::ray::job::python::arguments::last_option;
use crate::ray::read::serve::at_capacity;
use crate::report::wording::Quoted;
use crate::syntax::python::{Call, Content, Evaluated, FileId, Interpreter, Object, Place};
use crate::syntax::tree::{Data, Item};
use indexmap::IndexMap;
use std::cell::Cell;
use std::rc::Rc;

/// The options that bear on what a deployment asks for, each with those of its own keys that do, if not all.
const OPTIONS: &[(&str, &[&str])] = &[
    ("num_replicas", &[]),
    ("autoscaling_config", &["min_replicas", "initial_replicas", "max_replicas"]),
    (
        "ray_actor_options",
        &["num_cpus", "num_gpus", "memory", "resources", "accelerator_type", "label_selector", "fallback_strategy"],
    ),
    ("max_replicas_per_node", &[]),
    ("placement_group_bundles", &[]),
    ("placement_group_strategy", &[]),
    ("placement_group_bundle_label_selector", &[]),
    ("gang_scheduling_config", &[]),
    ("deployment_actors", &[]),
    ("user_config", &[]),
];

/// The numbers that a user may want to lower. Each is an input, named after its deployment or model.
const COUNTS: &[&str] =
    &["num_replicas", "min_replicas", "num_cpus", "num_gpus", "tensor_parallel_size", "pipeline_parallel_size"];

pub struct Application<'a> {
    pub name: &'a str,
    pub config: &'a Item,
    /// Where the config is written.
    pub file: FileId,
    /// The module and the attribute of its `import_path`, unless that module is not given.
    pub code: Option<(&'a str, &'a str)>,
    pub target_capacity: Option<f64>,
    pub model_files: Vec<ModelFile>,
}

/// A file that `llm_configs` names.
pub struct ModelFile {
    pub written: String,
    pub file: FileId,
    pub config: Item,
}

/// What the config of the application that is being deployed changes.
#[derive(Default)]
pub struct Overrides {
    /// By the name of a deployment. Each is taken out once it is used.
    options: IndexMap<Rc<str>, Call>,
    target_capacity: Option<f64>,
}

impl Ray<'_> {
    pub fn run_configured(&self, py: &mut Interpreter, application: &Application) -> Evaluated<()> {
        let Application { config, file, target_capacity, .. } = *application;
        let import_path = config.get("import_path").unwrap_or(config);
        let place = Place { file, span: import_path.span() };
        self.plan().connects = true;
        let listed =
            config.children_at(&["deployments"]).iter().map(|options| self.options_of(py, options, file)).collect();
        let built = self.build(py, application, place)?;
        let bound = match built.as_ref().and_then(Object::modelled::<Bound>) {
            Some(bound) => {
                self.serve.borrow_mut().overrides = Overrides { options: listed, target_capacity };
                Some(bound)
            }
            None => {
                let name = import_path.as_str().unwrap_or("The application's code");
                self.plan().leave_uncounted(Cause::Code(name.into()), &self.location(place));
                self.serve.borrow_mut().overrides.target_capacity = target_capacity;
                self.stand_in(py, listed, place)?
            }
        };
        if let Some(bound) = bound {
            // It may be ended by hand before the job's next program runs.
            let path = config.entry("route_prefix").map_or(Some("/"), Item::as_str);
            let prefix = path.map(|path| Prefix { path: Some(path.to_owned()), is_certain: false });
            self.deploy(py, &bound, application.name.to_owned(), prefix, place);
            self.take_requests(py, place);
        }
        let unused = self.serve.borrow_mut().overrides.options.pop();
        match unused {
            // A deployment that is bound twice gets a number after its name.
            Some((name, options))
                if self.plan().uncounted.is_empty() && !name.ends_with(|last: char| last.is_ascii_digit()) =>
            {
                let message =
                    format!("Serve refuses the config, since the application has no deployment {}.", Quoted(&name));
                self.refuse(options.place, message, "Use the name of a deployment that the application binds.")
            }
            Some((name, options)) => {
                self.leave_unmodelled(
                    &format!("No deployment {} was found, so its options are not counted.", Quoted(&name)),
                    options.place,
                );
                Ok(())
            }
            None => Ok(()),
        }
    }

    /// What the `import_path` names or, if that is a function, what it gives for the config's `args`.
    fn build(&self, py: &mut Interpreter, application: &Application, place: Place) -> Evaluated<Option<Object>> {
        let Some((module, attribute)) = application.code else { return Ok(None) };
        let module = py.import(module)?;
        let target = py.attribute(&module, attribute, place)?;
        if target.modelled::<Bound>().is_some() {
            return Ok(Some(target));
        }
        let args = match application.config.get("args") {
            Some(args) => object_of(py, args, application.file, "args", &application.model_files),
            None => py.dict(vec![], place),
        };
        py.call(&target, vec![args], vec![], place).map(Some)
    }

    /// A deployment's name, and its options as a call of `.options`.
    fn options_of(&self, py: &mut Interpreter, deployment: &Item, file: FileId) -> (Rc<str>, Call) {
        let name = deployment.get("name").and_then(Item::as_str).unwrap_or("a deployment");
        let mut call = self.call_at(Place { file, span: deployment.get("name").unwrap_or(deployment).span() });
        for &(option, keys) in OPTIONS {
            // Only an autoscaling_config is taken away by a null.
            let Some(value) =
                deployment.entry(option).filter(|value| !value.is_null() || option == "autoscaling_config")
            else {
                continue;
            };
            let is_kept = |entry: &&Item| keys.is_empty() || keys.contains(&entry.key());
            let kept = value
                .shape()
                .map(|shape| Data::container(shape, value.children().iter().filter(is_kept).cloned().collect()));
            let value = kept.map_or(value.clone(), |kept| kept.at(value.site()));
            call.keywords.push((option.into(), object_of(py, &value, file, name, &[])));
        }
        (name.into(), call)
    }

    /// An application of the listed deployments alone, each with the least that its unknown code may ask for.
    fn stand_in(
        &self,
        py: &mut Interpreter,
        listed: IndexMap<Rc<str>, Call>,
        place: Place,
    ) -> Evaluated<Option<Rc<Bound>>> {
        let mut bound = vec![];
        for (name, mut options) in listed {
            let no_cpu = py.dict(vec![(Object::string("num_cpus", place), Object::int(0, place))], place);
            let keywords = vec![("name".into(), Object::string(&name, place)), ("ray_actor_options".into(), no_cpu)];
            let (code, bind) = (Call { keywords, ..self.call_at(place) }, self.call_at(options.place));
            if options.keyword("placement_group_bundles").is_none() {
                options.keywords.retain(|(keyword, _)| !keyword.starts_with("placement_group"));
            }
            bound.extend(
                self.unbound(py, None, vec![code, options])?.modelled::<Unbound>().map(|unbound| (unbound, bind)),
            );
        }
        let Some((ingress, bind)) = bound.pop() else { return Ok(None) };
        let positional = bound.into_iter().map(|(unbound, bind)| self.bind(unbound, &bind)).collect();
        Ok(self.bind(ingress, &Call { positional, ..bind }).modelled::<Bound>())
    }

    /// The `user_config` of a deployment that is yet to be [`Self::configured`].
    pub(super) fn user_config(&self, Unbound { name, layers, .. }: &Unbound) -> Option<Object> {
        let serve = self.serve.borrow();
        let listed = serve.overrides.options.get(name).and_then(|options| options.keyword("user_config"));
        listed.or_else(|| last_option(layers, "user_config")).cloned()
    }

    /// A bound deployment, as the config changes it.
    pub(super) fn configured(&self, py: &mut Interpreter, bound: &Bound) -> Deployment {
        let Unbound { definition, name, layers, .. } = &*bound.unbound;
        let options = self.serve.borrow_mut().overrides.options.shift_remove(name);
        let changed = options.and_then(|options| {
            if layers.is_empty() {
                self.leave_unmodelled(
                    "The options that a config gives a model's deployment are not counted.",
                    options.place,
                );
                return None;
            }
            let bind = self.call_at(options.place);
            let unbound =
                self.follow(self.unbound(py, definition.as_ref(), layers.iter().cloned().chain([options]).collect()))?;
            Some(Bound { unbound: unbound.modelled()?, bind, is_used: Cell::new(true) })
        });
        let mut deployment = self.deployment(py, changed.as_ref().unwrap_or(bound));
        if let Some(percent) = self.serve.borrow().overrides.target_capacity {
            for replicas in [&mut deployment.replicas].into_iter().chain(&mut deployment.initial_replicas) {
                *replicas = at_capacity(*replicas as u64, percent) as usize;
            }
        }
        deployment
    }
}

/// A part of a config as Python gets it, with each model's file in place of its path. `owner` names its inputs.
fn object_of(py: &mut Interpreter, item: &Item, file: FileId, owner: &str, models: &[ModelFile]) -> Object {
    let place = Place { file, span: item.span() };
    if let Some(model) = models.iter().find(|model| item.as_str() == Some(&model.written)) {
        return object_of(py, &model.config, model.file, owner, &[]);
    }
    let owner = item.at_path(&["model_loading_config", "model_id"]).and_then(Item::as_str).unwrap_or(owner);
    let content = match item.data() {
        Data::Null => Content::None,
        Data::Bool(value) => Content::Bool(*value),
        Data::Integer(number) => Content::number(*number),
        Data::Float(number) => Content::Float(*number),
        // Serve's schema reads a number in quotes.
        Data::String(text) => item
            .as_decimal()
            .filter(|_| owner != "args" && COUNTS.contains(&item.key()))
            .map_or(Content::Str(text.clone()), Content::number),
        Data::Container(..) => {
            let values: Vec<Object> =
                item.children().iter().map(|child| object_of(py, child, file, owner, models)).collect();
            let keys = item.children().iter().map(|child| Object::string(child.key(), place));
            return if item.is_map() { py.dict(keys.zip(values).collect(), place) } else { py.list(values, place) };
        }
        Data::Unknown(_) | Data::Foreign(_) | Data::Past(_) => return py.unknown(place),
    };
    let object = Object::literal(content, place);
    let is_input = COUNTS.contains(&item.key()) || owner == "args" && !item.key().is_empty();
    if is_input { py.constant(&format!("{owner}.{}", item.key()), object, 0) } else { object }
}
