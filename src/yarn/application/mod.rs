//! Applications: whether a Spark or MapReduce job starts, and how many containers it gets.
//!
//! A text is read into `Submission`s. Each is joined with its defaults into a `Source`, which gives a `Job`: a master
//! and containers. The `ResourceManager` runs that, and the rest words what came of it.

mod account;
mod job;
mod manager;
mod mapreduce;
mod outcome;
mod properties;
mod read;
mod record;
mod rules;
mod size;
mod source;
mod spark;
mod submission;
mod suggest;
mod verdict;
mod wording;

pub use outcome::{ApplicationOutcome, BindingLimit, ContainerRequest, LimitKind, MemoryTerm, NodeUse, Start};
pub use record::{Application, ApplicationContext};

use super::read::SETTINGS;
use super::settings::cluster::{self, Cluster};
use super::setup::Setup;
use crate::check::{Checked, Checker, Kind, Part, Record};
use crate::report::{Effect, Fix, Problem, Rule, Severity, Status};
use crate::tape::{Node, ReadText};
use manager::{KnownNodes, ResourceManager};
use source::{Input, Source};
use submission::Framework;
use suggest::Advisor;

pub(super) const PART: Part = Part {
    kinds: &[Kind::of::<Application>()],
    find: |text| read::find(text).into_iter().map(|span| (Application::KIND, span)).collect(),
    ..Part::EMPTY
};

pub(super) const RULES: &[Rule] = &[
    rules::QUEUE,
    rules::TOO_LARGE,
    rules::NEVER_STARTS,
    rules::NO_ROOM,
    rules::CLUSTER_IN_USE,
    rules::NOT_COUNTED,
    rules::PROPERTY_VALUE,
    rules::SPARK_HEAP,
    rules::SPARK_CONFLICT,
    rules::SPARK_OPTION,
    rules::IGNORED_OPTION,
];

impl Record for Application {
    const KIND: &'static str = "application";
    const CONTEXT_KEYS: &'static [&'static str] = &["cluster", "settings", "queue", "env", "values", "args", "files"];
    const TELLTALE_KEYS: &'static [&'static str] = &["containers"];
    const READ_TEXT: ReadText = read::read;
    type Context = ApplicationContext;
    type Outcome = ApplicationOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let input = Input::read(node, cx);
        let mut checked = with_context(&input, cx, |sources, manager, _, cx| {
            let judged = sources.iter().map(|source| check_one(source, manager, cx));
            judged.min_by_key(|&(status, _)| status).map_or(None.into(), |(_, checked)| checked)
        });
        if let Some(outcome) = &mut checked.outcome {
            outcome.wanted_files = input.wanted_files;
        }
        checked
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        with_context(&Input::read(node, cx), cx, |sources, manager, cluster, cx| {
            let advise = |source: &Source| {
                let job = source.job(&mut cx.aside()).filter(|job| job.is_sized && source.is_certain())?;
                Some(Advisor { source, job: &job, manager: manager?, cluster, cx }.suggestions())
            };
            sources.iter().filter_map(advise).find(|fixes| !fixes.is_empty()).unwrap_or_default()
        })
    }
}

/// Reads the context. `work` gets no ResourceManager if the settings or the cluster cannot be relied on.
fn with_context<T>(
    input: &Input,
    cx: &mut Checker,
    work: impl FnOnce(&[Source], Option<&ResourceManager>, Option<&Cluster>, &mut Checker) -> T,
) -> T {
    let opened = Setup::open(&SETTINGS, cx);
    let mut setup = opened.read(cx);

    let is_jobs_key = |key| Framework::MapReduce.owns(key) || !key.starts_with("yarn.");
    if setup.settings.entries().len() > 0 && setup.settings.entries().all(|entry| is_jobs_key(entry.key)) {
        // Spark's and MapReduce's own files say nothing of the ResourceManager.
        cx.skip("settings");
        setup.binds = false;
    }
    if !setup.binds {
        // Nearly every cluster raises the default maximum, so only its nodes can refuse a size.
        setup.limits.maximum = setup.limits.maximum.map(|_, _| i32::MAX.into());
    }
    let errors = cx.errors();
    let cluster = cluster::from_context(cx);
    let is_sound = setup.is_sound && cx.errors() == errors;
    let manager = is_sound.then(|| ResourceManager::start(&setup, cluster.as_ref(), cx)).flatten();
    if let Some(given) = cx.context("cluster").filter(|_| cluster.as_ref().is_some_and(|cluster| cluster.is_in_use)) {
        let message = "The cluster is in use, and the application is judged as if it were idle.";
        cx.report(
            given,
            rules::CLUSTER_IN_USE.problem(Effect::None, message, "It may wait for others to end.").waiting(),
        );
    }
    if manager.as_ref().is_some_and(|manager| manager.known == KnownNodes::Total) {
        cx.skip("cluster");
    }
    let sources = input.sources(&setup.settings, cx);
    work(&sources, manager.as_ref(), cluster.as_ref(), cx)
}

fn check_one(source: &Source, manager: Option<&ResourceManager>, cx: &mut Checker) -> (Status, Checked<Application>) {
    let mut own = cx.aside();
    let job = source.job(&mut own);
    let trial = job.as_ref().zip(manager).and_then(|(job, manager)| verdict::judge(job, manager, &mut own));
    if trial.as_ref().is_some_and(|trial| trial.start == Some(Start::Runs)) {
        cx.judged_on_cluster();
    }
    let verdict = own.finish();
    let unconfirmed = |problem: Problem| match problem.severity {
        _ if source.is_certain() => problem,
        Severity::Error => problem.with_effect(Effect::Unknown),
        Severity::Warning => Problem { waits: false, ..problem },
    };
    cx.extend(verdict.problems.into_iter().map(unconfirmed));
    let outcome = job.as_ref().map(|job| account::outcome(job, manager.zip(trial.as_ref())));
    (verdict.status, Checked { value: job.and_then(|job| job.to_record()), outcome })
}
