//! Parents whose children are created when an application arrives.

use super::judge::Judge;
use super::keys::{Key, LABEL};
use super::model::{NO_LABEL, Queue, Role};
use super::values;
use super::vector::{self, Measure};
use super::written::{Slot, Written};
use crate::report::Rule;
use crate::yarn::settings::Classes;
use crate::yarn::settings::rules::two_queues;
use crate::yarn::wording::complaint;

pub(super) const AUTO_CREATION: Rule = Rule {
    id: "yarn/auto-creation",
    summary: "A parent cannot create the queues that it is set up to create.",
    explanation: "A leaf-queue-template may be absolute only under an absolute parent, and may use only its parent's \
        labels. In legacy mode, auto-queue-creation-v2 needs the listed children to be weights.",
    upstream: "Hadoop 3.5 ManagedParentQueue, GuaranteedOrZeroCapacityOverTimePolicy, ParentQueue",
    bad: two_queues!(
        "root.a.auto-create-child-queue.enabled=true",
        "root.a.leaf-queue-template.capacity=[memory=1024,vcores=1]"
    ),
    good: two_queues!("root.a.auto-create-child-queue.enabled=true", "root.a.leaf-queue-template.capacity=10"),
};

pub(super) const TEMPLATE: &str = ".leaf-queue-template";

const POLICIES: Classes = Classes {
    words: &[],
    package: "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.queuemanagement.",
    names: &["GuaranteedOrZeroCapacityOverTimePolicy"],
};

pub(super) fn check_template<'a>(judge: &Judge<'a>, queue: &Queue<'a>) {
    if queue.role != Role::Managed {
        return;
    }
    queue.get(Key::ManagedPolicy).and_then(|entry| POLICIES.find(judge.settings, entry, entry.text()?));
    let template = judge.index.scope(&[&queue.path, TEMPLATE].concat());
    let is_absolute = match judge.is_legacy {
        true => queue.is_absolute(),
        false => queue.shares.first().is_some_and(|share| share.vectors[0].is_all(Measure::Absolute)),
    };
    for (label, scope) in judge.index.labelled_scopes(template) {
        values::check(judge, scope, LABEL);
        let slot = |key| Slot { key, is_root: false, is_labelled: label != NO_LABEL, is_template: true };
        let least = Written::read(judge, scope, slot(Key::Capacity));
        if is_absolute || !scope.text(Key::Maximum).is_some_and(vector::is_absolute) {
            Written::read(judge, scope, slot(Key::Maximum));
        }
        let has_label =
            if queue.inherited.access.is_some() { queue.may_use(label) } else { queue.share(label).is_some() };
        let (fault, help) = match has_label {
            false => {
                ("uses a label that the parent does not have", "Give the parent access to the label and a share of it.")
            }
            true if !is_absolute && !least.amounts.is_zero() => {
                ("is absolute, and the parent is not", "Write both the same way.")
            }
            true => continue,
        };
        let complaint = complaint!(AUTO_CREATION, Rejects, "The leaf template of {share} {text}.", "{text}");
        judge.report(
            scope.get(Key::Capacity).or(scope.first()),
            complaint.about(&[&queue.path, judge.label(label), fault, help]),
        );
    }
}

pub(super) fn warn_of_unweighted_children<'a>(judge: &Judge<'a>, queues: &[Queue<'a>], parent: &Queue<'a>) {
    let has_weight = |&child: &usize| {
        queues
            .get(child)
            .is_some_and(|child| child.shares.iter().any(|share| share.weight >= 0.0 || share.is_unreadable))
    };
    if judge.is_legacy && parent.is_flexible && !parent.children.is_empty() && !parent.children.iter().any(has_weight) {
        let complaint = complaint!(
            AUTO_CREATION,
            None,
            "{named} will fail to create a queue for any application, because its children are not weights.",
            "Write their capacities as weights, such as 2w."
        );
        judge.report(parent.get(Key::Flexible), complaint.about(&[&parent.path]));
    }
}
