//! The `capacity-scheduler` kind: from keys and context to problems and a layout.

use super::index::Index;
use super::loader::Loader;
use super::outcome::{self, QueueLayout};
use super::refresh::{self, REFRESH, Running};
use super::tree::Tree;
use super::{advice, mappings, plans, site, unused};
use crate::check::{Checker, ContextText, TextOr};
use crate::report::{Effect, Problem, Severity};
use crate::tape::{Node, Tag};
use crate::yarn::model::Resource;
use crate::yarn::settings::cluster::{self, Cluster};
use crate::yarn::settings::families::{ROOT_QUEUES, SCHEDULER_PREFIX, is_daemon_key};
use crate::yarn::settings::rules::OTHER_SCHEDULER;
use crate::yarn::settings::{ClusterResources, Entries, HadoopKeys, HadoopSettings, Limits, Settings, SettingsFiles};
use serde::{Deserialize, Serialize};

/// The keys of capacity-scheduler.xml, in full, and their values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CapacityScheduler(pub HadoopKeys);

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SchedulerContext {
    /// A total, a list of nodes, or the text of `/cluster/metrics` or `/cluster/nodes`.
    pub cluster: Option<TextOr<ClusterResources>>,
    /// The total of each label's nodes.
    pub partitions: Option<Entries<Resource>>,
    /// The keys of yarn-site.xml, or a list of files. When it is given, even empty, Hadoop's defaults bind.
    pub settings: Option<TextOr<HadoopSettings>>,
    /// The scheduler keys that the ResourceManager runs now. The input is then judged as a refresh.
    pub previous: Option<TextOr<HadoopKeys>>,
}

impl CapacityScheduler {
    pub(crate) fn from_node(node: Node, cx: &mut Checker) -> Option<Self> {
        cx.map(node).map(|_| Self(HadoopKeys::from_node(node)))
    }
}

/// Loads the keys of `input`. `settings` and `previous` are the readers of those parts of the context.
pub(crate) fn check_scheduler(
    input: Node,
    settings: &ContextText,
    previous: &ContextText,
    cx: &mut Checker,
) -> Option<QueueLayout> {
    let cluster = read_nodes(cx);
    let site = SettingsFiles::open(settings, cx);
    let is_list = cx.context(settings.key).is_some_and(|given| given.is(Tag::List));
    // A folder of settings holds the scheduler's file too, and the input takes its place.
    let is_replaced = |map: Node| is_list && is_scheduler_file(map) && input.get(ROOT_QUEUES).is_some();
    let site: Vec<_> = site.iter().flat_map(SettingsFiles::maps).filter(|&map| !is_replaced(map)).collect();
    let file = SchedulerFile { site: &site, keys: input, cluster: &cluster };
    let Some(previous) = cx.open(previous).filter(|previous| cx.map(previous.root()).is_some()) else {
        return file.check(None, cx);
    };
    SchedulerFile { keys: previous.root(), ..file }.load(None, cx.aside(), |loader, tree| {
        let is_uncertain = loader.index.is_uncertain;
        let is_obstacle = |problem: &Problem| {
            problem.severity == Severity::Error || (is_uncertain && problem.effect == Effect::Unknown)
        };
        let Some(Problem { source, path, range, message, .. }) = loader.take_problems().into_iter().find(is_obstacle)
        else {
            return file.check(Some(Running { loader, tree }), cx);
        };
        let message = format!(
            "The previous configuration cannot be taken as running, so the input is judged as a restart. {message}"
        );
        let help = "Give the file that the ResourceManager runs now, and its settings.";
        cx.extend([Problem { source, path, range, ..REFRESH.problem(Effect::Unknown, message, help) }]);
        file.check(None, cx)
    })
}

fn is_scheduler_file(map: Node) -> bool {
    let belongs = |key: &str| key.starts_with(SCHEDULER_PREFIX) || key.starts_with(mappings::PLACEMENT);
    map.get(ROOT_QUEUES).is_some() && map.children().all(|entry| belongs(entry.key()))
}

/// Whether the keys are yarn-site.xml's, with none for a queue but `default`.
fn is_site_alone(settings: &Settings) -> bool {
    let keys = || settings.entries().map(|entry| (entry, entry.key.strip_prefix(SCHEDULER_PREFIX)));
    let is_for_queues = |key: &str| key.starts_with("root.") && !key.starts_with("root.default.");
    !keys().any(|(_, key)| key.is_some_and(is_for_queues))
        && keys().any(|(entry, key)| key.is_none() && entry.key.starts_with("yarn.") && settings.is_on_top(entry))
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
struct SchedulerFile<'a> {
    site: &'a [Node<'a>],
    keys: Node<'a>,
    cluster: &'a Cluster,
}

impl SchedulerFile<'_> {
    /// Does what a ResourceManager does at start-up or, with what is `running`, at a refresh. The queues borrow from
    /// what is read here, so they are handed to `then`.
    fn load<T>(self, running: Option<Running>, mut cx: Checker, then: impl FnOnce(&mut Loader, &Tree) -> T) -> T {
        let mut settings = Settings::read(self.site.iter().copied().chain([self.keys]), &mut cx);
        let assumes_queues = is_site_alone(&settings);
        if assumes_queues {
            settings.add_stock_queues();
        }
        let mut limits = Limits::of_sizes(&mut cx, &settings);
        let mut changes_calculator = false;
        if let Some(Limits { calculator, is_calculator_foreign, .. }) = running.map(|running| running.loader.limits) {
            // A refresh does not load the class, so what is wrong with it shows only at the next restart.
            let mut at_restart = cx.aside();
            limits.read_calculator(&mut at_restart, &settings);
            cx.extend(at_restart.finish().problems.into_iter().map(refresh::deferred_to_restart));
            changes_calculator = limits.calculator != *calculator;
            (limits.calculator, limits.is_calculator_foreign) = (*calculator, *is_calculator_foreign);
        } else {
            limits.read_calculator(&mut cx, &settings);
        }
        let index = Index::new(&settings);
        let mut loader = Loader::new(cx, &settings, &index, &limits, Some(self.cluster));
        loader.is_refresh = running.is_some();
        loader.defaults_bind = !self.site.is_empty() || settings.entries().any(|entry| is_daemon_key(entry.key));
        loader.assumes_queues = assumes_queues;
        let mut tree = Tree::build(&mut loader);
        if !loader.is_spent() {
            mappings::check(&mut loader, &tree);
            plans::check(&mut loader, &tree.queues);
            if let Some(running) = running {
                refresh::check(&mut loader, &mut tree, running);
            }
            if changes_calculator {
                refresh::warn_of_calculator(&mut loader);
            }
            tree.share_out(&loader, running.map_or(loader.is_legacy, |running| running.loader.is_legacy));
        }
        then(&mut loader, &tree)
    }

    fn check(self, running: Option<Running>, cx: &mut Checker) -> Option<QueueLayout> {
        self.load(running, cx.aside(), |loader, tree| {
            if loader.settings.other_scheduler().is_some() {
                // That scheduler reads none of the keys that were checked.
                cx.extend(loader.take_problems().into_iter().filter(|problem| problem.rule == OTHER_SCHEDULER.id));
                return None;
            }
            let layout = (!loader.is_spent()).then(|| advise(loader, tree, running));
            cx.extend(loader.take_problems());
            if loader.wants_settings && !loader.defaults_bind {
                cx.skip("settings");
            }
            if loader.index.declared.iter().any(|declared| loader.sizes.of(declared.label).is_empty()) {
                cx.skip("partitions");
            }
            if !loader.sizes.total.is_zero() && !loader.assumes_queues {
                cx.judged_on_cluster();
            }
            layout
        })
    }
}

/// Warns of what loads and then disappoints, and gives the layout.
fn advise(loader: &mut Loader, tree: &Tree, running: Option<Running>) -> QueueLayout {
    site::check(loader);
    unused::check(loader, tree, running.map(|running| running.tree));
    advice::on_values(loader, &tree.queues);
    let mut layout = outcome::layout(loader, tree);
    layout.changes = running.map(|running| outcome::changes(&outcome::layout(running.loader, running.tree), &layout));
    if layout.certain && !loader.has_error() {
        refresh::warn_of_stale_weights(loader, &tree.queues);
        advice::on_figures(loader, &tree.queues);
    }
    layout
}
