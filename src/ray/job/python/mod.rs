//! Plans a Python program: the evaluator runs it, and each call into Ray adds its steps to the plan.

mod arguments;
mod blocking;
mod calls;
mod cluster;
mod control;
mod data;
mod foreign;
mod groups;
pub mod launched;
mod library;
mod refs;
mod serve;
mod train;
mod tune;
mod vllm;

use super::context::Given;
use super::plan::{Cause, Location, Plan};
use super::rules::JOB_UNCOUNTED;
use super::source::{Assumptions, Source};
use crate::check::Checker;
use crate::ray::read::script;
use crate::report::Effect;
use crate::syntax::python::{Invocation, Program};
use launched::{Entry, Launched};
use std::rc::Rc;

/// A Python program, with the modules that were given beside it.
pub struct Script<'a> {
    program: Rc<Program>,
    given: &'a Given<'a>,
}

impl<'a> Script<'a> {
    /// Whether a text has a line that imports Ray or vLLM, or that starts work as a snippet would.
    pub fn may_use_ray(text: &str) -> bool {
        const SIGNS: [&str; 7] =
            ["import ray", "from ray", "import vllm", "from vllm", ".remote(", "ray.init(", "serve.run("];
        SIGNS.iter().any(|sign| text.contains(sign))
    }

    /// `None` if the input is not Python that can be run.
    pub fn of_input(given: &'a Given, cx: &mut Checker) -> Option<Self> {
        let files = given.files.iter().map(|(path, text)| (path.clone(), text.body().to_owned()));
        let program = Rc::new(Program::clone(&script::program_of(given.text)).with_files(files));
        script::launch(given.text, program.clone(), invocation(given));
        let Some(error) = program.syntax_errors().first() else { return Some(Self { program, given }) };
        // Each of its calls may fit, which must not pass for a verdict on the program.
        let imports_ray = |line: &str| line.starts_with("import ray") || line.starts_with("from ray");
        if given.nodes.is_some() && given.text.body().lines().any(imports_ray) {
            let message =
                format!("The program is not judged as a whole, since Python cannot read it. {}", error.message);
            let location = Location { span: error.span, ..Location::default() };
            given.report(&location, JOB_UNCOUNTED.problem(Effect::Unknown, message, error.help), cx);
        }
        None
    }
}

fn invocation(Given { args, env, values, .. }: &Given) -> Invocation {
    Invocation { args: args.clone(), env: env.clone(), values: values.clone(), ..Invocation::default() }
}

impl Source for Script<'_> {
    fn plan(&self, assumptions: Assumptions) -> Plan {
        let mut invocation = invocation(self.given);
        invocation.values.extend(assumptions.changed.cloned());
        let mut plan = Plan::new();
        plan.connects = self.given.text.body().contains("__main__");
        for span in foreign::shell_escapes(self.given.text.body()) {
            let cause = Cause::Unmodelled("This command may start Ray work, and was not followed.".into());
            plan.leave_uncounted(cause, &Location { span, ..Location::default() });
        }
        Launched { program: &self.program, given: self.given, assumptions }.run(plan, &invocation, &Entry::Input)
    }
}
