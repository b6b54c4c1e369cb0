//! The scheduler's keys: how each is spelt, what it holds and where Hadoop reads it.

use crate::yarn::settings::SCHEDULER_PREFIX;

pub(super) const LABELS: &str = "accessible-node-labels.";
/// The scope of the limits on any user. One user's own scope has their name after it.
pub(crate) const EVERY_USER: &str = "user";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Text,
    Int,
    UntrimmedInt,
    Long,
    Float,
    Flag,
}

/// Where a key may be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Global,
    Leaf,
    Parent,
    Label,
}

macro_rules! keys {
    ($($key:ident $name:literal $holds:ident [$($place:ident),*];)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Key { $($key),* }

        impl Key {
            pub(super) const ALL: &[Self] = &[$(Self::$key),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$key => $name),* }
            }

            pub(super) fn holds(self) -> Holds {
                match self { $(Self::$key => Holds::$holds),* }
            }

            fn places(self) -> &'static [Place] {
                match self { $(Self::$key => &[$(Place::$place),*]),* }
            }
        }
    };
}

// The commonest come first, and a name comes before any that is its own tail.
keys! {
    Capacity "capacity" Text [Leaf, Parent, Label];
    Maximum "maximum-capacity" Text [Leaf, Parent, Label];
    Queues "queues" Text [Leaf, Parent];
    State "state" Text [Leaf, Parent];
    UserLimitFactor "user-limit-factor" Float [Global, Leaf];
    SubmitAcl "acl_submit_applications" Text [Leaf, Parent];
    AdministerAcl "acl_administer_queue" Text [Leaf, Parent];
    UserLimit "minimum-user-limit-percent" Float [Global, Leaf];
    Masters "maximum-am-resource-percent" Float [Global, Leaf, Parent, Label];
    Applications "maximum-applications" Int [Global, Leaf];
    Access "accessible-node-labels" Text [Leaf, Parent];
    DefaultLabel "default-node-label-expression" Text [Leaf, Parent];
    Ordering "ordering-policy" Text [Leaf, Parent];
    Priority "priority" Int [Leaf, Parent];
    PriorityAcl "acl_application_max_priority" Text [Leaf, Parent];
    DefaultPriority "default-application-priority" Int [Leaf];
    MaximumLifetime "maximum-application-lifetime" Long [Leaf, Parent];
    DefaultLifetime "default-application-lifetime" Long [Leaf, Parent];
    Allocation "maximum-allocation" Text [Leaf, Parent];
    AllocationMb "maximum-allocation-mb" Text [Leaf, Parent];
    AllocationVcores "maximum-allocation-vcores" Text [Leaf, Parent];
    Parallel "max-parallel-apps" UntrimmedInt [Global, Leaf, Parent];
    ZeroSum "allow-zero-capacity-sum" Flag [Parent];
    IntraPreemption "intra-queue-preemption.disable_preemption" Flag [Leaf, Parent];
    Preemption "disable_preemption" Flag [Leaf, Parent];
    Reservable "reservable" Flag [Leaf, Parent];
    AverageCapacity "average-capacity" Text [Leaf, Parent];
    InstantCapacity "instantaneous-max-capacity" Text [Leaf, Parent];
    ReservationWindow "reservation-window" Text [Leaf, Parent];
    ReservationPolicy "reservation-policy" Text [Leaf, Parent];
    ReservationAgent "reservation-agent" Text [Leaf, Parent];
    ReservationPlanner "reservation-planner" Text [Leaf, Parent];
    MoveOnExpiry "reservation-move-on-expiry" Flag [Leaf, Parent];
    EnforcementWindow "reservation-enforcement-window" Text [Leaf, Parent];
    ShowReservations "show-reservations-as-queues" Flag [Leaf, Parent];
    SubmitReservationsAcl "acl_submit_reservations" Text [Leaf, Parent];
    ListReservationsAcl "acl_list_reservations" Text [Leaf, Parent];
    AdministerReservationsAcl "acl_administer_reservations" Text [Leaf, Parent];
    Managed "auto-create-child-queue.enabled" Flag [Leaf, Parent];
    ManagedPolicy "auto-create-child-queue.management-policy" Text [Leaf, Parent];
    ManagedMost "auto-create-child-queue.max-queues" Text [Leaf, Parent];
    ManagedFail "auto-create-child-queue.fail-on-exceeding-parent-capacity" Flag [Leaf, Parent];
    Flexible "auto-queue-creation-v2.enabled" Flag [Leaf, Parent];
    FlexibleMost "auto-queue-creation-v2.max-queues" Text [Leaf, Parent];
    FlexibleDepth "auto-queue-creation-v2.maximum-queue-depth" Int [Global, Parent];
    FlexibleRemoval "auto-queue-creation-v2.queue-auto-removal.enable" Flag [Leaf, Parent];
    FlexibleExpiry "auto-queue-creation-v2.queue-expiration-time" Text [Global];
    SizeBasedWeight "ordering-policy.fair.enable-size-based-weight" Text [Leaf, Parent];
    ExclusivePartitions "ordering-policy.exclusive-enforced-partitions" Text [Leaf, Parent];
    NodeSorting "multi-node-sorting.policy" Text [Global, Leaf, Parent];
    NodeSortings "multi-node-sorting.policy.names" Text [Global];
    MultiNode "multi-node-placement-enabled" Flag [Global];
    Calculator "resource-calculator" Text [Global];
    Legacy "legacy-queue-mode.enabled" Flag [Global];
    QueueApplications "global-queue-max-application" Int [Global];
    NodeDelay "node-locality-delay" Int [Global];
    RackDelay "rack-locality-additional-delay" Int [Global];
    RackReset "rack-locality-full-reset" Flag [Global];
    OffSwitch "per-node-heartbeat.maximum-offswitch-assignments" Int [Global];
    Assignments "per-node-heartbeat.maximum-container-assignments" Int [Global];
    MultipleAssignments "per-node-heartbeat.multiple-assignments-enabled" Flag [Global];
    Mappings "queue-mappings" Text [Global];
    MappingsOverride "queue-mappings-override.enable" Flag [Global];
    MappingFormat "mapping-rule-format" Text [Global];
    MappingJson "mapping-rule-json" Text [Global];
    MappingFile "mapping-rule-json-file" Text [Global];
    Workflows "workflow-priority-mappings" Text [Global];
    WorkflowsOverride "workflow-priority-mappings-override.enable" Flag [Global];
    FailFast "application.fail-fast" Flag [Global];
    Asynchronous "schedule-asynchronously.enable" Flag [Global];
    Threads "schedule-asynchronously.maximum-threads" Int [Global];
    Backlogs "schedule-asynchronously.maximum-pending-backlogs" Int [Global];
    Interval "schedule-asynchronously.scheduling-interval-ms" Long [Global];
    LookAtAllNodes "reservations-continue-look-all-nodes" Flag [Global];
    SkipReservedNodes "skip-allocate-on-nodes-with-reserved-containers" Flag [Global];
    LazyPreemption "lazy-preemption-enabled" Flag [Global];
    UserMetrics "user-metrics.enable" Flag [Global];
    AutoRefresh "queue.auto.refresh.monitoring-interval" Text [Global];
}

/// Families of keys whose middle parts are free.
const OPEN_ENDED: [&str; 4] =
    ["user.", "multi-node-sorting.policy.", "ordering-policy.priority-utilization.", "auto-queue-creation-v2."];

impl Key {
    /// Whether Hadoop reads it in any of these places.
    pub(super) fn is_read_on(self, places: &[Place]) -> bool {
        self.places().iter().any(|place| places.contains(place))
    }

    /// Whether its value can change the verdict on other keys.
    pub(super) fn bears_on_others(self) -> bool {
        use Key::*;
        matches!(
            self,
            Queues | State | UserLimit | Access | MaximumLifetime | ZeroSum | Reservable | Managed | Flexible
        ) || matches!(self, Allocation | AllocationMb | AllocationVcores | Calculator | Legacy | MappingFormat)
    }

    /// Its full name in a scope, which is a queue's path, that with a label, or `""`.
    pub fn in_scope(self, scope: &str) -> String {
        [SCHEDULER_PREFIX, scope, if scope.is_empty() { "" } else { "." }, self.name()].concat()
    }
}

/// Splits a key, without its prefix, into its scope and the known name that ends it.
pub(super) fn split(key: &str) -> Option<(&str, Key)> {
    Key::ALL.iter().find_map(|&known| match key.strip_suffix(known.name())? {
        "" => Some(("", known)),
        scope => Some((scope.strip_suffix('.')?, known)),
    })
}

pub(super) fn is_open_ended(key: &str) -> bool {
    OPEN_ENDED.iter().any(|family| key.starts_with(family))
}
