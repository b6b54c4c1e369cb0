//! Train's trainers.

use super::Ray;
use super::arguments::{Basis, Settings, given, option};
use crate::ray::job::libraries::train::fit;
use crate::ray::job::plan::Cause;
use crate::ray::model::bundle::Bundle;
use crate::ray::model::group::PlacementGroupCreationOptions as Group;
use crate::ray::model::strategy::Strategy;
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};

struct Trainer {
    class: String,
    call: Call,
}

/// Whether a qualified name is within a module that exports a trainer of Train V2.
fn is_of_v2_trainer(qualified: &str) -> bool {
    matches!(qualified.split('.').nth(2), Some("torch" | "tensorflow" | "xgboost" | "lightgbm" | "v2"))
}

impl Ray<'_> {
    pub fn train_function(&self, py: &mut Interpreter, name: &str, call: &Call) -> Option<Evaluated> {
        Some(match name {
            "ScalingConfig" => self
                .read_group(py, Callee::Train, std::slice::from_ref(call), &mut Basis::default())
                .map(|_| Settings::object(name, call)),
            "get_dataset_shard" => {
                self.shards
                    .borrow_mut()
                    .push(given(call, 0, "dataset_name").and_then(Object::as_str).map(str::to_owned));
                Ok(py.unknown(call.place))
            }
            "prepare_trainer" => return None,
            "can_restore" if call.name().is_some_and(is_of_v2_trainer) && !self.mentions("RAY_TRAIN_V2_ENABLED") => {
                let message = "Train V2 raises DeprecationWarning from can_restore.".into();
                let help = "Make the trainer anew, with the name and storage_path of the earlier run in its RunConfig.";
                self.refuse_as(&["DeprecationWarning", "Warning"], call.place, message, help)
            }
            _ if name.ends_with("Trainer") => {
                Ok(Object::model(Trainer { class: name.to_owned(), call: call.clone() }, call.place))
            }
            _ => return None,
        })
    }

    pub fn train_method(
        &self,
        py: &mut Interpreter,
        receiver: &Object,
        method: &str,
        call: &Call,
    ) -> Option<Evaluated> {
        let trainer = receiver.modelled::<Trainer>().filter(|_| method == "fit")?;
        Some(self.fit(py, &trainer, call.place).map(|()| py.unknown(call.place)))
    }

    /// The group of a `ScalingConfig`, with what it rests on.
    pub fn workers(
        &self,
        py: &mut Interpreter,
        config: Option<&Object>,
        basis: &mut Basis,
    ) -> Evaluated<Option<Group>> {
        let Some(config) = config else {
            return Ok(Some(Group::new([Bundle::new().with("CPU", 1.0)], Strategy::Pack)));
        };
        let Some(config) = Settings::of(config, "ScalingConfig") else {
            self.leave_unmodelled("This scaling_config could not be worked out.", config.place());
            return Ok(None);
        };
        Ok(self.read_group(py, Callee::Train, &[config], basis)?.map(|request| request.group))
    }

    fn fit(&self, py: &mut Interpreter, trainer: &Trainer, place: Place) -> Evaluated<()> {
        let (call, mut basis) = (
            &trainer.call,
            Basis { unknown: trainer.call.spread.as_ref().and_then(Object::unknown), ..Basis::default() },
        );
        let config = option(call, "scaling_config");
        let group = self.workers(py, config, &mut basis)?;
        self.note_basis(&basis);
        let Some(group) = group.filter(|_| config.is_some() || call.spread.is_none()) else { return Ok(()) };
        let origin = self.origin(py, &trainer.class, config.map_or(place, Object::place), &basis.inputs);
        let function = given(call, 0, "train_loop_per_worker");
        let py = std::cell::RefCell::new(py);
        let train = || {
            self.shards.borrow_mut().clear();
            if let Some(function) = function {
                let arguments = option(call, "train_loop_config").cloned().into_iter().collect();
                self.follow(self.in_process(None, || py.borrow_mut().call(function, arguments, vec![], place)));
            }
        };
        let ingest = || self.ingest(&mut py.borrow_mut(), option(call, "datasets"), function.is_none(), place);
        fit(&origin, group, &self.recorder.plan, train, ingest);
        Ok(())
    }

    /// Runs the datasets that the workers have asked for. They may ask for the others in code that was not followed.
    fn ingest(&self, py: &mut Interpreter, datasets: Option<&Object>, reads_all: bool, place: Place) {
        let shards = self.shards.take();
        if let Some(unknown) = datasets.and_then(Object::unknown) {
            self.leave_unknown(&unknown);
        }
        for (name, dataset) in datasets.and_then(Object::entries).unwrap_or_default() {
            let is_read = reads_all || shards.iter().any(|shard| shard.as_deref() == name.as_str());
            if !is_read {
                let cause =
                    Cause::Unmodelled("It could not be worked out whether the workers read this dataset.".into());
                self.plan().begin_doubt(cause, self.location(dataset.place()));
            }
            self.execute_dataset(py, &dataset, place);
            if !is_read {
                self.plan().end_doubt();
            }
        }
    }
}
