//! Plans a Python program: the evaluator runs it, and each call into Ray adds its steps to the plan.

mod arguments;
mod calls;
mod cluster;
mod control;
mod data;
mod foreign;
mod groups;
mod library;
mod refs;
mod serve;
mod train;
mod tune;
mod vllm;

use super::context::Given;
use super::plan::Plan;
use super::source::{Assumptions, Source};
use crate::check::Checker;
use crate::syntax::python::{Evaluated, Interpreter, Invocation, Object, Program};
use library::Ray;

/// A Python program, with the modules that were given beside it.
pub struct Script<'a> {
    program: Program,
    given: &'a Given<'a>,
}

impl<'a> Script<'a> {
    /// Whether a text has a line that imports Ray or vLLM, or that starts work as a snippet would.
    pub fn may_use_ray(text: &str) -> bool {
        const SIGNS: [&str; 7] =
            ["import ray", "from ray", "import vllm", "from vllm", ".remote(", "ray.init(", "serve.run("];
        SIGNS.iter().any(|sign| text.contains(sign))
    }

    /// `None` if the input is not Python that can be run. The readers of its requests say why.
    pub fn of_input(given: &'a Given, _cx: &mut Checker) -> Option<Self> {
        let files = given.files.iter().map(|(path, text)| (path.clone(), text.body().to_owned()));
        let program = Program::new(given.text.body()).with_files(files);
        program.syntax_errors().is_empty().then_some(Self { program, given })
    }

    /// Adds to a plan all that the program does when `start` runs it.
    fn run(
        &self,
        plan: Plan,
        mut invocation: Invocation,
        assumptions: Assumptions,
        start: impl FnOnce(&Ray, &mut Interpreter) -> Evaluated<Object>,
    ) -> Plan {
        if let Some((name, value)) = assumptions.changed {
            invocation.values.retain(|(other, _)| other != name);
            invocation.values.push((name.clone(), value.clone()));
        }
        let ray = Ray::new(plan, &self.program, self.given, assumptions);
        let run = self.program.run_with(&invocation, &ray, |py| {
            // The module is kept until the end, since dropping it would let go of its actors.
            let ended = start(&ray, py).and_then(|module| ray.run_bound_applications(py).map(|()| module));
            ray.close();
            ended.map(drop)
        });
        ray.finish(&run)
    }
}

impl Source for Script<'_> {
    fn plan(&self, assumptions: Assumptions) -> Plan {
        let Given { args, env, values, .. } = self.given;
        let invocation =
            Invocation { args: args.clone(), env: env.clone(), values: values.clone(), ..Invocation::default() };
        let mut plan = Plan::new();
        plan.connects = self.given.text.body().contains("__main__");
        self.run(plan, invocation, assumptions, |_, py| py.run_main("__main__"))
    }
}
