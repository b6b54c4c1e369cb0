//! Tune's runs.

use super::Ray;
use super::arguments::{Basis, Settings, entry, given, option};
use super::foreign::is_function;
use super::groups::Capture;
use crate::ray::job::libraries::tune::Trials;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::strategy::Strategy;
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};
use std::rc::Rc;

/// A larger grid is evaluated once, with its values unknown.
const MOST_CONFIGS: usize = 16;
/// How deep a search space is looked into.
const DEEPEST: usize = 4;

/// A function or class, with what `with_resources` and `with_parameters` add.
#[derive(Clone)]
struct Trainable {
    definition: Object,
    resources: Option<Object>,
    parameters: Vec<(Rc<str>, Object)>,
}

/// The settings of one run, from `Tuner` or from `tune.run`.
struct Experiment {
    trainable: Trainable,
    space: Option<Object>,
    samples: Option<Object>,
    max_concurrent: Option<Object>,
}

impl Trainable {
    fn of(object: &Object) -> Self {
        let plain = || Self { definition: object.clone(), resources: None, parameters: vec![] };
        object.modelled::<Self>().map_or_else(plain, |trainable| (*trainable).clone())
    }
}

/// The values of a `grid_search`.
fn grid(object: &Object) -> Option<Object> {
    object.get("grid_search").filter(|_| object.entries().is_some())
}

/// The length of each grid in a search space. One that is not known counts as 1.
fn grid_sizes(space: &Object, depth: usize, basis: &mut Basis) -> Vec<usize> {
    match (grid(space), space.entries().filter(|_| depth < DEEPEST)) {
        (Some(values), _) => {
            basis.inputs = basis.inputs.union(&values.inputs());
            basis.unknown = basis.unknown.take().or_else(|| values.unknown());
            vec![values.items().map_or(1, |items| items.len().max(1))]
        }
        (None, entries) => {
            entries.into_iter().flatten().flat_map(|(_, value)| grid_sizes(&value, depth + 1, basis)).collect()
        }
    }
}

/// The config with this number, or without one a config in which each grid's value is unknown.
fn config(py: &mut Interpreter, space: &Object, number: &mut Option<usize>, depth: usize) -> Object {
    if let Some(values) = grid(space) {
        let items = values.items().filter(|items| values.unknown().is_none() && !items.is_empty());
        let (Some(items), Some(number)) = (items, number) else { return py.unknown(values.place()) };
        let chosen = items[*number % items.len()].clone();
        *number /= items.len();
        return chosen;
    }
    let Some(entries) = space.entries().filter(|_| depth < DEEPEST && space.unknown().is_none()) else {
        return space.clone();
    };
    let entries = entries.into_iter().map(|(key, value)| (key, config(py, &value, number, depth + 1))).collect();
    py.dict(entries, space.place())
}

impl Ray<'_> {
    pub fn tune_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        let place = call.place;
        let trainable = || given(call, 0, "trainable").map(Trainable::of);
        Some(match name {
            "grid_search" => Ok(py.dict(vec![(Object::string(name, place), given(call, 0, "values")?.clone())], place)),
            "TuneConfig" | "Tuner" | "ConcurrencyLimiter" => Ok(Settings::object(name, call)),
            "PlacementGroupFactory" => self
                .read_group(py, Callee::Factory, std::slice::from_ref(call), &mut Basis::default())
                .map(|_| Settings::object(name, call)),
            "can_restore" => {
                self.unrestored.set(Some(place));
                Ok(Object::bool(false, place))
            }
            "with_resources" => {
                Ok(Object::model(Trainable { resources: given(call, 1, "resources").cloned(), ..trainable()? }, place))
            }
            "with_parameters" => {
                let mut trainable = trainable()?;
                trainable
                    .parameters
                    .extend(call.keywords.iter().filter(|(keyword, _)| &**keyword != "trainable").cloned());
                Ok(Object::model(trainable, place))
            }
            "run" if call.spread.is_none() => {
                let mut trainable = Trainable::of(given(call, 0, "run_or_experiment")?);
                trainable.resources = option(call, "resources_per_trial").cloned().or(trainable.resources);
                let setting = |keyword: &str| option(call, keyword).cloned();
                let (space, samples) = (setting("config"), setting("num_samples"));
                self.run_experiment(
                    py,
                    &Experiment { trainable, space, samples, max_concurrent: max_concurrent(setting) },
                    place,
                )
            }
            _ => return None,
        })
    }

    pub fn tune_method(&self, py: &mut Interpreter, receiver: &Object, method: &str, call: &Call) -> Option<Evaluated> {
        let tuner = Settings::of(receiver, "Tuner").filter(|tuner| method == "fit" && tuner.spread.is_none())?;
        let tune_config = option(&tuner, "tune_config");
        if let Some(unknown) = tune_config.and_then(Object::unknown) {
            self.leave_unknown(&unknown);
        }
        let setting = |keyword: &str| entry(tune_config?, keyword);
        let experiment = Experiment {
            trainable: Trainable::of(given(&tuner, 0, "trainable")?),
            space: option(&tuner, "param_space").cloned(),
            samples: setting("num_samples"),
            max_concurrent: max_concurrent(setting),
        };
        Some(self.run_experiment(py, &experiment, call.place))
    }

    fn run_experiment(&self, py: &mut Interpreter, experiment: &Experiment, place: Place) -> Evaluated {
        self.unrestored.set(None);
        let Experiment { trainable, space, .. } = experiment;
        let (mut number_basis, mut basis) = (Basis::default(), Basis::default());
        let sizes = space.as_ref().map(|space| grid_sizes(space, 0, &mut number_basis)).unwrap_or_default();
        let combinations = sizes.into_iter().fold(1, usize::saturating_mul);
        let samples = match self.count(experiment.samples.as_ref(), &mut number_basis) {
            // -1 goes on until something stops it.
            None if experiment.samples.as_ref().is_some_and(|samples| samples.as_int().is_some()) => usize::MAX,
            samples => samples.unwrap_or(1),
        };
        let max_concurrent = self.count(experiment.max_concurrent.as_ref(), &mut number_basis).filter(|&most| most > 0);
        let max_concurrent = max_concurrent.or(experiment.max_concurrent.as_ref().and_then(Object::unknown).map(|_| 1));
        let (numbers, copies) = match combinations {
            ..=MOST_CONFIGS => ((0..combinations).map(Some).collect(), samples),
            _ => (vec![None], samples.saturating_mul(combinations)),
        };
        let mut sorts = vec![];
        for mut number in numbers {
            let config = match space {
                Some(space) => config(py, space, &mut number, 0),
                None => py.dict(vec![], place),
            };
            sorts.push((self.trial_group(py, trainable.resources.as_ref(), &config, &mut basis)?, config));
        }
        self.note_basis(&basis);
        let name = trainable.definition.definition().map_or("the trainable".into(), |definition| definition.name);
        let origin = self.origin(py, &name, place, &basis.inputs.union(&number_basis.inputs));
        let (mut trials, mut starts_more) = (Trials::new(&origin, &self.recorder.plan), false);
        for (resources, config) in sorts {
            let Some((group, own_bundles)) = resources else { continue };
            trials.add(copies, group, |group| {
                let capture = Capture { trial_bundles: Some(own_bundles), ..Capture::of_children(group) };
                self.follow(self.in_process(Some(capture), || self.run_trial(py, trainable, config, place)));
                starts_more |= self.plan().work.len() > group + 1;
            });
        }
        // How many trials there are matters only if they start work of their own.
        if starts_more {
            self.note_basis(&number_basis);
        }
        trials.finish(max_concurrent);
        Ok(py.unknown(place))
    }

    fn run_trial(&self, py: &mut Interpreter, trainable: &Trainable, config: Object, place: Place) -> Evaluated {
        if is_function(&trainable.definition) {
            return py.call(&trainable.definition, vec![config], trainable.parameters.clone(), place);
        }
        let Some(definition) = trainable.definition.definition() else {
            self.leave_unmodelled("What this trainable asks for was not followed.", trainable.definition.place());
            return Ok(Object::none(place));
        };
        let own_method = |py: &mut Interpreter, owner: &Object, name| {
            py.attribute(owner, name, place).ok().filter(|it| it.definition().is_some())
        };
        if own_method(py, &trainable.definition, "default_resource_request").is_some() {
            self.leave_unmodelled("The trainable's default_resource_request is left out of account.", definition.place);
        }
        let instance = py.call(&trainable.definition, vec![], vec![], place)?;
        if let Some(setup) = own_method(py, &instance, "setup") {
            py.call(&setup, vec![config], trainable.parameters.clone(), place)?;
        }
        own_method(py, &instance, "step").map_or(Ok(instance), |step| py.call(&step, vec![], vec![], place))
    }

    /// The group of a trial, and how many of its bundles are the trial's own.
    fn trial_group(
        &self,
        py: &mut Interpreter,
        resources: Option<&Object>,
        config: &Object,
        basis: &mut Basis,
    ) -> Evaluated<Option<(Group, usize)>> {
        let resources = match resources {
            Some(function) if is_function(function) => {
                Some(py.call(function, vec![config.clone()], vec![], function.place())?)
            }
            resources => resources.cloned(),
        };
        let Some(resources) = resources else {
            return Ok(Some((Group::new([Bundle::new().with("CPU", 1.0)], Strategy::Pack), 1)));
        };
        basis.unknown = basis.unknown.take().or_else(|| resources.unknown());
        let factory = match (Settings::of(&resources, "PlacementGroupFactory"), resources.entries()) {
            (Some(factory), _) => factory,
            (None, Some(entries)) => {
                let bundle = trial_bundle(py, entries, resources.place());
                Call { positional: vec![py.list(vec![bundle], resources.place())], ..self.call_at(resources.place()) }
            }
            (None, None) if resources.is_unknown() => return Ok(None),
            (None, None) => return Ok(self.workers(py, Some(&resources), basis)?.map(|group| (group, 0))),
        };
        let written = given(&factory, 0, "bundles").and_then(Object::items).map_or(0, |bundles| bundles.len());
        let request = self.read_group(py, Callee::Factory, &[factory], basis)?;
        // Tune drops an empty first bundle, and the trial then has none of its own.
        Ok(request
            .map(|request| (usize::from(request.group.bundles.len() == written), request.group))
            .map(|(own, group)| (group, own)))
    }
}

/// `max_concurrent_trials`, or the limit of a `ConcurrencyLimiter`.
fn max_concurrent(setting: impl Fn(&str) -> Option<Object>) -> Option<Object> {
    let limiter = || Settings::of(&setting("search_alg")?, "ConcurrencyLimiter");
    setting("max_concurrent_trials").or_else(|| given(&limiter()?, 1, "max_concurrent").cloned())
}

/// The bundle that a dict such as `{"cpu": 2, "gpu": 1}` stands for. It has no CPU unless it names one or is empty.
fn trial_bundle(py: &mut Interpreter, entries: Vec<(Object, Object)>, place: Place) -> Object {
    let mut bundle = vec![];
    for (key, value) in entries {
        match key.as_str() {
            Some("cpu") => bundle.push((Object::string("CPU", key.place()), value)),
            Some("gpu") => bundle.push((Object::string("GPU", key.place()), value)),
            Some("custom_resources") => bundle.extend(value.entries().unwrap_or_default()),
            _ => bundle.push((key, value)),
        }
    }
    if bundle.is_empty() {
        bundle.push((Object::string("CPU", place), Object::int(1, place)));
    }
    py.dict(bundle, place)
}
