//! `ray.util.multiprocessing.Pool`, and joblib's backend on it. Its actors hold nothing, unless it is given options.

use crate::ray::job::plan::{Demand, HolderKind, Needs};
use crate::ray::job::python::Ray;
use crate::ray::job::python::arguments::{given, option};
use crate::syntax::python::{Call, Inputs, Interpreter, Object, Place};

/// Scikit-learn may be given its `n_jobs` before Ray's backend is registered, or after.
#[derive(Default)]
pub struct Joblib {
    is_registered: bool,
    /// The first call that would make a pool which is not known to start.
    doubtful: Option<Place>,
}

impl Ray<'_> {
    /// Looks at a call that is known to start no other Ray work.
    pub(super) fn note_pool(&self, py: &Interpreter, call: &Call) {
        let (name, place) = (call.name().unwrap_or_default(), call.place);
        let has_options = option(call, "ray_remote_args").is_some();
        if name.starts_with("ray.util.multiprocessing.") && name.ends_with(".Pool") {
            self.start_pool(py, place);
            if has_options || call.spread.is_some() || !self.has_cpus_for(given(call, 0, "processes")) {
                self.leave_pool(place);
            }
            return;
        }
        let joblib = &mut self.foreign.borrow_mut().joblib;
        if name == "ray.util.joblib.register_ray" {
            joblib.is_registered = true;
            self.start_pool(py, place);
        }
        let position = ["joblib.Parallel", "joblib.parallel_backend"].iter().position(|own| *own == name);
        let size = position.map_or(option(call, "n_jobs"), |position| given(call, position, "n_jobs"));
        if has_options || !self.has_cpus_for(size) {
            joblib.doubtful.get_or_insert(place);
        }
        if let Some(place) = joblib.doubtful.filter(|_| joblib.is_registered) {
            self.leave_pool(place);
        }
    }

    /// Any number of its actors start if one does.
    fn start_pool(&self, py: &Interpreter, place: Place) {
        let origin = self.origin(py, "PoolActor", place, &Inputs::default());
        let mut plan = self.plan();
        let holder = origin.holder(HolderKind::Actor, Needs::Actor(Demand::default()), &mut plan);
        let actor = plan.ask(holder);
        plan.wait_for_all(vec![actor], &origin.location);
    }

    /// Ray refuses a pool with more processes than the running nodes have CPUs.
    fn has_cpus_for(&self, processes: Option<&Object>) -> bool {
        processes.is_none_or(|processes| {
            let cpus = || self.running_total("CPU", false);
            processes.as_number().is_some_and(|count| count <= 1.0 || cpus().is_some_and(|cpus| count <= cpus))
        })
    }

    fn leave_pool(&self, place: Place) {
        let sentence = "This pool has options of its own, or may have more processes than the cluster has CPUs, which Ray refuses.";
        self.leave_unmodelled(sentence, place);
    }
}
