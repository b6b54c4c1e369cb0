//! Reads a queue's capacity and maximum for each label.

use super::index::{NO_LABEL, Scope};
use super::keys::Key;
use super::loader::Loader;
use super::model::{Figures, Queue, Role, Share};
use super::values;
use super::vector::Measure;
use super::written::{Position, Written};
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Rule};
use crate::yarn::settings::rules::scheduler;
use crate::yarn::wording::Percent;

pub(super) const ABSOLUTE_LIMITS: Rule = Rule {
    id: "yarn/absolute-limits",
    summary: "Absolute resources do not fit within the limit above them.",
    explanation: "A queue's minimum must fit its maximum, its maximum must fit its parent's, and its children's minimums \
        together must fit its own. The calculator decides what is greater.",
    upstream: "Hadoop 3.5 AbstractCSQueue, AbstractParentQueue",
    bad: scheduler!(
        "root.queues=a",
        "root.a.capacity=[memory=8192,vcores=8]",
        "root.a.maximum-capacity=[memory=4096,vcores=8]"
    ),
    good: scheduler!(
        "root.queues=a",
        "root.a.capacity=[memory=4096,vcores=8]",
        "root.a.maximum-capacity=[memory=8192,vcores=8]"
    ),
};

pub(super) const CAPACITY_MODES: Rule = Rule {
    id: "yarn/capacity-modes",
    summary: "Percentages, weights and absolute resources are mixed where Hadoop does not allow it.",
    explanation: "In legacy mode siblings use one of the three, and a branch below root is absolute throughout or not at \
        all. In mixed mode any capacity goes, but a maximum cannot be a weight.",
    upstream: "Hadoop 3.5 AbstractParentQueue, AbstractCSQueue, WeightQueueCapacityCalculator",
    bad: scheduler!("root.queues=a,b", "root.a.capacity=3w", "root.b.capacity=50"),
    good: scheduler!("root.queues=a,b", "root.a.capacity=3w", "root.b.capacity=1w"),
};

pub(super) const ONE_MODE: &str =
    "Write them all one way, or set yarn.scheduler.capacity.legacy-queue-mode.enabled to false.";

pub(super) const MAKE_IT_FIT: &str = "Lower the first, or raise the second.";

/// How far a reservable queue's guarantee may pass its maximum.
const PLAN_TOLERANCE: f32 = 0.0001;

const DEFAULT_MASTER_SHARE: f32 = 0.1;

pub(super) fn read_all<'a>(loader: &mut Loader<'a>, queue: &Queue<'a>, parent: Option<&Queue>) -> Vec<Share<'a>> {
    let index = loader.index;
    let mut labels: Vec<_> = if parent.is_some() {
        index.labelled_scopes(queue.scope).collect()
    } else {
        let every_label = std::iter::once(NO_LABEL).chain(index.declared.iter().map(|declared| declared.label));
        every_label.map(|label| (label, index.scope(&index.scope_name("root", label)))).collect()
    };
    labels.sort_by_key(|&(label, _)| label);
    let mut shares: Vec<Share> = Vec::with_capacity(labels.len());
    for (label, scope) in labels {
        let share = read(loader, queue, parent, label, scope);
        if parent.is_some_and(|parent| !has_one_mode(loader, queue, parent, &share, shares.first()))
            && let Some(unlabelled) = shares.first_mut()
        {
            unlabelled.is_unreadable = true;
        }
        shares.push(share);
    }
    shares
}

fn read<'a>(
    loader: &mut Loader,
    queue: &Queue,
    parent: Option<&Queue>,
    label: usize,
    scope: &'a Scope<'a>,
) -> Share<'a> {
    let is_labelled = label != NO_LABEL;
    if is_labelled {
        values::check_label(loader, scope);
    }
    let position = |key| Position { key, is_root: parent.is_none(), is_labelled, is_template: false };
    let capacity = Written::read(loader, scope, position(Key::Capacity));
    let maximum = Written::read(loader, scope, position(Key::Maximum));
    let masters = [scope, queue.scope, loader.global].iter().find_map(|scope| scope.float(Key::Masters));
    let mut figures = Figures {
        capacity: capacity.percent / 100.0,
        maximum: maximum.percent / 100.0,
        masters: masters.unwrap_or(DEFAULT_MASTER_SHARE),
        configured_min: capacity.amounts,
        configured_max: maximum.amounts,
        ..Figures::default()
    };
    let above = parent.map(|parent| parent.figures(label));
    figures.multiply_out(figures.capacity, above);
    if let Some(above) = above.filter(|_| figures.configured_max.is_zero() && !figures.configured_min.is_zero()) {
        figures.configured_max = above.configured_max.clone();
    }
    if let Some(name) = &capacity.mixed.unknown_name
        && !loader.is_legacy
        && queue.role == Role::Parent
        && queue.get(Key::Queues).is_some()
    {
        let (path, name) = (Named(&queue.path), Quoted(name));
        let message =
            format!("The capacity of {path} names {name}, and mixed mode fails on a parent with an undeclared type.");
        let help = "Use memory, vcores or a type from yarn.resource-types.";
        loader.report_by_default(scope.get(Key::Capacity), CAPACITY_MODES.problem(Effect::Rejects, message, help));
    }
    // Hadoop takes a vector of equal weights for a plain weight.
    let weight = match capacity.mixed.vector.parts() {
        [first, rest @ ..] if first.measure == Measure::Weight && rest.iter().all(|part| part == first) => {
            Some(first.amount)
        }
        _ => capacity.weight,
    };
    let share = Share {
        label,
        scope,
        is_unreadable: capacity.is_unreadable || (loader.index.is_uncertain && scope.get(Key::Capacity).is_none()),
        is_bracketed: capacity.is_bracketed,
        weight,
        by_weight: 0.0,
        capacity_vector: capacity.mixed.vector,
        maximum_vector: maximum.mixed.vector,
        figures,
        cut: None,
    };
    check_limits(loader, queue, &share, above);
    share
}

fn check_limits(loader: &mut Loader, queue: &Queue, share: &Share, parent: Option<&Figures>) {
    let (own, name) = (&share.figures, loader.on_label(queue, share.label));
    let exceeds = |amounts, limit| loader.exceeds(&loader.sizes.total, amounts, limit);
    let (key, message) = if let Some(parent) =
        parent.filter(|parent| exceeds(&own.configured_max, &parent.configured_max))
    {
        let (own, limit) = loader.excess(&own.configured_max, &parent.configured_max);
        (Key::Maximum, format!("The maximum of {name} is {own}, and its parent's is only {limit}."))
    } else if exceeds(&own.configured_min, &own.configured_max) {
        let (own, limit) = loader.excess(&own.configured_min, &own.configured_max);
        (Key::Capacity, format!("The capacity of {name} is {own}, and its maximum, or its parent's, is only {limit}."))
    } else if queue.role == Role::Plan
        && share.label == NO_LABEL
        && own.absolute_maximum < own.absolute - PLAN_TOLERANCE
    {
        let (own, limit) = (Percent(own.absolute), Percent(own.absolute_maximum));
        (
            Key::Capacity,
            format!("{name} is reservable and guaranteed {own}% of the cluster, but its maximum is {limit}%."),
        )
    } else {
        return;
    };
    loader.report(share.scope.get(key), ABSOLUTE_LIMITS.problem(Effect::Rejects, message, MAKE_IT_FIT));
}

/// Reports a share that is measured in a way that its queue cannot be, and says whether all is well.
fn has_one_mode(loader: &mut Loader, queue: &Queue, parent: &Queue, share: &Share, unlabelled: Option<&Share>) -> bool {
    let (name, is_legacy) = (loader.on_label(queue, share.label), loader.is_legacy);
    let mut refuse = |key, message: String, help: &'static str| {
        let entry = share.scope.get(key).or(share.scope.entries().next());
        loader.report(entry, CAPACITY_MODES.problem(Effect::Rejects, message, help));
        false
    };
    let parent_has_label = parent.share(share.label).is_some();
    let differs =
        |other: &Share| other.is_bracketed != share.is_bracketed && !other.is_unreadable && !share.is_unreadable;
    if !is_legacy {
        let is_computed = parent_has_label && !share.capacity_vector.parts().is_empty() && queue.role != Role::Plan;
        if is_computed && share.maximum_vector.has(Measure::Weight) {
            let message = format!("The maximum of {name} holds a weight, which only a capacity can.");
            return refuse(Key::Maximum, message, "Use a percentage or an amount.");
        }
    } else if unlabelled.is_some_and(differs) {
        let message = format!(
            "{name} must be absolute for all of its labels or for none, and a capacity that is not set counts as a \
            percentage."
        );
        return refuse(Key::Capacity, message, ONE_MODE);
    } else if share.is_bracketed && !parent_has_label {
        let message = format!("{name} has absolute resources, but its parent has none of that label.");
        return refuse(Key::Capacity, message, "Give every queue above it a capacity for the label.");
    }
    true
}
