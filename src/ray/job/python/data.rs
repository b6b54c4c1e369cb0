//! Data's datasets. Each is the list of stages that it takes to compute it.

use super::Ray;
use super::arguments::{Basis, Settings, as_count, entry, given, option};
use crate::ray::job::libraries::data::{Compute, Operator, Stage, execute};
use crate::ray::job::plan::{Cause, Demand};
use crate::ray::model::bundle::Bundle;
use crate::ray::model::call::Target;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::strategy::Strategy;
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};
use std::rc::Rc;

const MOST_STAGES: usize = 256;
const MOST_SPLITS: usize = 1024;
/// The keywords of a stage that are options of its tasks or actors.
const REMOTE_OPTIONS: [&str; 6] = ["num_cpus", "num_gpus", "memory", "resources", "accelerator_type", "label_selector"];

struct PlannedStage {
    stage: Stage,
    basis: Basis,
    /// The call that gave it a function or class of the job's.
    call: Option<Call>,
}

#[derive(Clone, Default)]
pub struct Dataset(Vec<Rc<PlannedStage>>);

/// What `build_processor` gives: a function from a dataset to one that has gone through vLLM.
struct Processor(Call);

/// One of Data's own, such as a `StandardScaler`.
struct Preprocessor;

impl Ray<'_> {
    pub fn data_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        let source = |py: &mut Interpreter, operator| self.with_stage(py, &Dataset::default(), name, operator, call);
        Some(match name {
            "ActorPoolStrategy" | "TaskPoolStrategy" | "vLLMEngineProcessorConfig" => Ok(Settings::object(name, call)),
            "build_processor" | "build_llm_processor" => {
                let config = Settings::of(given(call, 0, "config")?, "vLLMEngineProcessorConfig")?;
                Ok(Object::model(Processor(config), call.place))
            }
            "from_items" | "from_blocks" | "from_pandas" | "from_arrow" => {
                Ok(Object::model(Dataset::default(), call.place))
            }
            _ if call.name().is_some_and(|name| name.starts_with("ray.data.preprocessors.")) => {
                Ok(Object::model(Preprocessor, call.place))
            }
            "range" | "range_tensor" => source(py, Operator::Range),
            "from_spark" | "from_dask" | "from_modin" | "from_daft" | "from_mars" => return None,
            _ if name.starts_with("read_") || name.starts_with("from_") => source(py, Operator::ReadFiles),
            _ => return None,
        })
    }

    pub fn data_method(&self, py: &mut Interpreter, receiver: &Object, method: &str, call: &Call) -> Option<Evaluated> {
        if receiver.modelled::<Preprocessor>().is_some() {
            return self.preprocess(py, receiver, method, call);
        }
        let (dataset, place) = (receiver.modelled::<Dataset>()?, call.place);
        let mut then = |operator| self.with_stage(py, &dataset, method, operator, call);
        Some(match method {
            "map_batches" => match option(call, "batch_size").filter(|size| size.as_str() != Some("auto")) {
                Some(_) => then(Operator::MapInBatches),
                None if option(call, "num_gpus").and_then(Object::as_number).is_some_and(|gpus| gpus > 0.0)
                    && call.spread.is_none() =>
                {
                    self.refuse(
                        place,
                        "map_batches refuses num_gpus without a batch_size.",
                        "Give the batch_size that a GPU should get.",
                    )
                }
                None => then(Operator::Map),
            },
            "map" | "add_column" | "drop_columns" | "select_columns" | "rename_columns" | "with_column"
            | "with_columns" => then(Operator::Map),
            "filter" | "flat_map" | "random_sample" => then(Operator::Filter),
            "sort" | "random_shuffle" | "repartition" | "groupby" => then(Operator::AllToAll),
            "map_groups" => then(Operator::Map),
            "limit" => then(Operator::Boundary),
            "iterator" | "randomize_block_order" | "copy" => Ok(receiver.clone()),
            "union" | "zip" => self.combined(py, &dataset, call)?,
            "sum" | "min" | "max" | "mean" | "std" | "count" | "aggregate" if dataset.is_grouped() => {
                Ok(receiver.clone())
            }
            // Its iterators share one run of the pipeline.
            "streaming_split" => {
                let count = given(call, 0, "n")?.as_int().filter(|count| (1..=MOST_SPLITS as i64).contains(count))?;
                let others = (1..count).map(|_| Object::model(Dataset::default(), place));
                Ok(py.list([receiver.clone()].into_iter().chain(others).collect(), place))
            }
            _ => return self.consume(py, receiver, &dataset, method, call),
        })
    }

    /// Fitting runs a dataset, and transforming adds a stage of tasks to it.
    fn preprocess(&self, py: &mut Interpreter, preprocessor: &Object, method: &str, call: &Call) -> Option<Evaluated> {
        if method == "transform_batch" {
            return Some(Ok(py.unknown(call.place)));
        }
        let object = given(call, 0, "ds").filter(|_| matches!(method, "fit" | "transform" | "fit_transform"))?;
        let dataset = object.modelled::<Dataset>()?;
        if method != "transform" {
            self.execute_dataset(py, object, call.place);
        }
        let mut options = Call { positional: vec![], ..call.clone() };
        for (keyword, _) in &mut options.keywords {
            *keyword = keyword.trim_start_matches("transform_").into();
        }
        Some(match method {
            "fit" => Ok(preprocessor.clone()),
            _ => self.with_stage(py, &dataset, method, Operator::MapInBatches, &options),
        })
    }

    /// The methods that run the pipeline.
    fn consume(
        &self,
        py: &mut Interpreter,
        receiver: &Object,
        dataset: &Dataset,
        method: &str,
        call: &Call,
    ) -> Option<Evaluated> {
        let place = call.place;
        let length = |position, keyword| Some(given(call, position, keyword)?.items()?.len() + 1);
        let parts = match method {
            "materialize" => None,
            "train_test_split" => Some(2),
            "split" => Some(given(call, 0, "n")?.as_int()?.try_into().ok()?),
            "split_at_indices" => Some(length(0, "indices")?),
            "split_proportionately" => Some(length(0, "proportions")?),
            // A read may know these without running.
            "count" | "schema" | "columns" | "size_bytes" if dataset.0.len() <= 1 => {
                let cause = Cause::Unmodelled("It could not be worked out whether this runs the read.".into());
                self.plan().begin_doubt(cause, self.location(place));
                self.execute_dataset(py, receiver, place);
                self.plan().end_doubt();
                return Some(Ok(py.unknown(place)));
            }
            "stats" | "num_blocks" | "input_files" | "explain" | "set_name" => return Some(Ok(py.unknown(place))),
            "to_dask" | "to_spark" | "to_modin" | "to_daft" | "to_mars" | "to_random_access_dataset" => return None,
            _ if method.starts_with("write_") => {
                let written = self.with_stage(py, dataset, method, Operator::Map, call);
                return Some(written.map(|written| {
                    self.execute_dataset(py, &written, place);
                    Object::none(place)
                }));
            }
            _ if ["take", "iter_", "to_"].iter().any(|prefix| method.starts_with(prefix))
                || matches!(method, "show" | "count" | "schema" | "columns" | "size_bytes" | "unique" | "summary")
                || matches!(method, "sum" | "min" | "max" | "mean" | "std" | "aggregate") =>
            {
                self.execute_dataset(py, receiver, place);
                return Some(Ok(py.unknown(place)));
            }
            _ => return None,
        };
        self.execute_dataset(py, receiver, place);
        let computed = Object::model(Dataset::default(), place);
        Some(Ok(parts.map_or(computed.clone(), |parts: usize| py.list(vec![computed; parts.min(MOST_SPLITS)], place))))
    }

    pub fn execute_dataset(&self, py: &mut Interpreter, object: &Object, place: Place) {
        if let Some(unknown) = object.unknown().filter(|unknown| !unknown.alternatives.is_empty()) {
            self.plan().begin_doubt(self.cause_of(&unknown), self.location(unknown.place));
            for alternative in &unknown.alternatives {
                self.execute_dataset(py, alternative, place);
            }
            return self.plan().end_doubt();
        }
        let Some(dataset) = object.modelled::<Dataset>() else {
            return self.leave_unmodelled("What this dataset asks for could not be worked out.", object.place());
        };
        for planned in &dataset.0 {
            self.note_basis(&planned.basis);
        }
        let stages: Vec<&Stage> = dataset.0.iter().map(|planned| &planned.stage).collect();
        execute(&stages, &self.location(place), &self.recorder.plan, |index| self.construct_udf(py, &dataset.0[index]));
    }

    /// Runs the constructor of a pool's class, which may start an engine.
    fn construct_udf(&self, py: &mut Interpreter, planned: &PlannedStage) {
        let Some((call, class)) = planned.call.as_ref().and_then(|call| Some((call, given(call, 0, "fn")?))) else {
            return;
        };
        let positional = option(call, "fn_constructor_args").and_then(Object::items).unwrap_or_default();
        let keywords = option(call, "fn_constructor_kwargs").and_then(Object::entries).unwrap_or_default();
        let keywords = keywords.into_iter().filter_map(|(key, value)| Some((key.as_str()?.into(), value))).collect();
        let instance = self.follow(self.in_process(None, || py.call(class, positional, keywords, call.place)));
        if let Some(function) = instance.and_then(|instance| py.attribute(&instance, "__call__", call.place).ok()) {
            self.try_callback(py, &function, &planned.stage.origin.name, call.place);
        }
    }

    fn with_stage(
        &self,
        py: &mut Interpreter,
        dataset: &Dataset,
        method: &str,
        operator: Operator,
        call: &Call,
    ) -> Evaluated {
        let is_source = matches!(operator, Operator::Range | Operator::ReadFiles);
        let function =
            given(call, 0, "fn").filter(|it| !is_source && (it.definition().is_some() || it.external_name().is_some()));
        let mut basis = Basis { unknown: call.spread.as_ref().and_then(Object::unknown), ..Basis::default() };
        let mut keywords = call.keywords.clone();
        if let Some(more) = option(call, "ray_remote_args") {
            basis.unknown = basis.unknown.take().or_else(|| more.unknown());
            keywords.extend(
                more.entries().into_iter().flatten().filter_map(|(key, value)| Some((key.as_str()?.into(), value))),
            );
        }
        keywords.retain(|(keyword, value)| REMOTE_OPTIONS.contains(&&**keyword) && !value.is_none());
        if let Some(unmodelled) = option(call, "ray_remote_args_fn")
            .or(option(call, "scheduling_strategy").filter(|it| it.as_str().is_none()))
        {
            self.leave_unmodelled("Where this stage runs is left out of account.", unmodelled.place());
        }
        let options = Call { keywords, ..self.call_at(call.place) };
        let demand =
            Demand { spread: true, ..self.read_demand(py, Callee::Remote, &[options], Target::Task, &mut basis)? };
        let name = function
            .and_then(|function| function.definition().map(|it| it.name).or(function.external_name().map(Rc::from)));
        let is_class = match function.and_then(Object::definition) {
            Some(definition) => definition.is_class,
            None => name
                .as_ref()
                .and_then(|name| name.rsplit('.').next())
                .is_some_and(|last| last.starts_with(char::is_uppercase)),
        };
        let compute = self.compute(call, is_class, &mut basis)?;
        let name = name.filter(|name| !name.contains("lambda")).unwrap_or(method.into());
        if let Some(function) = function.filter(|_| !is_class) {
            self.try_callback(py, function, &name, call.place);
        }
        let stage = Stage { origin: self.origin(py, &name, call.place, &basis.inputs), operator, compute, demand };
        Ok(self.extended(
            dataset.clone(),
            PlannedStage { stage, basis, call: is_class.then(|| call.clone()) },
            call.place,
        ))
    }

    fn extended(&self, mut dataset: Dataset, stage: PlannedStage, place: Place) -> Object {
        dataset.0.push(Rc::new(stage));
        if dataset.0.len() > MOST_STAGES {
            self.leave_unmodelled("This pipeline has too many stages to count.", place);
            dataset.0.truncate(MOST_STAGES);
        }
        Object::model(dataset, place)
    }

    /// For a function, `concurrency` is a cap. For a class, it is the size of the pool.
    fn compute(&self, call: &Call, is_class: bool, basis: &mut Basis) -> Evaluated<Compute> {
        let (strategy, concurrency) = (option(call, "compute"), option(call, "concurrency"));
        let pool = strategy.and_then(|strategy| Settings::of(strategy, "ActorPoolStrategy"));
        let bounds = concurrency.and_then(Object::items).filter(|_| strategy.is_none());
        if !is_class
            && (pool.is_some() || bounds.is_some())
            && given(call, 0, "fn").is_some_and(|it| it.definition().is_some())
        {
            return self.refuse(
                call.place,
                "A pool of actors needs a class, and this is a function.",
                "Give a callable class, or one number as concurrency.",
            );
        }
        if !is_class && pool.is_none() {
            let cap = strategy.map_or(concurrency.cloned(), |strategy| entry(strategy, "size"));
            return Ok(Compute::Tasks(cap.as_ref().and_then(as_count)));
        }
        basis.unknown = basis.unknown.take().or_else(|| strategy?.unknown());
        let (initial, most) = match (&pool, &bounds) {
            (Some(pool), _) => {
                let size = option(pool, "size");
                (size.or(option(pool, "initial_size")).or(option(pool, "min_size")), size.or(option(pool, "max_size")))
            }
            (None, Some(bounds)) => (bounds.get(2).or(bounds.first()), bounds.get(1)),
            (None, None) => (concurrency, concurrency),
        };
        Ok(Compute::Pool {
            initial: self.count(initial, basis).unwrap_or(1),
            most: most.and_then(as_count),
            group: None,
        })
    }

    /// A union or a zip runs the stages of all its inputs.
    fn combined(&self, py: &mut Interpreter, first: &Dataset, call: &Call) -> Option<Evaluated> {
        let others: Vec<Rc<Dataset>> =
            call.positional.iter().map(Object::modelled).collect::<Option<_>>().filter(|_| call.spread.is_none())?;
        let mut all = first.clone();
        for other in others.iter().map(|other| &**other).chain([&Dataset::default()]) {
            let boundary = self.with_stage(py, &all, "union", Operator::Boundary, &self.call_at(call.place));
            all = (*boundary.ok()?.modelled::<Dataset>()?).clone();
            all.0.extend(other.0.iter().cloned());
        }
        Some(Ok(Object::model(all, call.place)))
    }

    /// Adds vLLM's stage, whose actors each hold an engine, and the CPU that its other stages need beside it.
    pub fn call_processor(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let (processor, dataset) =
            (call.callee.modelled::<Processor>()?, call.positional.first()?.modelled::<Dataset>()?);
        let (config, mut basis) = (&processor.0, Basis::default());
        let engine = option(config, "engine_kwargs");
        basis.unknown = engine.and_then(Object::unknown);
        let mut size =
            |keyword| self.count(engine.and_then(|engine| entry(engine, keyword)).as_ref(), &mut basis).unwrap_or(1);
        let workers = size("tensor_parallel_size").saturating_mul(size("pipeline_parallel_size")).clamp(1, MOST_SPLITS);
        let backend = engine.and_then(|engine| entry(engine, "distributed_executor_backend"));
        let bundle = |gpus: usize| {
            let accelerator = option(config, "accelerator_type")
                .and_then(Object::as_str)
                .map(|kind| format!("accelerator_type:{kind}"));
            [("CPU", 1.0), ("GPU", gpus as f64)]
                .into_iter()
                .chain(accelerator.as_deref().map(|name| (name, 0.001)))
                .collect::<Bundle>()
        };
        let on_ray = backend.map_or(workers > 1, |backend| backend.as_str() == Some("ray"));
        let group = on_ray.then(|| Group::new(vec![bundle(1); workers], Strategy::Pack));
        let concurrency = option(config, "concurrency");
        let fewest = concurrency.and_then(Object::items).map_or(concurrency.cloned(), |bounds| bounds.first().cloned());
        let compute =
            Compute::Pool { initial: self.count(fewest.as_ref(), &mut basis).unwrap_or(1), most: None, group };
        let origin = self.origin(py, "the vLLM stage", config.place, &basis.inputs);
        let stage = Stage { origin, operator: Operator::MapInBatches, compute, demand: Demand::of(bundle(workers)) };
        self.leave_unmodelled(
            "The stages that prepare and decode for vLLM take CPUs that were not counted.",
            config.place,
        );
        Some(Ok(self.extended((*dataset).clone(), PlannedStage { stage, basis, call: None }, call.place)))
    }
}

impl Dataset {
    /// Whether it is what `groupby` gives, whose aggregates are datasets again.
    fn is_grouped(&self) -> bool {
        self.0.last().is_some_and(|planned| &*planned.stage.origin.name == "groupby")
    }
}
