//! Reads the context once, and takes each application through the steps.

use super::job::Job;
use super::manager::{KnownNodes, ResourceManager};
use super::outcome::Start;
use super::record::Application;
use super::rules::{CLUSTER_IN_USE, NOT_COUNTED};
use super::source::{Input, Source};
use super::submission::Framework;
use super::suggest::Advisor;
use super::{account, spark, verdict};
use crate::check::{Checked, Checker};
use crate::report::wording::{Named, listing};
use crate::report::{Effect, Fix, Problem, Severity, Status};
use crate::tape::{Node, Role};
use crate::yarn::read::SETTINGS;
use crate::yarn::settings::Settings;
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::setup::Setup;

pub(super) struct Environment<'a> {
    settings: &'a Settings<'a>,
    cluster: Option<&'a Cluster>,
    /// `None` if the settings or the cluster cannot be relied on, which is reported.
    manager: Option<ResourceManager<'a>>,
}

pub(super) fn with_environment<T>(cx: &mut Checker, work: impl FnOnce(&Environment, &mut Checker) -> T) -> T {
    let opened = Setup::open(&SETTINGS, cx);
    let mut setup = opened.read(cx);
    let is_yarns = |key: &str| key.starts_with("yarn.") && !Framework::MapReduce.owns(key);
    if setup.settings.entries().len() > 0 && !setup.settings.entries().any(|entry| is_yarns(entry.key)) {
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
        cx.report(given, CLUSTER_IN_USE.problem(Effect::None, message, "It may wait for others to end.").waiting());
    }
    if manager.as_ref().is_some_and(|manager| manager.known == KnownNodes::Total) {
        cx.skip("cluster");
    }
    work(&Environment { settings: &setup.settings, cluster: cluster.as_ref(), manager }, cx)
}

impl Environment<'_> {
    /// Of the jobs that a command in a loop submits, the worst gives the value and the outcome.
    pub fn check(&self, node: Node, cx: &mut Checker) -> Checked<Application> {
        let input = Input::read(node, cx);
        let sources = input.sources(self.settings, cx);
        let judged = sources.iter().map(|source| self.check_one(source, cx));
        let mut checked = judged.min_by_key(|&(status, _)| status).map_or(None.into(), |(_, checked)| checked);
        if let Some(outcome) = &mut checked.outcome {
            let unread = input.unread_script.as_deref().filter(|_| outcome.start == Some(Start::Runs));
            outcome
                .account
                .extend(unread.map(|name| format!("{} is not at hand, and is taken to set no property.", Named(name))));
            outcome.wanted_files.clone_from(&input.wanted_files);
        }
        checked
    }

    fn check_one(&self, source: &Source, cx: &mut Checker) -> (Status, Checked<Application>) {
        let (manager, mut own) = (self.manager.as_ref(), cx.aside());
        let job = source.job(&mut own);
        let trial = job.as_ref().zip(manager).and_then(|(job, manager)| verdict::judge(job, manager, &mut own));
        if let Some((job, Source::Properties { framework, .. })) = job.as_ref().zip(Some(source)) {
            self.warn_of_vendor_defaults(job, *framework, &mut own);
        }
        if trial.as_ref().is_some_and(|trial| trial.start == Some(Start::Runs)) {
            cx.judged_on_cluster();
        }
        let verdict = own.finish();
        let has_doubt = manager.is_none() || verdict.problems.iter().any(|problem| problem.effect == Effect::Unknown);
        let unconfirmed = |problem: Problem| match problem.severity {
            _ if source.is_certain() => problem,
            Severity::Error => problem.with_effect(Effect::Unknown),
            Severity::Warning => Problem { waits: false, ..problem },
        };
        cx.extend(verdict.problems.into_iter().map(unconfirmed));
        let outcome = job.as_ref().map(|job| account::outcome(job, manager.zip(trial.as_ref()), has_doubt));
        (verdict.status, Checked { value: job.and_then(|job| job.to_record()), outcome })
    }

    /// EMR and Dataproc size a job by the machine, in files of their own that are not among the keys laid over them.
    fn warn_of_vendor_defaults(&self, job: &Job, framework: Framework, cx: &mut Checker) {
        let is_own_file = |map: Node| {
            map.site().role != Some(Role::VendorOverlay) && map.children().any(|entry| framework.owns(entry.key()))
        };
        let is_size = |name: &str| name != framework.queue_key() && name != spark::DEPLOY_MODE;
        let unset: Vec<_> = job.inputs.iter().filter(|input| input.is_default && is_size(&input.name)).collect();
        if self.settings.has_vendor() && !self.settings.maps().any(is_own_file) && !unset.is_empty() {
            let names = listing(unset.iter().map(|input| Named(&input.name)), "and");
            let message =
                format!("EMR and Dataproc have defaults of their own, which are not known here, for {names}.");
            let help =
                "Add the cluster's spark-defaults.conf or mapred-site.xml to the settings, or set these in the job.";
            job.place.report(cx, NOT_COUNTED.problem(Effect::Unknown, message, help));
        }
    }

    pub fn suggest(&self, node: Node, cx: &mut Checker) -> Vec<Fix> {
        let input = Input::read(node, cx);
        let sources = input.sources(self.settings, cx);
        let advise = |source: &Source| {
            let job = source.job(&mut cx.aside()).filter(|job| job.is_sized && source.is_certain())?;
            Some(
                Advisor { source, job: &job, manager: self.manager.as_ref()?, cluster: self.cluster, cx }.suggestions(),
            )
        };
        sources.iter().filter_map(advise).find(|fixes| !fixes.is_empty()).unwrap_or_default()
    }
}
