//! Plans a Python program in each of the ways in which one is started.

pub use super::serve::config::{Application, ModelFile};

use super::Ray;
use crate::ray::job::context::Given;
use crate::ray::job::plan::Plan;
use crate::ray::job::source::Assumptions;
use crate::syntax::python::{FileId, Invocation, Program};

pub enum Entry<'a> {
    /// The job's own text, which may be meant for `python` or for `serve run`.
    Input,
    /// A file that is run as `__main__`.
    Main(FileId),
    Application(Application<'a>),
}

pub struct Launched<'a> {
    pub program: &'a Program,
    pub given: &'a Given<'a>,
    pub assumptions: Assumptions<'a>,
}

impl Launched<'_> {
    /// Adds to a plan all that the program does.
    pub fn run(&self, plan: Plan, invocation: &Invocation, entry: &Entry) -> Plan {
        let ray = Ray::new(plan, self.program, self.given, self.assumptions);
        let run = self.program.run_with(invocation, &ray, |py| {
            let ended = match entry {
                Entry::Input => py.run_main("__main__").and_then(|_module| ray.run_bound_applications(py)),
                Entry::Main(file) => py.run_file(*file, "__main__").map(drop),
                Entry::Application(application) => ray.run_configured(py, application),
            };
            ray.close();
            ended
        });
        let mut plan = ray.finish(&run);
        plan.steps += run.steps;
        plan
    }
}
