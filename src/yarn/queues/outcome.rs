//! What a scheduler configuration comes to.

use super::configurations::QueueConfigurations;
use super::index::NO_LABEL;
use super::keys::Key;
use super::leaf_limits::{ApplicationLimits, LeafLimits, default_master, max_parallel_apps, user_parallel_apps};
use super::loader::Loader;
use super::model::{Figures, Queue, Role, Share};
use super::tree::Tree;
use crate::yarn::model::Resource;
use crate::yarn::settings::{Amounts, Entries, Limits};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

/// The queues that a configuration makes. A refused one gets a best effort, so that it can still be drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct QueueLayout {
    /// By path, and then by label. The default label is `""`.
    pub queues: Entries<Entries<QueueConfigurations>>,
    /// Depth first, in the order listed.
    pub tree: Vec<QueueNode>,
    /// Every label that a key is for, after `""`.
    pub labels: Vec<String>,
    /// False when the figures rest on something that could not be read, or on queues that are only assumed.
    pub certain: bool,
    /// For a refresh, each queue whose guarantee or maximum moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<QueueChange>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct QueueNode {
    pub path: String,
    pub name: String,
    /// The parent's path.
    pub parent: Option<String>,
    pub leaf: bool,
    pub stopped: bool,
    /// By label.
    pub shares: Entries<WrittenShare>,
    /// For a running leaf on a cluster of known size.
    #[serde(rename = "forOneUser", skip_serializing_if = "Option::is_none")]
    pub for_one_user: Option<UserShare>,
}

/// What a lone user gets from a leaf on an idle cluster, on the nodes that have no label.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct UserShare {
    /// The user limit, within the queue's maximum. A user's last container may pass the user limit.
    pub limit: Resource,
    /// How many of their jobs run at once, if each has a master of the default size.
    pub default_jobs: i64,
}

/// A queue's `capacity` and `maximum-capacity` as they are written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct WrittenShare {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<String>,
    /// The key that sets `capacity`, which is the path of any problem with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum_key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct QueueChange {
    pub path: String,
    pub label: String,
    pub change: ChangeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<QueueConfigurations>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<QueueConfigurations>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

pub(super) fn layout(loader: &Loader, tree: &Tree) -> QueueLayout {
    let index = loader.index;
    let is_known = |share: &Share| {
        [Key::Capacity, Key::Maximum].iter().filter_map(|&key| share.scope.get(key)).all(|entry| entry.text().is_some())
    };
    let declared = index.declared.iter().map(|declared| declared.label);
    let certain = !index.is_uncertain
        && !loader.assumes_queues
        && !loader.limits.is_calculator_foreign
        && tree.queues.iter().flat_map(|queue| &queue.shares).all(is_known);
    let master = (certain && !loader.sizes.of(NO_LABEL).is_zero()).then(|| default_master(loader));
    QueueLayout {
        queues: Entries(tree.queues.iter().map(|queue| (queue.path.clone(), records(loader, queue))).collect()),
        tree: tree.queues.iter().map(|queue| node(loader, tree, queue, master.as_ref())).collect(),
        labels: std::iter::once(NO_LABEL).chain(declared).map(|label| index.label(label).into()).collect(),
        certain,
        changes: None,
    }
}

/// Hadoop reports the labels that a queue lists or, if it may use any, those that it has keys for.
fn records(loader: &Loader, queue: &Queue) -> Entries<QueueConfigurations> {
    let access = queue.inherited.access;
    let with_keys = queue.shares.iter().map(|share| share.label).filter(|&label| label == NO_LABEL || access.is_none());
    let labels = with_keys.chain(access.unwrap_or_default().iter().copied());
    Entries(
        labels.map(|label| (loader.index.label(label).into(), record(queue.figures(label), loader.limits))).collect(),
    )
}

fn node(loader: &Loader, tree: &Tree, queue: &Queue, master: Option<&Amounts>) -> QueueNode {
    let shares = queue.shares.iter().map(|share| {
        let written = |key| share.scope.get(key).map(|entry| (entry.written().into(), entry.key.into())).unzip();
        let ((capacity, capacity_key), (maximum, maximum_key)) = (written(Key::Capacity), written(Key::Maximum));
        (loader.index.label(share.label).into(), WrittenShare { capacity, maximum, capacity_key, maximum_key })
    });
    QueueNode {
        path: queue.path.clone(),
        name: queue.name().into(),
        parent: queue.parent.map(|parent| tree.paths.path(parent).into()),
        leaf: queue.is_leaf(),
        stopped: queue.inherited.is_stopped,
        shares: Entries(shares.collect()),
        for_one_user: master.and_then(|master| user_share(loader, tree, queue, master)),
    }
}

fn user_share(loader: &Loader, tree: &Tree, leaf: &Queue, master: &Amounts) -> Option<UserShare> {
    let keys = [Key::Masters, Key::UserLimitFactor, Key::Applications, Key::Parallel];
    let is_unknown = |&key: &Key| leaf.get(key).or(loader.global.get(key)).is_some_and(|entry| entry.text().is_none());
    if leaf.role != Role::Leaf || leaf.inherited.is_stopped || keys.iter().any(is_unknown) {
        return None;
    }
    let limits = LeafLimits::of(leaf, loader);
    let bounds = [
        limits.masters(master).at_once,
        limits.count_in(limits.maximum, master),
        ApplicationLimits::of(leaf, loader.global).for_user,
        user_parallel_apps(loader.index),
    ];
    let jobs = leaf.lineage(&tree.queues).map(|queue| max_parallel_apps(queue, loader.global)).chain(bounds).min()?;
    Some(UserShare {
        limit: loader.limits.resource(&limits.user_limit().min_each(limits.maximum)),
        default_jobs: if master.fits_in(&leaf.inherited.maximum_allocation) { jobs.max(0) } else { 0 },
    })
}

fn record(figures: &Figures, limits: &Limits) -> QueueConfigurations {
    QueueConfigurations {
        capacity: figures.capacity,
        absolute_capacity: figures.absolute,
        max_capacity: figures.maximum,
        absolute_max_capacity: figures.absolute_maximum,
        max_am_percentage: figures.masters,
        effective_min_capacity: limits.resource(&figures.effective_min),
        effective_max_capacity: limits.resource(&figures.effective_max),
        configured_min_capacity: limits.resource(&figures.configured_min),
        configured_max_capacity: limits.resource(&figures.configured_max),
    }
}

/// Who gains and who loses: first the queues of the new layout, in its order, and then those that are gone.
pub(super) fn changes(before: &QueueLayout, after: &QueueLayout) -> Vec<QueueChange> {
    let (before, after) = (before.by_path_and_label(), after.by_path_and_label());
    let gone = before.keys().filter(|&key| !after.contains_key(key));
    let change_of = |key @ &(path, label): &(&str, &str)| {
        let (before, after) = (before.get(key).copied(), after.get(key).copied());
        let change = match (before, after) {
            (None, _) => ChangeKind::Added,
            (_, None) => ChangeKind::Removed,
            (Some(before), Some(after)) if moves(before, after) => ChangeKind::Changed,
            _ => return None,
        };
        Some(QueueChange {
            path: path.into(),
            label: label.into(),
            change,
            before: before.cloned(),
            after: after.cloned(),
        })
    };
    after.keys().chain(gone).filter_map(change_of).collect()
}

fn moves(before: &QueueConfigurations, after: &QueueConfigurations) -> bool {
    let differs = |before: f32, after: f32| (before - after).abs() > 1e-6 * before;
    differs(before.absolute_capacity, after.absolute_capacity)
        || differs(before.absolute_max_capacity, after.absolute_max_capacity)
        || before.resources() != after.resources()
}

impl QueueLayout {
    fn by_path_and_label(&self) -> IndexMap<(&str, &str), &QueueConfigurations, FxBuildHasher> {
        let queues = self.queues.iter();
        queues.flat_map(|(path, records)| records.iter().map(move |(label, record)| ((path, label), record))).collect()
    }
}
