use super::SizeChangeReason;
use super::grant::{Allocator, Grant};
use crate::check::Checker;
use crate::report::{Example, Problem, Rule};
use crate::tape::Node;
use crate::yarn::Resource;
use crate::yarn::settings::Limits;
use crate::yarn::wording::{Complaint, Details, complaint};

const SOUND: Example =
    Example::of("resource-sizing", r#"{"numAllocations": 2, "resources": {"memory": 8192, "vCores": 1}}"#);

pub const COUNT: Rule = Rule {
    id: "yarn/sizing-count",
    summary: "A sizing asks for no containers.",
    explanation: "Hadoop takes a count of 0 or less, and nothing is ever granted. In an update, 0 cancels the request \
        and a negative count is refused.",
    upstream: "Hadoop 3.5 SingleConstraintAppPlacementAllocator",
    bad: Example::of("resource-sizing", r#"{"numAllocations": 0, "resources": {"memory": 8192, "vCores": 1}}"#),
    good: SOUND,
};

pub const CHANGED: Rule = Rule {
    id: "yarn/sizing-changed",
    summary: "A container is granted another size than it asks for.",
    explanation: "Each resource is raised to the minimum allocation, rounded up to a multiple of it, and cut to the \
        maximum, all in silence. The default calculator does that to memory, and always grants one vcore.",
    upstream: "Hadoop 3.5 SchedulerUtils, DefaultResourceCalculator",
    bad: Example::of("resource-sizing", r#"{"numAllocations": 2, "resources": {"memory": 8196, "vCores": 1}}"#),
    good: SOUND,
};

pub const QUEUE_MAXIMUM: Rule = Rule {
    id: "yarn/sizing-above-queue",
    summary: "A size is granted as a sizing, but refused as an ordinary container request.",
    explanation: "The scheduler's own handler heeds only the cluster's maximum allocation, while an ordinary request \
        must be within its queue's.",
    upstream: "Hadoop 3.5 SchedulerUtils",
    bad: SOUND.given(
        r#"{"settings": {"yarn.resourcemanager.placement-constraints.handler": "scheduler",
  "yarn.scheduler.capacity.root.queues": "default", "yarn.scheduler.capacity.root.default.capacity": "100",
  "yarn.scheduler.capacity.root.default.maximum-allocation-mb": "4096"}}"#,
    ),
    good: SOUND,
};

pub const UNKNOWN_TYPE: Rule = Rule {
    id: "yarn/undeclared-resource",
    summary: "A container asks for a resource type that the cluster does not declare.",
    explanation: "The ResourceManager drops a type that is not in yarn.resource-types, and grants the rest.",
    upstream: "Hadoop 3.5 ResourcePBImpl",
    bad: Example::of("resource-sizing", r#"{"resources": {"memory": 8192, "vCores": 1, "yarn.io/gpu": 1}}"#),
    good: SOUND,
};
pub(super) fn check_count(count: i32, node: Node, cx: &mut Checker) {
    if count <= 0 {
        warn_of_no_containers(count, node, cx);
    }
}

#[cold]
fn warn_of_no_containers(count: i32, node: Node, cx: &mut Checker) {
    let complaint =
        complaint!(COUNT, None, "numAllocations is {number}, so no container is ever granted.", "Ask for 1 or more.");
    cx.report(node, complaint.counting(&[], &[count.into()]));
}
pub(super) fn check_size(resource: &Resource, node: Node, allocator: &Allocator, cx: &mut Checker) {
    let (limits, mut slot) = (&allocator.setup.limits, 0);
    while slot < limits.types.len() {
        let grant = allocator.grant(resource, slot);
        if grant.granted != grant.asked || grant.is_refused_as_ordinary {
            explain(&grant, node, allocator, cx);
        }
        slot += 1;
    }
    if node.len() > 2 {
        unknown_types(resource, limits, node, &mut |entry, problem| cx.report(entry, problem));
    }
}

#[cold]
fn explain(grant: &Grant, node: Node, allocator: &Allocator, cx: &mut Checker) {
    const GRANTED: &str = "This asks for {amount} and is granted {amount}, {text}{text}.";
    const USE_IT: &Complaint = complaint!(CHANGED, Changes, GRANTED, "Ask for what is granted, and use it.");
    const DOMINANT: &str = "To have vcores granted, set yarn.scheduler.capacity.resource-calculator to \
        org.apache.hadoop.yarn.util.resource.DominantResourceCalculator.";
    let (complaint, why) = match allocator.reason(grant) {
        Some(SizeChangeReason::Raised) => (USE_IT, "the minimum allocation"),
        Some(SizeChangeReason::Rounded) => (USE_IT, "the next multiple of the minimum allocation"),
        Some(SizeChangeReason::Cut) => (
            complaint!(CHANGED, Changes, GRANTED, "Ask for less, or raise {text} and the queue's own maximum."),
            "the maximum allocation",
        ),
        Some(SizeChangeReason::Ignored) => {
            (complaint!(CHANGED, Changes, GRANTED, DOMINANT), "since the resource calculator counts only memory")
        }
        None => (
            complaint!(QUEUE_MAXIMUM, None, "A sizing is granted {amount}.", "Ask for less, or use another queue."),
            "",
        ),
    };
    let (&Grant { slot, asked, granted, .. }, limits) = (grant, &allocator.setup.limits);
    let (field, key, unit) = (field_name(limits, slot), maximum_key(limits, slot), limits.unit(slot));
    let mut problem = complaint.in_unit(&[why, allocator.setup.by_default(), &key], &[asked, granted], unit);
    if grant.is_refused_as_ordinary {
        problem.message = [&problem.message, " ", &allocator.ordinary_refusal(grant)].concat().into();
    }
    // A misspelt field has its own fix.
    if let Some(written) = node.get(field).filter(|_| granted <= allocator.queue_maximum.get(slot)) {
        let title = Details { numbers: &[granted], unit, ..Details::default() }.fill("Ask for {amount}");
        problem.fixes.extend(written.set(granted).offered(title));
    }
    cx.report_field(node, field, problem);
}

/// Warns of each type in a resource that the settings do not declare.
pub(crate) fn unknown_types<'n>(
    resource: &Resource,
    limits: &Limits,
    node: Node<'n>,
    warn: &mut dyn FnMut(Node<'n>, Problem),
) {
    const MESSAGE: &str = "The resource type {quoted} is dropped unless yarn.resource-types declares it.";
    for entry in node.children() {
        if resource.other(entry.key()) != 0 && limits.slot(entry.key()).is_none() {
            warn(
                entry,
                complaint!(UNKNOWN_TYPE, Changes, MESSAGE, "Declare it, with the dominant calculator.")
                    .about(&[entry.key()]),
            );
        }
    }
}

/// The name of a slot in a `resource`.
pub(crate) fn field_name(limits: &Limits, slot: usize) -> &str {
    ["memory", "vCores"].get(slot).copied().or_else(|| Some(&limits.types.get(slot)?.name)).unwrap_or_default()
}

/// The setting that holds the maximum allocation of a slot.
pub(crate) fn maximum_key(limits: &Limits, slot: usize) -> String {
    match ["mb", "vcores"].get(slot) {
        Some(unit) => ["yarn.scheduler.maximum-allocation-", unit].concat(),
        None => ["yarn.resource-types.", field_name(limits, slot), ".maximum-allocation"].concat(),
    }
}
