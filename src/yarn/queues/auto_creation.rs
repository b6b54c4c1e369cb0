//! Parents whose children are created when an application arrives.

use super::index::NO_LABEL;
use super::keys::Key;
use super::loader::Loader;
use super::model::{Queue, Role};
use super::values;
use super::vector::{self, Measure};
use super::written::{Position, Written};
use crate::report::wording::Named;
use crate::report::{Effect, Rule};
use crate::yarn::settings::Classes;
use crate::yarn::settings::rules::two_queues;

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

pub(super) fn check_template(loader: &mut Loader, queue: &Queue) {
    if queue.role != Role::Managed {
        return;
    }
    if let (Some(entry), Some(text)) = (queue.get(Key::ManagedPolicy), queue.scope.text(Key::ManagedPolicy)) {
        POLICIES.position(&mut loader.cx, entry, text);
    }
    let index = loader.index;
    let is_absolute = if loader.is_legacy {
        queue.is_absolute()
    } else {
        queue.share(NO_LABEL).is_some_and(|share| share.capacity_vector.is_all(Measure::Absolute))
    };
    for (label, scope) in index.labelled_scopes(index.scope(&[&queue.path, TEMPLATE].concat())) {
        values::check_label(loader, scope);
        let position = |key| Position { key, is_root: false, is_labelled: label != NO_LABEL, is_template: true };
        let capacity = Written::read(loader, scope, position(Key::Capacity));
        if is_absolute || !scope.text(Key::Maximum).is_some_and(vector::is_absolute) {
            Written::read(loader, scope, position(Key::Maximum));
        }
        let mut refuse = |flaw: &str, help: &'static str| {
            let message = format!("The leaf template of {} {flaw}.", loader.on_label(queue, label));
            let entry = scope.get(Key::Capacity).or(scope.entries().next());
            loader.report(entry, AUTO_CREATION.problem(Effect::Rejects, message, help));
        };
        let has_label =
            if queue.inherited.access.is_some() { queue.may_use(label) } else { queue.share(label).is_some() };
        if !has_label {
            let help = "Give the parent access to the label and a share of it.";
            refuse("uses a label that the parent does not have", help);
        } else if !is_absolute && !capacity.amounts.is_zero() {
            refuse("is absolute, and the parent is not", "Write both the same way.");
        }
    }
}

pub(super) fn warn_of_unweighted_children(loader: &mut Loader, queues: &[Queue], parent: &Queue) {
    if !loader.is_legacy || !parent.is_flexible || parent.children.is_empty() {
        return;
    }
    let mut shares = parent.children.iter().filter_map(|&child| queues.get(child)).flat_map(|child| &child.shares);
    if !shares.any(|share| share.weight.is_some() || share.is_unreadable) {
        let message = format!(
            "{} will fail to create a queue for any application, because its children are not weights.",
            Named(&parent.path)
        );
        let help = "Write their capacities as weights, such as 2w.";
        loader.report(parent.get(Key::Flexible), AUTO_CREATION.problem(Effect::None, message, help));
    }
}
