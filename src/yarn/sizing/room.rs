//! Whether a sizing's containers run together, on the nodes and within the limits of its queue.

use crate::check::Checker;
use crate::report::wording::{Counted, Named};
use crate::report::{Effect, Example, Problem, Rule};
use crate::yarn::queues::{Hierarchy, LoadedQueue};
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::settings::{Amounts, Calculator};
use crate::yarn::setup::Setup;
use std::cmp::Reverse;

const FOUR: Example =
    Example::of("resource-sizing", r#"{"numAllocations": 4, "resources": {"memory": 8192, "vCores": 1}}"#);

pub const NO_ROOM: Rule = Rule {
    id: "yarn/sizing-no-room",
    summary: "Some or all of a sizing's containers wait for room.",
    explanation: "A container lies whole on one node, and counts towards its queue's maximum and its user's limit. One \
        that finds no room is not refused; it waits. The application's master is not counted here.",
    upstream: "Hadoop 3.5 RegularContainerAllocator",
    bad: FOUR.given(r#"{"cluster": [{"memory": 12288, "vCores": 4, "count": 3}]}"#),
    good: FOUR.given(r#"{"cluster": [{"memory": 16384, "vCores": 4, "count": 2}]}"#),
};

/// Where this is off, room that is reserved on one node can cost a container on another.
const LOOKS_AT_ALL_NODES: &str = "yarn.scheduler.capacity.reservations-continue-look-all-nodes";

pub(super) struct Room {
    calculator: Calculator,
    total: Amounts,
    /// The size and count of the nodes with no label, largest first. A mere total stands as one node.
    nodes: Vec<(Amounts, i64)>,
    queue: Option<QueueLimits>,
    /// False if it rests on Hadoop's default settings.
    binds: bool,
    /// Whether nothing that is left out here can take room away.
    is_exact: bool,
}

struct QueueLimits {
    path: String,
    /// The least of its own maximum and its ancestors'.
    maximum: Amounts,
    user_limit: Amounts,
}

impl Room {
    /// `None` after reporting that there is no room to count.
    pub fn new(
        cluster: &Cluster,
        queue: Option<(&Hierarchy, &LoadedQueue)>,
        setup: &Setup,
        cx: &mut Checker,
    ) -> Option<Self> {
        let (given, limits) = (cx.context("cluster")?, &setup.limits);
        if cluster.total.memory == 0 && cluster.partitions.is_empty() {
            let message = "The cluster has no running node with any memory, so no container is ever granted.";
            cx.report(given, NO_ROOM.problem(Effect::Hangs, message, "Check that the NodeManagers are running."));
            return None;
        }
        if let Some(label) = queue.and_then(|(_, queue)| queue.default_label.as_deref()) {
            let message = format!("The queue runs on the label {}, whose room is not counted here.", Named(label));
            cx.report(given, NO_ROOM.problem(Effect::Unknown, message, "Compare the total with that label's nodes."));
            return None;
        }
        if cluster.is_in_use {
            let message = "The cluster is in use, and the room is counted as if it were idle.";
            cx.report(
                given,
                NO_ROOM.problem(Effect::None, message, "Containers may wait for others to end.").waiting(),
            );
        }
        let total = limits.amounts(&cluster.total);
        let mut nodes = match &cluster.nodes {
            Some(groups) => groups
                .iter()
                .filter(|group| group.label.is_empty())
                .map(|group| (limits.amounts(&group.size), group.count.into()))
                .collect(),
            None => vec![(total.clone(), 1)],
        };
        nodes.sort_by_key(|(size, _)| Reverse(size.memory()));
        // A reservable queue runs its applications in queues below it, whose limits change with its plan.
        let queue = queue.filter(|(queues, queue)| !queues.is_assumed && !queue.is_reservable);
        let starts_applications =
            queue.is_some_and(|(_, queue)| queue.max_parallel_apps.min(queue.user_applications) > 0);
        let queue = queue.map(|(queues, queue)| {
            let maximum = queues.lineage(queue).fold(total.clone(), |least, above| least.min_each(&above.maximum));
            QueueLimits { path: queue.path.clone(), maximum, user_limit: queues.user_limit(queue) }
        });
        let is_exact =
            cluster.nodes.is_some() && starts_applications && setup.settings.boolean(LOOKS_AT_ALL_NODES, true);
        Some(Self { calculator: limits.calculator, total, nodes, queue, binds: setup.binds, is_exact })
    }

    /// Why some of these containers wait, if they do.
    pub fn shortage(&self, count: i32, container: &Amounts) -> Option<Problem> {
        let (count, asked) = (i64::from(count), Counted(count, "container"));
        let on_nodes = self.on_nodes(container, count);
        let in_queue = self.queue.as_ref().map_or(count, |queue| self.times_within(container, &queue.maximum));
        let path = Named(self.queue.as_ref().map_or("", |queue| &queue.path));
        let (room, holder, help) = if on_nodes < count && on_nodes <= in_queue {
            (on_nodes, "The nodes have".into(), "Ask for fewer or smaller containers, or add nodes.")
        } else if in_queue < count {
            let help = "Ask for fewer or smaller containers, or raise the queue's maximum-capacity.";
            (in_queue, format!("The queue {path} has"), help)
        } else if self.passes_user_limit(count, container) {
            let message = format!("One user of the queue {path} is not granted {asked} of this size, so some wait.");
            let help = "Ask for fewer or smaller containers, or raise the queue's user-limit-factor.";
            return Some(NO_ROOM.problem(Effect::None, message, help).waiting());
        } else {
            return None;
        };
        Some(if room == 0 {
            let effect = if self.binds { Effect::Hangs } else { Effect::None };
            NO_ROOM.problem(effect, format!("{holder} no room for even one container of this size."), help).waiting()
        } else {
            NO_ROOM
                .problem(Effect::None, format!("{holder} room for {room} of the {asked}; the rest wait."), help)
                .waiting()
        })
    }

    /// Whether they all run, with no need of the one container by which a user may pass their limit.
    pub fn surely_holds(&self, count: i32, container: &Amounts) -> bool {
        let within_limit = |queue: &QueueLimits| self.times_within(container, &queue.user_limit) >= count.into();
        self.is_exact
            && count > 0
            && self.queue.as_ref().is_some_and(within_limit)
            && self.shortage(count, container).is_none()
    }

    /// How many the nodes hold, counted no further than is needed to reach `enough`.
    pub fn on_nodes(&self, container: &Amounts, enough: i64) -> i64 {
        let mut held = 0_i64;
        for (size, count) in &self.nodes {
            if held >= enough || size.memory() < container.memory() {
                break;
            }
            held = held.saturating_add(self.times_within(container, size).saturating_mul(*count));
        }
        held
    }

    /// A container is granted while the usage before it is within the limit.
    fn passes_user_limit(&self, count: i64, container: &Amounts) -> bool {
        let before_last = container.map(|_, amount| amount.saturating_mul(count - 1));
        self.queue
            .as_ref()
            .is_some_and(|queue| self.calculator.compare(&self.total, &before_last, &queue.user_limit).is_gt())
    }

    fn times_within(&self, container: &Amounts, limit: &Amounts) -> i64 {
        let counted = if self.calculator == Calculator::Default { 1 } else { container.len() };
        (0..counted).filter_map(|slot| limit.get(slot).checked_div(container.get(slot))).min().unwrap_or(i64::MAX)
    }
}
