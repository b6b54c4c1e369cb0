use super::SizeChangeReason;
use super::grant::{Allocator, Grant};
use crate::check::Checker;
use crate::report::wording::named;
use crate::report::{Effect, Example, Problem, Rule};
use crate::syntax::Node;
use crate::yarn::Resource;
use crate::yarn::settings::Limits;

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

#[inline(always)]
pub(super) fn check_count(count: i32, node: Node, cx: &mut Checker) {
    if count <= 0 {
        warn_of_no_containers(count, node, cx);
    }
}

#[cold]
fn warn_of_no_containers(count: i32, node: Node, cx: &mut Checker) {
    let message = format!("numAllocations is {count}, so no container is ever granted.");
    cx.report(
        node,
        COUNT.problem(Effect::None, message, "Ask for 1 or more.").fix(node.set(1).offered("Ask for 1 container")),
    );
}

pub(super) fn check_size(resource: &Resource, node: Node, allocator: &Allocator, cx: &mut Checker) {
    for slot in 0..allocator.limits.types.len() {
        let grant = allocator.grant(resource, slot);
        if grant.granted != grant.asked || grant.is_refused_as_ordinary {
            let field = field_name(&allocator.limits, slot);
            cx.report_field(node, field, explain(grant, node, allocator));
        }
    }
    if resource.others().next().is_some() {
        unknown_types(resource, &allocator.limits, node, &mut |entry, problem| cx.report(entry, problem));
    }
}

#[cold]
fn explain(grant: Grant, node: Node, allocator: &Allocator) -> Problem {
    let (limits, slot) = (&allocator.limits, grant.slot);
    let (asked, granted) = (limits.describe(slot, grant.asked), limits.describe(slot, grant.granted));
    let by_default = if allocator.binds { "" } else { " by default" };
    let ordinary = match grant.is_refused_as_ordinary {
        true => {
            [" An ordinary container request, such as Spark's, is refused: ", &allocator.ordinary_refusal(grant), "."]
                .concat()
        }
        false => String::new(),
    };
    let Some(reason) = allocator.reason(grant) else {
        return QUEUE_MAXIMUM.problem(
            Effect::None,
            format!("A sizing is granted {asked}.{ordinary}"),
            "Ask for less, or use another queue.",
        );
    };
    let (why, help) = match reason {
        SizeChangeReason::Raised => ("the minimum allocation", "Ask for what is granted, and use it.".into()),
        SizeChangeReason::Rounded => ("since sizes are rounded up to a multiple of the minimum allocation", "Ask for what is granted, and use it.".into()),
        SizeChangeReason::Cut => ("the maximum allocation", ["Ask for less, or raise ", &maximum_key(limits, slot), " and the queue's own maximum."].concat()),
        SizeChangeReason::Ignored => (
            "since the resource calculator counts only memory",
            "To have vcores granted, set yarn.scheduler.capacity.resource-calculator to org.apache.hadoop.yarn.util.resource.DominantResourceCalculator.".into(),
        ),
    };
    let message =
        ["This asks for ", &asked, " and is granted ", &granted, ", ", why, by_default, ".", &ordinary].concat();
    // A misspelt field has its own fix.
    let field = node.get(field_name(limits, slot)).filter(|_| grant.granted <= allocator.queue_maximum.get(slot));
    let fix = field.and_then(|field| field.set(grant.granted).offered(["Ask for ", &granted].concat()));
    CHANGED.problem(Effect::Changes, message, help).fix(fix)
}

/// Warns of each type in a resource that the settings do not declare.
pub(crate) fn unknown_types<'n>(
    resource: &Resource,
    limits: &Limits,
    node: Node<'n>,
    warn: &mut dyn FnMut(Node<'n>, Problem),
) {
    for entry in node.children().filter(|entry| resource.other(entry.key()) != 0 && limits.slot(entry.key()).is_none())
    {
        let message = format!("{} is dropped unless yarn.resource-types declares it.", named(entry.key()));
        warn(
            entry,
            UNKNOWN_TYPE.problem(Effect::Changes, message, "Declare it in the settings, with the dominant calculator."),
        );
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
