//! The `capacity-scheduler` kind: from keys and context to problems and a layout.

use super::arithmetic::Sharing;
use super::index::Index;
use super::judge::Judge;
use super::outcome::{self, QueueLayout};
use super::refresh::{self, REFRESH, Running};
use super::tree::Tree;
use super::{advice, mappings, policies, unused, values};
use crate::check::{Checked, Checker, ContextText, Format, Opened, Record, TextOr};
use crate::report::{Effect, Severity};
use crate::tape::{Node, ReadText};
use crate::yarn::Resource;
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::{
    ClusterResources, Entries, HadoopKeys, HadoopSettings, Limits, Settings, SettingsFiles, formats,
};
use crate::yarn::wording::complaint;
use serde::{Deserialize, Serialize};

pub(super) const PREVIOUS: ContextText = ContextText { key: "previous", read: formats::read_settings };

/// The keys of capacity-scheduler.xml, in full, and their values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CapacityScheduler(pub HadoopKeys);

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SchedulerContext {
    /// The total of the nodes that have no label, or the text of `/cluster/metrics` or `/cluster/nodes`.
    pub cluster: Option<TextOr<ClusterResources>>,
    /// The total of each label's nodes.
    pub partitions: Option<Entries<Resource>>,
    /// The keys of yarn-site.xml. When it is given, even empty, Hadoop's defaults bind.
    pub settings: Option<TextOr<HadoopSettings>>,
    /// The scheduler keys that the ResourceManager runs now. The input is then judged as a refresh.
    pub previous: Option<TextOr<HadoopKeys>>,
}

impl Record for CapacityScheduler {
    const KIND: &'static str = "capacity-scheduler";
    const CONTEXT_KEYS: &'static [&'static str] = &["cluster", "partitions", "settings", "previous"];
    const READ_TEXT: ReadText = formats::read_scheduler;
    const FORMATS: &'static [Format] = &[Format::Xml, Format::Properties];
    type Context = SchedulerContext;
    type Outcome = QueueLayout;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let value = Self::read(node, cx);
        let outcome = value.as_ref().and_then(|_| check(node, cx));
        Checked { value, outcome }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        cx.map(node).map(|_| Self(HadoopKeys::from_node(node)))
    }

    fn print(&self, format: Format) -> Option<String> {
        match format {
            Format::Xml => Some(self.0.to_xml()),
            Format::Properties => Some(self.0.to_lines()),
            _ => None,
        }
    }
}

fn check(input: Node, cx: &mut Checker) -> Option<QueueLayout> {
    let cluster = read_nodes(cx);
    let (site, previous) = (Settings::open(cx), cx.open(&PREVIOUS));
    let site = site.as_ref();
    let file = File { site, keys: input, cluster: &cluster };
    let Some(previous) = previous.as_ref().map(Opened::root).filter(|&previous| cx.map(previous).is_some()) else {
        return file.check(None, cx);
    };
    File { keys: previous, ..file }.load(None, &mut |judge, tree| {
        let fault = judge.settings.take_findings().into_iter().find(|finding| {
            finding.problem.severity == Severity::Error
                || judge.index.is_uncertain && finding.problem.effect == Effect::Unknown
        });
        let Some(mut fault) = fault else {
            return file.check(Some(&Running { judge, tree }), cx);
        };
        const MESSAGE: &str =
            "The previous configuration cannot be taken as running, so the input is judged as a restart. {text}";
        fault.problem =
            complaint!(REFRESH, Unknown, MESSAGE, "Give the file that the ResourceManager runs now, and its settings.")
                .about(&[&fault.problem.message]);
        judge.settings.hand_over(fault, cx);
        file.check(None, cx)
    })
}

/// The `cluster` and `partitions` of the context.
fn read_nodes(cx: &mut Checker) -> Cluster {
    let mut cluster = cluster::from_context(cx).unwrap_or_default();
    for partition in cx.context("partitions").and_then(|partitions| cx.map(partitions)).into_iter().flatten() {
        cluster.partitions.extend(cluster::read_size(partition, cx).map(|size| (partition.key().into(), size)));
    }
    cluster
}

/// A scheduler file, laid over yarn-site.xml.
#[derive(Clone, Copy)]
struct File<'a> {
    site: Option<&'a SettingsFiles<'a>>,
    keys: Node<'a>,
    cluster: &'a Cluster,
}

type Loaded<'f> = dyn for<'a> FnMut(&Judge<'a>, &Tree<'a>) -> Option<QueueLayout> + 'f;

impl File<'_> {
    /// Does what a ResourceManager does at start-up or, with what is `running`, at a refresh.
    fn load(self, running: Option<&Running>, then: &mut Loaded) -> Option<QueueLayout> {
        let settings =
            Settings::layered(self.site.into_iter().flat_map(SettingsFiles::maps).chain([self.keys]).collect());
        let mut limits = Limits::of_sizes(&settings);
        limits.read_calculator(&settings, running.is_some());
        let written_calculator = limits.calculator;
        if let Some(running) = running {
            (limits.calculator, limits.is_calculator_foreign) =
                (running.judge.limits.calculator, running.judge.limits.is_calculator_foreign);
        }
        let index = Index::new(&settings);
        let mut judge = Judge::new(&settings, &index, &limits, Some(self.cluster));
        (judge.is_refresh, judge.defaults_bind) = (running.is_some(), self.site.is_some());
        let mut tree = start(&judge);
        if !judge.is_spent() {
            mappings::check(&judge, &tree);
            if let Some(running) = running {
                refresh::check(&judge, &mut tree, running);
            }
            if written_calculator != limits.calculator {
                refresh::warn_of_calculator(&judge);
            }
            share_out(&judge, &mut tree, running.map_or(judge.is_legacy, |running| running.judge.is_legacy));
        }
        then(&judge, &tree)
    }

    fn check(self, running: Option<&Running>, cx: &mut Checker) -> Option<QueueLayout> {
        self.load(running, &mut |judge, tree| {
            if !judge.is_spent() {
                unused::check(judge, tree, &|path| running.is_some_and(|running| running.tree.at(path).is_some()));
                advice::on_values(judge, &tree.queues);
            }
            let mut layout = (!judge.is_spent()).then(|| outcome::layout(judge, tree));
            if let Some((layout, running)) = layout.as_mut().zip(running) {
                layout.changes = Some(outcome::changes(&outcome::layout(running.judge, running.tree), layout));
            }
            if !judge.settings.has_error() && layout.as_ref().is_some_and(|layout| layout.certain) {
                refresh::warn_of_stale_weights(judge, &tree.queues);
                advice::on_figures(judge, &tree.queues);
            }
            judge.settings.flush(cx);
            if judge.wants_settings.get() && self.site.is_none() {
                cx.skip("settings");
            }
            if judge.index.declared.iter().any(|&(label, ..)| judge.sizes.of(label).is_empty()) {
                cx.skip("partitions");
            }
            layout
        })
    }
}

/// Reads the scheduler's own keys, and builds the queues.
pub(super) fn start<'a>(judge: &Judge<'a>) -> Tree<'a> {
    values::check_global(judge);
    unused::check_label_keys(judge);
    policies::check_node_policies(judge);
    Tree::build(judge)
}

pub(super) fn share_out(judge: &Judge, tree: &mut Tree, started_legacy: bool) {
    Sharing { limits: judge.limits, sizes: &judge.sizes, is_legacy: judge.is_legacy, started_legacy }
        .run(&mut tree.queues);
}
