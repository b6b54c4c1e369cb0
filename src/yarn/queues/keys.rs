//! The scheduler's keys: how each is spelt, what it holds and where Hadoop reads it.

pub(super) const PREFIX: &str = "yarn.scheduler.capacity.";
pub(super) const LABELS: &str = "accessible-node-labels.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Text,
    Int,
    /// An int that is not trimmed.
    BareInt,
    Long,
    Float,
    Flag,
}

pub(super) const GLOBAL: u8 = 1;
pub(super) const LEAF: u8 = 2;
pub(super) const PARENT: u8 = 4;
pub(super) const QUEUE: u8 = LEAF | PARENT;
pub(super) const LABEL: u8 = 8;
/// Not knowing its value leaves the verdict on every other key as it is.
pub(super) const LOCAL: u8 = 16;
/// Read only at start-up, so a refresh does not see it.
pub(super) const AT_START: u8 = 32;

macro_rules! keys {
    ($($key:ident $name:literal $holds:ident $places:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Key { $($key),* }

        pub(super) const NAMES: &[&str] = &[$($name),*];
        const FACTS: &[(Key, Holds, u8)] = &[$((Key::$key, Holds::$holds, $places)),*];
    };
}

// The commonest come first, and a name comes before any that is its own tail.
keys! {
    Capacity "capacity" Text QUEUE | LABEL | LOCAL;
    Maximum "maximum-capacity" Text QUEUE | LABEL | LOCAL;
    Queues "queues" Text QUEUE;
    State "state" Text QUEUE;
    UserLimitFactor "user-limit-factor" Float GLOBAL | LEAF | LOCAL;
    SubmitAcl "acl_submit_applications" Text QUEUE | LOCAL;
    AdministerAcl "acl_administer_queue" Text QUEUE | LOCAL;
    UserLimit "minimum-user-limit-percent" Float GLOBAL | LEAF;
    Masters "maximum-am-resource-percent" Float GLOBAL | QUEUE | LABEL | LOCAL;
    Applications "maximum-applications" Int GLOBAL | LEAF | LOCAL;
    Access "accessible-node-labels" Text QUEUE;
    DefaultLabel "default-node-label-expression" Text QUEUE | LOCAL;
    Ordering "ordering-policy" Text QUEUE | LOCAL;
    Priority "priority" Int QUEUE | LOCAL;
    PriorityAcl "acl_application_max_priority" Text QUEUE | LOCAL;
    DefaultPriority "default-application-priority" Int LEAF | LOCAL;
    MaximumLifetime "maximum-application-lifetime" Long QUEUE;
    DefaultLifetime "default-application-lifetime" Long QUEUE | LOCAL;
    Allocation "maximum-allocation" Text QUEUE;
    AllocationMb "maximum-allocation-mb" Text QUEUE;
    AllocationVcores "maximum-allocation-vcores" Text QUEUE;
    Parallel "max-parallel-apps" BareInt GLOBAL | QUEUE | LOCAL;
    ZeroSum "allow-zero-capacity-sum" Flag PARENT;
    IntraPreemption "intra-queue-preemption.disable_preemption" Flag QUEUE | LOCAL;
    Preemption "disable_preemption" Flag QUEUE | LOCAL;
    Reservable "reservable" Flag QUEUE;
    AverageCapacity "average-capacity" Text QUEUE | LOCAL;
    InstantCapacity "instantaneous-max-capacity" Text QUEUE | LOCAL;
    ReservationWindow "reservation-window" Text QUEUE | LOCAL;
    ReservationPolicy "reservation-policy" Text QUEUE | LOCAL;
    ReservationAgent "reservation-agent" Text QUEUE | LOCAL;
    ReservationPlanner "reservation-planner" Text QUEUE | LOCAL;
    MoveOnExpiry "reservation-move-on-expiry" Flag QUEUE | LOCAL;
    EnforcementWindow "reservation-enforcement-window" Text QUEUE | LOCAL;
    ShowReservations "show-reservations-as-queues" Flag QUEUE | LOCAL;
    SubmitReservationsAcl "acl_submit_reservations" Text QUEUE | LOCAL;
    ListReservationsAcl "acl_list_reservations" Text QUEUE | LOCAL;
    AdministerReservationsAcl "acl_administer_reservations" Text QUEUE | LOCAL;
    Managed "auto-create-child-queue.enabled" Flag QUEUE;
    ManagedPolicy "auto-create-child-queue.management-policy" Text QUEUE | LOCAL;
    ManagedMost "auto-create-child-queue.max-queues" Text QUEUE | LOCAL;
    ManagedFail "auto-create-child-queue.fail-on-exceeding-parent-capacity" Flag QUEUE | LOCAL;
    Flexible "auto-queue-creation-v2.enabled" Flag QUEUE;
    FlexibleMost "auto-queue-creation-v2.max-queues" Text QUEUE | LOCAL;
    FlexibleDepth "auto-queue-creation-v2.maximum-queue-depth" Int GLOBAL | PARENT | LOCAL;
    FlexibleRemoval "auto-queue-creation-v2.queue-auto-removal.enable" Flag QUEUE | LOCAL;
    FlexibleExpiry "auto-queue-creation-v2.queue-expiration-time" Text GLOBAL | LOCAL;
    SizeBasedWeight "ordering-policy.fair.enable-size-based-weight" Text QUEUE | LOCAL;
    ExclusivePartitions "ordering-policy.exclusive-enforced-partitions" Text QUEUE | LOCAL;
    NodeSorting "multi-node-sorting.policy" Text GLOBAL | QUEUE | LOCAL;
    NodeSortings "multi-node-sorting.policy.names" Text GLOBAL | LOCAL;
    MultiNode "multi-node-placement-enabled" Flag GLOBAL | LOCAL;
    Calculator "resource-calculator" Text GLOBAL;
    Legacy "legacy-queue-mode.enabled" Flag GLOBAL;
    QueueApplications "global-queue-max-application" Int GLOBAL | LOCAL;
    NodeDelay "node-locality-delay" Int GLOBAL | LOCAL;
    RackDelay "rack-locality-additional-delay" Int GLOBAL | LOCAL;
    RackReset "rack-locality-full-reset" Flag GLOBAL | LOCAL;
    OffSwitch "per-node-heartbeat.maximum-offswitch-assignments" Int GLOBAL | LOCAL;
    Assignments "per-node-heartbeat.maximum-container-assignments" Int GLOBAL | LOCAL;
    MultipleAssignments "per-node-heartbeat.multiple-assignments-enabled" Flag GLOBAL | LOCAL;
    Mappings "queue-mappings" Text GLOBAL | LOCAL;
    MappingsOverride "queue-mappings-override.enable" Flag GLOBAL | LOCAL;
    MappingFormat "mapping-rule-format" Text GLOBAL;
    MappingJson "mapping-rule-json" Text GLOBAL | LOCAL;
    MappingFile "mapping-rule-json-file" Text GLOBAL | LOCAL;
    Workflows "workflow-priority-mappings" Text GLOBAL | LOCAL;
    WorkflowsOverride "workflow-priority-mappings-override.enable" Flag GLOBAL | LOCAL;
    FailFast "application.fail-fast" Flag GLOBAL | LOCAL;
    Asynchronous "schedule-asynchronously.enable" Flag GLOBAL | LOCAL;
    Threads "schedule-asynchronously.maximum-threads" Int GLOBAL | LOCAL | AT_START;
    Backlogs "schedule-asynchronously.maximum-pending-backlogs" Int GLOBAL | LOCAL | AT_START;
    Interval "schedule-asynchronously.scheduling-interval-ms" Long GLOBAL | LOCAL | AT_START;
    LookAtAllNodes "reservations-continue-look-all-nodes" Flag GLOBAL | LOCAL;
    SkipReservedNodes "skip-allocate-on-nodes-with-reserved-containers" Flag GLOBAL | LOCAL;
    LazyPreemption "lazy-preemption-enabled" Flag GLOBAL | LOCAL;
    UserMetrics "user-metrics.enable" Flag GLOBAL | LOCAL;
    AutoRefresh "queue.auto.refresh.monitoring-interval" Text GLOBAL | LOCAL;
}

/// Families of keys whose middle parts are free.
const OPEN_ENDED: [&str; 4] =
    ["user.", "multi-node-sorting.policy.", "ordering-policy.priority-utilization.", "auto-queue-creation-v2."];

impl Key {
    pub fn at(place: usize) -> Option<Self> {
        FACTS.get(place).map(|facts| facts.0)
    }
    pub fn name(self) -> &'static str {
        NAMES.get(self as usize).copied().unwrap_or_default()
    }

    pub(super) fn holds(self) -> Holds {
        FACTS.get(self as usize).map_or(Holds::Text, |facts| facts.1)
    }
    pub fn is(self, any_of: u8) -> bool {
        FACTS.get(self as usize).is_some_and(|facts| facts.2 & any_of != 0)
    }

    /// Its full name in a scope, which is a queue's path, that with a label, or `""`.
    pub fn in_scope(self, scope: &str) -> String {
        [PREFIX, scope, if scope.is_empty() { "" } else { "." }, self.name()].concat()
    }
}

/// Splits a key, without its prefix, into its scope and the known name that ends it.
pub(super) fn split(key: &str) -> Option<(&str, Key)> {
    for (place, name) in NAMES.iter().enumerate() {
        let Some((scope, tail)) = key.len().checked_sub(name.len()).and_then(|at| key.split_at_checked(at)) else {
            continue;
        };
        if (scope.is_empty() || scope.as_bytes().last() == Some(&b'.')) && tail == *name {
            return Some((scope.get(..scope.len().saturating_sub(1))?, Key::at(place)?));
        }
    }
    None
}

pub(super) fn is_open_ended(key: &str) -> bool {
    OPEN_ENDED.iter().any(|family| key.starts_with(family))
}
