//! Plans the jobs that are not a bare Python program: shell scripts, Serve configs and KubeRay's workloads.
//!
//! Each comes down to commands, which a [`launcher::Launcher`] adds to one plan in their order.

mod commands;
mod files;
mod flags;
mod frameworks;
mod launcher;
mod python;
mod serve;
mod submission;

use super::context::Given;
use super::plan::{Cause, Location, Plan};
use super::source::{Assumptions, Source};
use crate::check::Checker;
use crate::ray::read::workload::{Runs, Workload, workload};
use crate::report::Effect;
use crate::syntax::python::InputKind;
use crate::syntax::shell::{self, Word};
use crate::syntax::tree::Item;
use crate::tape::{SYNTAX, Span, Text};
use files::Files;
use launcher::{Launcher, Passage};

/// How often a job is followed anew, as each pass finds further variables that its pods may be given.
const MOST_PASSES: usize = 3;

/// A text that starts Python programs, with the files that were given beside it.
pub struct Launch<'a> {
    /// `None` for a shell script.
    workload: Option<Workload>,
    files: Files<'a>,
}

/// Whether a text is a manifest with a workload, or a shell script that may start a job.
pub fn is_launch(text: &Text) -> bool {
    workload(text, 0).is_some() || text.parsed(|| IsScript(is_script(text.body()))).0
}

/// Where each workload of a manifest is.
pub fn workload_spans(text: &Text) -> Vec<Span> {
    (0..).map_while(|nth| Some(workload(text, nth)?.manifest.span())).collect()
}

/// Whether a text is a shell script that may start a job.
struct IsScript(bool);

fn is_script(text: &str) -> bool {
    if !commands::SIGNS.iter().any(|sign| text.contains(sign)) {
        return false;
    }
    match shell::run(text, &shell::Inputs::default()) {
        Ok(script) => commands::may_start_job(&script.commands),
        Err(_) => commands::starts_like_job(text),
    }
}

impl<'a> Launch<'a> {
    /// The job of this number in the input. `None` after reporting that it cannot be read.
    pub fn of_input(given: &'a Given, nth: usize, cx: &mut Checker) -> Option<Self> {
        let workload = workload(given.text, nth);
        if workload.is_none()
            && let Err(error) = shell::run(given.text.body(), &shell::Inputs::default())
        {
            let problem = SYNTAX.problem(Effect::Rejects, error.message, error.help);
            given.report(&Passage::input().location(error.span), problem, cx);
            return None;
        }
        Some(Self { files: Files::new(given, workload.is_some()), workload })
    }

    /// The `open` variables of the head are only known at run time.
    fn follow(&self, assumptions: Assumptions, open: &[String]) -> Plan {
        let mut launcher = Launcher::new(&self.files, assumptions);
        launcher.head_env.extend(open.iter().map(|name| (name.clone(), Word::at_run_time(name))));
        match &self.workload {
            Some(workload) => {
                let process = launcher.process_on_head(workload);
                match &workload.runs {
                    Runs::Entrypoint(spec) => launcher.run_ray_job(spec, process),
                    Runs::Applications(config) => launcher.deploy_config(config, &process),
                }
            }
            None => launcher.run_input(),
        }
        launcher.plan
    }
}

impl Source for Launch<'_> {
    fn plan(&self, assumptions: Assumptions) -> Plan {
        let mut plan = self.follow(assumptions, &[]);
        let Some(source) = self.workload.as_ref().and_then(|workload| env_from(&workload.manifest)) else {
            return plan;
        };
        // Any variable may come from there, so the job is followed again without the defaults that it rested on.
        let mut open = vec![];
        for _ in 0..MOST_PASSES {
            let known = open.len();
            let defaults =
                plan.inputs.iter().filter(|(_, input)| input.kind == InputKind::Variable && input.is_default);
            open.extend(defaults.map(|(name, _)| name.to_string()));
            if open.len() == known {
                return plan;
            }
            plan = self.follow(assumptions, &open);
        }
        let cause = Cause::Unmodelled("This may set variables that the job rests on.".into());
        plan.leave_uncounted(cause, &Location { span: source.key_span(), ..Location::default() });
        plan
    }
}

/// The first `envFrom` of a container in a manifest.
fn env_from(item: &Item) -> Option<&Item> {
    item.get("envFrom")
        .filter(|sources| !sources.children().is_empty())
        .or_else(|| item.children().iter().find_map(env_from))
}
