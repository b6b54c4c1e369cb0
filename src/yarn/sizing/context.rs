//! Reads a sizing's context, and reports what in it refuses every sizing.

use super::allocator::Allocator;
use super::maximum::MaximumAllocation;
use super::outcome::SentAs;
use super::room::Room;
use crate::check::Checker;
use crate::report::wording::{Named, Quoted};
use crate::report::{Effect, Example, Rule, Words};
use crate::yarn::model::Resource;
use crate::yarn::queues::{Hierarchy, Key, LoadedQueue, NoQueue};
use crate::yarn::settings::cluster::{self, Cluster};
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
        let name = cx.context("queue").and_then(|node| cx.string(node)).unwrap_or("default");
        let queues =
            setup.binds.then(|| Hierarchy::load(cx, &setup.settings, &setup.limits, cluster.as_ref())).flatten();
        let queue = queues.as_ref().and_then(|queues| Some((queues, find_queue(name, queues, setup, cx)?)));
        let is_sound = setup.is_sound && cx.errors() == errors;
        let sent_as = sent_as?;
        let cuts_at_queue = sent_as == SentAs::SchedulingRequest && read_handler(setup, cx) == "placement-processor";
        let queue_maximum = queue.map(|(_, queue)| &queue.maximum_allocation);
        is_sound.then(|| Self {
            setup,
            sent_as,
            maximum: MaximumAllocation::new(&setup.limits, queue_maximum, &capping_nodes(setup, cluster.as_ref())),
            cuts_at_queue,
            room: cluster.and_then(|cluster| Room::new(&cluster, queue, setup, cx)),
        })
    }
}

/// The sizes of the nodes that cap the maximum allocation: the cluster's, or else the one that yarn-site.xml gives.
fn capping_nodes(Setup { settings, limits, .. }: &Setup, cluster: Option<&Cluster>) -> Vec<Resource> {
    match cluster.and_then(|cluster| cluster.nodes.as_ref()) {
        _ if !cluster::caps_allocation(settings) => Vec::new(),
        Some(nodes) => nodes.iter().map(|group| group.size.clone()).collect(),
        None => {
            // That file does not say how much of any other type a node has.
            let unlimited = limits.types.iter().skip(2).map(|custom| (custom.name.clone(), i64::MAX));
            cluster::node_size(settings).map(|size| size.with_others(unlimited.collect())).into_iter().collect()
        }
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
fn find_queue<'h>(name: &str, queues: &'h Hierarchy, setup: &Setup, cx: &mut Checker) -> Option<&'h LoadedQueue> {
    let named = cx.context("queue");
    let (mut effect, mut key) = (Effect::Rejects, "yarn.scheduler.capacity.root.queues".to_owned());
    let (message, mut help): (_, Words) = match queues.find(name) {
        Ok(queue) if queue.is_leaf && queue.is_stopped => {
            key = queues.key(queue, Key::State);
            let message = format!("The queue {} is stopped, and takes no new application.", Named(&queue.path));
            (message, format!("Name another queue, or set {} to RUNNING.", Named(&key)).into())
        }
        Ok(queue) if queue.is_leaf && queue.maximum_applications <= 0 && !queue.is_reservable => {
            key = queues.key(queue, Key::Capacity);
            let message = format!("The queue {} takes no application at all.", Named(&queue.path));
            (message, "Name another queue, or give this one capacity or maximum-applications.".into())
        }
        Ok(queue) if queue.is_leaf => return Some(queue),
        Ok(queue) => {
            let message = format!("The queue {} is a parent, and only a leaf takes applications.", Named(&queue.path));
            (message, "Name a queue below it.".into())
        }
        Err(_) if queues.is_assumed => {
            effect = Effect::Unknown;
            let message = format!("The settings list no queues, so nothing is known of {}.", Quoted(name));
            (message, "Give capacity-scheduler.xml too.".into())
        }
        Err(NoQueue::Creatable) => {
            effect = Effect::Unknown;
            let message = format!("The queue {} is made on demand, and its limits are not counted.", Quoted(name));
            (message, "Compare the size with its parent's template.".into())
        }
        Err(_) if named.is_none() => {
            let message = "No queue is named, and the settings have no one queue called default.";
            (message.into(), "Name the application's queue.".into())
        }
        Err(_) => {
            (format!("The settings have no one leaf queue called {}.", Quoted(name)), "Give its full path.".into())
        }
    };
    if queues.has_mappings {
        effect = Effect::Unknown;
        help.to_mut().push_str(" A placement rule may send the application to another queue.");
    }
    let problem = REFUSED.problem(effect, message, help);
    match named {
        Some(node) => cx.report(node, problem),
        None => setup.settings.report_at(cx, &key, problem),
    }
    None
}
