//! Reads a sizing, and tells where it is not granted what it asks for.

use super::allocator::{Allocator, Grant};
use super::maximum::Bound;
use super::outcome::{SentAs, SizeChangeReason};
use crate::check::{Checker, Shape, present};
use crate::report::{Effect, Example, Problem, Rule, Words};
use crate::tape::Node;
use crate::yarn::model::{Resource, ResourceSizing};
use crate::yarn::setup::{field_name, maximum_key};
use crate::yarn::wording::Amount;

static SHAPE: Shape<2> = Shape { noun: "a resource sizing", names: ["numAllocations", "resources"] };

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

pub const TOO_LARGE: Rule = Rule {
    id: "yarn/request-size",
    summary: "An ordinary container request is above the maximum allocation, or below 0.",
    explanation: "It is refused, not cut down. That holds for vcores too, even under the default calculator, which \
        grants only one.",
    upstream: "Hadoop 3.5 SchedulerUtils",
    bad: Example::of("resource-sizing", r#"{"numAllocations": 2, "resources": {"memory": 8196, "vCores": 1}}"#)
        .given(r#"{"settings": {}, "sentAs": "resource-request"}"#),
    good: SOUND.given(r#"{"settings": {}, "sentAs": "resource-request"}"#),
};

/// Reads a sizing and, given an allocator, judges each field that can be read.
pub fn check(node: Node, allocator: Option<&Allocator>, cx: &mut Checker) -> Option<ResourceSizing> {
    let [count, resources] = cx.fields(node, &SHAPE)?;
    let num_allocations = present(count).map_or(Some(1), |field| read_count(field, cx));
    let field = cx.required(node, resources, "resources")?;
    let resources = Resource::from_node(field, cx)?;
    if let Some(allocator) = allocator {
        check_size(&resources, field, allocator, cx);
        if let (Some(room), Some(count @ 1..)) = (&allocator.room, num_allocations)
            && !allocator.is_refused(&resources)
            && let Some(problem) = room.shortage(count, &allocator.granted(&resources))
        {
            cx.report(node, problem);
        }
    }
    Some(ResourceSizing { num_allocations: num_allocations?, resources })
}

fn read_count(node: Node, cx: &mut Checker) -> Option<i32> {
    let count = cx.int(node)?;
    if count <= 0 {
        let message = format!("numAllocations is {count}, so no container is ever granted.");
        cx.report(node, COUNT.problem(Effect::None, message, "Ask for 1 or more."));
    }
    Some(count)
}

fn check_size(resource: &Resource, node: Node, allocator: &Allocator, cx: &mut Checker) {
    let limits = &allocator.setup.limits;
    for grant @ Grant { slot, asked, granted } in allocator.grants(resource) {
        let (is_refused, most) = (allocator.maximum.refuses(slot, asked), allocator.maximum.queue.get(slot));
        if granted == asked && !is_refused {
            continue;
        }
        let (problem, better) = match allocator.sent_as {
            SentAs::ResourceRequest if is_refused => (refused(grant, allocator), (asked > 0).then_some(most)),
            // Spark and MapReduce run as many threads as they ask for vcores, whatever they are granted.
            SentAs::ResourceRequest if granted < asked => (changed(grant, allocator), None),
            _ if granted > most || (granted > asked && allocator.fits_no_node(resource)) => {
                (changed(grant, allocator), None)
            }
            _ => (changed(grant, allocator), Some(granted)),
        };
        // A misspelt field is not found here, and has its own fix.
        let field = field_name(limits, slot);
        let fix = node.get(field).zip(better).and_then(|(written, better)| {
            written.set(better).offered(format!("Ask for {}", Amount(better, limits.unit(slot))))
        });
        cx.report_field(node, field, problem.fix(fix));
    }
    allocator.setup.warn_of_undeclared_types(resource, node, cx);
}

fn refused(Grant { slot, asked, .. }: Grant, allocator: &Allocator) -> Problem {
    let Allocator { setup, maximum, .. } = allocator;
    let is_above_nodes = maximum.largest_node.as_ref().is_some_and(|node| asked > node.get(slot));
    let is_certain = setup.binds || is_above_nodes || asked < 0;
    let (effect, by_default) = if is_certain { (Effect::Rejects, "") } else { (Effect::None, " by default") };
    let help = match maximum.bound(slot) {
        _ if asked < 0 => "Give 0 or more.".into(),
        _ if is_above_nodes => LARGER_NODES.into(),
        Bound::Queue => OTHER_QUEUE.into(),
        _ => format!("Ask for less, or raise {}.", maximum_key(&setup.limits, slot)),
    };
    TOO_LARGE.problem(effect, format!("{}{by_default}.", allocator.ordinary_refusal(slot, asked)), help)
}

const LARGER_NODES: &str = "Ask for less, or add a larger node.";
const OTHER_QUEUE: &str = "Ask for less, or use another queue.";

fn changed(grant @ Grant { slot, asked, granted }: Grant, allocator: &Allocator) -> Problem {
    const USE_IT: &str = "Ask for what is granted, and use it.";
    let Allocator { setup, maximum, .. } = allocator;
    let amount = |amount| Amount(amount, setup.limits.unit(slot));
    let mut refusal = String::new();
    if maximum.refuses(slot, asked) {
        refusal = format!(" {}.", allocator.ordinary_refusal(slot, asked));
    }
    let (why, by_default, help): (_, _, Words) = match allocator.reason(grant) {
        Some(SizeChangeReason::Raised) => ("the minimum allocation", setup.by_default(), USE_IT.into()),
        Some(SizeChangeReason::Rounded) => {
            ("the next multiple of the minimum allocation", setup.by_default(), USE_IT.into())
        }
        Some(SizeChangeReason::Cut) if maximum.bound(slot) == Bound::LargestNode => {
            ("the most that any node has", "", LARGER_NODES.into())
        }
        Some(SizeChangeReason::Cut) => {
            let help =
                format!("Ask for less, or raise {} and the queue's own maximum.", maximum_key(&setup.limits, slot));
            ("the maximum allocation", setup.by_default(), help.into())
        }
        Some(SizeChangeReason::Ignored) => {
            let help = "To have vcores granted, set yarn.scheduler.capacity.resource-calculator to \
                org.apache.hadoop.yarn.util.resource.DominantResourceCalculator.";
            ("since the resource calculator counts only memory", setup.by_default(), help.into())
        }
        None => {
            let message = format!("A sizing is granted {}.{refusal}", amount(granted));
            return QUEUE_MAXIMUM.problem(Effect::None, message, OTHER_QUEUE);
        }
    };
    let message =
        format!("This asks for {} and is granted {}, {why}{by_default}.{refusal}", amount(asked), amount(granted));
    CHANGED.problem(Effect::Changes, message, help)
}
