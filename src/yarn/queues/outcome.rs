//! What a scheduler configuration comes to.

use super::QueueConfigurations;
use super::judge::Judge;
use super::keys::Key;
use super::model::{Figures, NO_LABEL};
use super::tree::Tree;

use crate::support::Interner;
use crate::yarn::settings::{Entries, Entry, Limits};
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

    /// False when the figures rest on an include, the environment or a calculator that is not Hadoop's.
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
}

/// A queue's `capacity` and `maximum-capacity` as they are written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct WrittenShare {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maximum: Option<String>,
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

pub(super) fn layout(judge: &Judge, tree: &Tree) -> QueueLayout {
    let labels = &judge.index.labels;
    let (mut queues, mut nodes) = (Vec::with_capacity(tree.queues.len()), Vec::with_capacity(tree.queues.len()));
    let mut certain = !judge.index.is_uncertain && !judge.limits.is_calculator_foreign;
    for queue in &tree.queues {
        let (mut records, mut shares) = (Vec::with_capacity(1), Vec::with_capacity(1));
        let mut report =
            |label| records.push((labels.resolve(label).into(), record(queue.figures(label), judge.limits)));
        // Hadoop reports the labels that a queue lists or, if it may use any, those that it has keys for.
        for share in queue.shares.iter().filter(|share| share.label == NO_LABEL || queue.inherited.access.is_none()) {
            report(share.label);
        }
        queue.inherited.access.unwrap_or_default().iter().for_each(|&label| report(label));
        for share in &queue.shares {
            let (capacity, maximum) = (share.scope.get(Key::Capacity), share.scope.get(Key::Maximum));
            certain &= [capacity, maximum].iter().flatten().all(|entry| entry.text().is_some());
            let written = |entry: Option<&Entry>| entry.map(|entry| entry.written().into());
            shares.push((
                labels.resolve(share.label).into(),
                WrittenShare { capacity: written(capacity), maximum: written(maximum) },
            ));
        }
        queues.push((queue.path.clone(), Entries(records)));
        nodes.push(QueueNode {
            path: queue.path.clone(),
            name: queue.name().into(),
            parent: queue.parent.map(|parent| tree.paths.resolve(parent).into()),
            leaf: queue.is_leaf(),
            stopped: queue.inherited.is_stopped,
            shares: Entries(shares),
        });
    }
    let mut declared = Vec::new();
    for label in 0..=judge.index.declared.len() {
        declared.push(labels.resolve(label).into());
    }
    QueueLayout { queues: Entries(queues), tree: nodes, labels: declared, certain, changes: None }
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
    let (mut names, mut unmatched, mut changes) = (Interner::default(), Vec::new(), Vec::new());
    let mut id = |path: &str, label: &str| names.intern(&[path, ",", label].concat());
    before.each_record(&mut |path, label, record| {
        if id(path, label) == unmatched.len() {
            unmatched.push(Some(record));
        }
    });
    let mut note = |path: &str, label: &str, after: Option<&QueueConfigurations>| {
        let before = unmatched.get_mut(id(path, label)).and_then(Option::take);
        let change = match (before, after) {
            (None, Some(_)) => ChangeKind::Added,
            (Some(_), None) => ChangeKind::Removed,
            (Some(before), Some(after)) if moves(before, after) => ChangeKind::Changed,
            _ => return,
        };
        let (before, after) = (copy(before), copy(after));
        changes.push(QueueChange { path: path.into(), label: label.into(), change, before, after });
    };
    after.each_record(&mut |path, label, record| note(path, label, Some(record)));
    before.each_record(&mut |path, label, _| note(path, label, None));
    changes
}
fn copy(record: Option<&QueueConfigurations>) -> Option<QueueConfigurations> {
    record.cloned()
}

fn moves(before: &QueueConfigurations, after: &QueueConfigurations) -> bool {
    let differs = |before: f32, after: f32| (before - after).abs() > 1e-6 * before;
    differs(before.absolute_capacity, after.absolute_capacity)
        || differs(before.absolute_max_capacity, after.absolute_max_capacity)
        || before.resources() != after.resources()
}

impl QueueLayout {
    fn each_record<'l>(&'l self, visit: &mut dyn FnMut(&str, &str, &'l QueueConfigurations)) {
        for (path, records) in self.queues.iter() {
            records.iter().for_each(|(label, record)| visit(path, label, record));
        }
    }
}
