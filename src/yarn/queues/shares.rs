//! Reads a queue's capacity and maximum for each label.

use super::index::Scope;
use super::judge::Judge;
use super::keys::{Key, LABEL};
use super::model::{Figures, NO_LABEL, Queue, Role, Share};
use super::values;
use super::vector::Measure;
use super::written::{Slot, Written};
use crate::report::Rule;
use crate::support::sort_by;
use crate::yarn::settings::rules::scheduler;
use crate::yarn::wording::complaint;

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

pub(super) fn read_all<'a>(judge: &Judge<'a>, queue: &Queue<'a>, parent: Option<&Queue<'a>>) -> Vec<Share<'a>> {
    let index = judge.index;
    let mut labels = index.labelled_scopes(queue.scope);
    if parent.is_none() {
        labels.truncate(1);
        for &(label, ..) in &index.declared {
            labels.push((label, index.scope(&index.scope_name("root", label))));
        }
    }
    sort_by(&mut labels, |a, b| a.0.cmp(&b.0));
    let mut shares: Vec<Share> = Vec::with_capacity(labels.len());
    for (label, scope) in labels {
        let share = read(judge, queue, parent, label, scope);
        if parent.is_some_and(|parent| !has_one_mode(judge, queue, parent, &share, shares.first()))
            && let Some(first) = shares.first_mut()
        {
            first.is_unreadable = true;
        }
        shares.push(share);
    }
    shares
}

fn read<'a>(
    judge: &Judge<'a>,
    queue: &Queue<'a>,
    parent: Option<&Queue<'a>>,
    label: usize,
    scope: &'a Scope<'a>,
) -> Share<'a> {
    if label != NO_LABEL {
        values::check(judge, scope, LABEL);
    }
    let slot = |key| Slot { key, is_root: parent.is_none(), is_labelled: label != NO_LABEL, is_template: false };
    let (least, most) =
        (Written::read(judge, scope, slot(Key::Capacity)), Written::read(judge, scope, slot(Key::Maximum)));
    let masters = [scope, queue.scope, judge.global].iter().find_map(|scope| scope.float(Key::Masters));
    let mut figures = Figures {
        capacity: least.percent / 100.0,
        maximum: most.percent / 100.0,
        masters: masters.unwrap_or(0.1),
        configured_min: least.amounts,
        configured_max: most.amounts,
        ..Figures::default()
    };
    let above = parent.map(|parent| parent.figures(label));
    figures.multiply_out(figures.capacity, above);
    if let Some(above) = above.filter(|_| figures.configured_max.is_zero() && !figures.configured_min.is_zero()) {
        figures.configured_max = above.configured_max.clone();
    }
    check_limits(judge, queue, label, scope, &figures, above);
    if let Some(name) = least
        .unknown_name
        .filter(|_| !judge.is_legacy && queue.get(Key::Queues).is_some() && queue.role == Role::Parent)
    {
        let complaint = complaint!(
            CAPACITY_MODES,
            Rejects,
            "The capacity of {named} names {quoted}, and mixed mode fails on a parent with an undeclared type.",
            "Use memory, vcores or a type from yarn.resource-types."
        );
        judge.report_by_default(scope.get(Key::Capacity), complaint.about(&[&queue.path, &name]));
    }
    let vectors = [least.vector, most.vector];
    // Hadoop takes a vector of equal weights for a plain weight.
    let weight = match vectors[0].parts() {
        [first, rest @ ..] if first.measure == Measure::Weight && rest.iter().all(|part| part == first) => first.amount,
        _ => least.weight,
    };
    let is_unreadable = least.is_unreadable || (judge.index.is_uncertain && scope.get(Key::Capacity).is_none());
    Share {
        label,
        scope,
        is_unreadable,
        is_bracketed: least.is_bracketed,
        weight,
        by_weight: 0.0,
        vectors,
        figures,
        cut: None,
    }
}

fn check_limits<'a>(
    judge: &Judge<'a>,
    queue: &Queue<'a>,
    label: usize,
    scope: &Scope<'a>,
    own: &Figures,
    parent: Option<&Figures>,
) {
    let (cluster, path) = (&judge.sizes.total, queue.path.as_str());
    let (key, problem) = match parent.map(|parent| &parent.configured_max) {
        Some(ceiling) if judge.exceeds(cluster, &own.configured_max, ceiling) => {
            let complaint = complaint!(
                ABSOLUTE_LIMITS,
                Rejects,
                "The maximum of {share} is {amount}, and its parent's is only {amount}.",
                MAKE_IT_FIT
            );
            (Key::Maximum, judge.excess(complaint, path, label, &own.configured_max, ceiling))
        }
        _ if judge.exceeds(cluster, &own.configured_min, &own.configured_max) => {
            let complaint = complaint!(
                ABSOLUTE_LIMITS,
                Rejects,
                "The capacity of {share} is {amount}, and its maximum, or its parent's, is only {amount}.",
                MAKE_IT_FIT
            );
            (Key::Capacity, judge.excess(complaint, path, label, &own.configured_min, &own.configured_max))
        }
        _ if queue.role == Role::Plan && label == NO_LABEL && own.absolute_maximum < own.absolute - PLAN_TOLERANCE => {
            let complaint = complaint!(
                ABSOLUTE_LIMITS,
                Rejects,
                "{named} is reservable and guaranteed {percent}% of the cluster, but its maximum is {percent}%.",
                MAKE_IT_FIT
            );
            (Key::Capacity, complaint.measuring(&[path], &[own.absolute, own.absolute_maximum]))
        }
        _ => return,
    };
    judge.report(scope.get(key), problem);
}

fn has_one_mode<'a>(
    judge: &Judge<'a>,
    queue: &Queue<'a>,
    parent: &Queue<'a>,
    share: &Share<'a>,
    unlabelled: Option<&Share>,
) -> bool {
    let parent_has_label = parent.share(share.label).is_some();
    let (key, complaint) = if !judge.is_legacy {
        if !(share.vectors[1].has(Measure::Weight) && parent_has_label)
            || share.vectors[0].parts().is_empty()
            || queue.role == Role::Plan
        {
            return true;
        }
        (
            Key::Maximum,
            complaint!(
                CAPACITY_MODES,
                Rejects,
                "The maximum of {share} holds a weight, which only a capacity can.",
                "Use a percentage or an amount."
            ),
        )
    } else if unlabelled
        .is_some_and(|first| first.is_bracketed != share.is_bracketed && !first.is_unreadable && !share.is_unreadable)
    {
        const MESSAGE: &str = "{share} must be absolute for all of its labels or for none, and a capacity that is not set counts as a percentage.";
        (Key::Capacity, complaint!(CAPACITY_MODES, Rejects, MESSAGE, ONE_MODE))
    } else if share.is_bracketed && !parent_has_label {
        (
            Key::Capacity,
            complaint!(
                CAPACITY_MODES,
                Rejects,
                "{share} has absolute resources, but its parent has none of that label.",
                "Give every queue above it a capacity for the label."
            ),
        )
    } else {
        return true;
    };
    judge.report(share.scope.get(key).or(share.scope.first()), judge.on_share(complaint, queue, share.label, &[]));
    false
}
