//! Reads a sizing's context, and reports what in it refuses every sizing.

use super::admission::{admit, may_be_moved};
use super::allocator::Allocator;
use super::maximum::{MaximumAllocation, capping_nodes};
use super::outcome::SentAs;
use super::room::Room;
use crate::check::Checker;
use crate::report::{Effect, Example, Rule};
use crate::yarn::queues::{Hierarchy, LoadedQueue};
use crate::yarn::settings::cluster;
use crate::yarn::setup::Setup;

const HANDLER_KEY: &str = "yarn.resourcemanager.placement-constraints.handler";
const WAYS: [(&str, SentAs); 2] =
    [("scheduling-request", SentAs::SchedulingRequest), ("resource-request", SentAs::ResourceRequest)];
const ONE_CONTAINER: Example = Example::of("resource-sizing", r#"{"resources": {"memory": 1024, "vCores": 1}}"#);

pub const REFUSED: Rule = Rule {
    id: "yarn/sizing-refused",
    summary: "The settings refuse scheduling requests, or have no running leaf queue of that name.",
    explanation: "A sizing travels in a SchedulingRequest, and by default no handler takes those. Ordinary container \
        requests, such as Spark's and MapReduce's, do not need one.",
    upstream: "Hadoop 3.5 DisabledPlacementProcessor",
    bad: ONE_CONTAINER.given(r#"{"settings": {}}"#),
    good: ONE_CONTAINER.given(r#"{"settings": {"yarn.resourcemanager.placement-constraints.handler": "scheduler"}}"#),
};

impl<'a> Allocator<'a> {
    /// `None` if the context cannot be relied on.
    pub fn read(setup: &'a Setup<'a>, cx: &mut Checker) -> Option<Self> {
        let errors = cx.errors();
        let sent_as = cx.context("sentAs").map_or(Some(SentAs::default()), |node| cx.one_of(node, &WAYS));
        // A size has a verdict without a cluster, so its absence is not noted as skipped.
        let cluster = cx.context("cluster").and_then(|_| cluster::from_context(cx));
        let name = cx.context("queue").and_then(|node| cx.string(node));
        let queues =
            setup.binds.then(|| Hierarchy::load(cx, &setup.settings, &setup.limits, cluster.as_ref())).flatten();
        let queue = queues.as_ref().and_then(|queues| Some((queues, find_queue(name, queues, setup, cx)?)));
        let is_sound = setup.is_sound && cx.errors() == errors;
        let sent_as = sent_as?;
        let cuts_at_queue = sent_as == SentAs::SchedulingRequest && read_handler(setup, cx) == "placement-processor";
        let settled = queue.filter(|(queues, _)| !may_be_moved(name, queues, &setup.settings));
        let queue_maximum = queue.map(|(_, queue)| &queue.maximum_allocation);
        is_sound.then(|| Self {
            setup,
            sent_as,
            maximum: MaximumAllocation::new(&setup.limits, queue_maximum, &capping_nodes(setup, cluster.as_ref())),
            cuts_at_queue,
            room: cluster.and_then(|cluster| Room::new(&cluster, settled, setup, cx)),
        })
    }
}

fn read_handler<'a>(setup: &'a Setup, cx: &mut Checker) -> &'a str {
    let handler = setup.settings.text(HANDLER_KEY).unwrap_or("disabled");
    if setup.binds && handler == "disabled" {
        let message = "These settings refuse every scheduling request, which is how a sizing is sent.";
        let help = format!("Set {HANDLER_KEY} to scheduler. Ordinary container requests need no handler.");
        setup.ask_for(HANDLER_KEY, "scheduler", REFUSED.problem(Effect::Rejects, message, help), cx);
    }
    handler
}

/// The queue, if it takes applications. Otherwise says why, on its name or else on the key that is the cause.
fn find_queue<'h>(
    name: Option<&str>,
    queues: &'h Hierarchy,
    setup: &Setup,
    cx: &mut Checker,
) -> Option<&'h LoadedQueue> {
    let refusal = match admit(name, queues, &setup.settings) {
        Ok(queue) => return Some(queue),
        Err(refusal) => refusal,
    };
    let problem = REFUSED.problem(refusal.effect, refusal.message, refusal.help);
    match cx.context("queue") {
        Some(node) => cx.report(node, problem),
        None => setup.settings.report_at(cx, &refusal.key, problem),
    }
    None
}
