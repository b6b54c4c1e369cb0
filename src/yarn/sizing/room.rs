//! Whether a sizing's containers run together, on the nodes and within the limits of its queue.

use super::capacity::{Bottleneck, Count, NodePool, QueueLimits};
use super::users::RestrictedUser;
use crate::check::Checker;
use crate::report::wording::{Counted, Named};
use crate::report::{Effect, Example, Problem, Rule};
use crate::yarn::queues::{Hierarchy, LoadedQueue};
use crate::yarn::settings::Amounts;
use crate::yarn::settings::cluster::Cluster;
use crate::yarn::setup::Setup;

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

pub(super) struct Room {
    pool: NodePool,
    limits: QueueLimits,
    restricted_user: Option<RestrictedUser>,
    /// The paths of the queue and of those above it.
    lineage: Vec<String>,
    /// False if it rests on Hadoop's default settings.
    binds: bool,
    /// Whether nothing that is left out here can take room away.
    is_exact: bool,
}

impl Room {
    /// `None` after reporting that there is no room to count.
    pub fn new(
        cluster: &Cluster,
        queue: Option<(&Hierarchy, &LoadedQueue)>,
        setup: &Setup,
        cx: &mut Checker,
    ) -> Option<Self> {
        let given = cx.context("cluster")?;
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
        let pool = NodePool::new(cluster, &setup.limits, &setup.settings);
        // A reservable queue runs its applications in queues below it, whose limits change with its plan.
        let queue = queue.filter(|(queues, queue)| !queues.is_assumed && !queue.is_reservable);
        let starts_applications = queue.is_some_and(|(queues, leaf)| {
            queues.user_parallel_apps.min(leaf.user_applications) > 0
                && queues.lineage(leaf).all(|queue| queue.max_parallel_apps > 0)
        });
        let lineage = queue.iter().flat_map(|(queues, queue)| queues.lineage(queue));
        Some(Self {
            limits: queue.map(|(queues, queue)| QueueLimits::new(&pool, queues, queue)).unwrap_or_default(),
            restricted_user: queue.and_then(|(queues, queue)| RestrictedUser::of(&pool, queues, queue)),
            lineage: lineage.map(|queue| queue.path.clone()).collect(),
            pool,
            binds: setup.binds,
            is_exact: cluster.nodes.is_some() && starts_applications,
        })
    }

    /// Why some of these containers wait, if they do or may.
    pub fn shortage(&self, count: i32, container: &Amounts) -> Option<Problem> {
        let Count { least, most, bottleneck, .. } = self.pool.count(&self.limits, None, container, count.into());
        if least >= count.into() {
            return self.restricted_user.as_ref()?.doubt(&NO_ROOM, &self.pool, None, container, count.into());
        }
        let asked = Counted(count, "container");
        let path = |height: usize| Named(self.lineage.get(height).map_or("", String::as_str));
        let waiting = |message: String, help| NO_ROOM.problem(Effect::None, message, help).waiting();
        let (holder, help) = match bottleneck {
            Bottleneck::Nodes { .. } => ("The nodes have".into(), "Ask for fewer or smaller containers, or add nodes."),
            Bottleneck::QueueMaximum { height, .. } => {
                let help = "Ask for fewer or smaller containers, or raise the queue's maximum-capacity.";
                (format!("The queue {} has", path(height)), help)
            }
            Bottleneck::UserLimit { .. } => {
                let message =
                    format!("One user of the queue {} is not granted {asked} of this size, so some wait.", path(0));
                return Some(waiting(
                    message,
                    "Ask for fewer or smaller containers, or raise the queue's user-limit-factor.",
                ));
            }
            Bottleneck::Reservations => {
                let message =
                    format!("Room that is reserved and never used may leave only {least} of the {asked} running.");
                return Some(waiting(message, "Ask for a size that leaves less over on each node."));
            }
        };
        Some(if most == 0 {
            let problem = waiting(format!("{holder} no room for even one container of this size."), help);
            if self.binds { problem.with_effect(Effect::Hangs) } else { problem }
        } else {
            waiting(format!("{holder} room for {most} of the {asked}; the rest wait."), help)
        })
    }

    /// Whether they all run, in any order of the nodes.
    pub fn surely_holds(&self, count: i32, container: &Amounts) -> bool {
        self.is_exact && count > 0 && self.shortage(count, container).is_none()
    }

    pub fn fits_a_node(&self, container: &Amounts) -> bool {
        self.pool.groups.iter().any(|(size, _)| self.pool.holds(size, container) > 0)
    }
}
