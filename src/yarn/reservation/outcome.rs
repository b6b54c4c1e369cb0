use super::manager::ResourceManager;
use super::planner::{Attempt, Budget, Curve, Evidence, Job, Plan, Refusal};
use crate::check::TextOr;
use crate::report::Sorted;
use crate::yarn::model::{ReservationDefinition, Resource};
use crate::yarn::settings::{ClusterResources, HadoopSettings};
use crate::yarn::setup::field_name;
use serde::Serialize;

/// What a reservation is judged against.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ReservationContext {
    /// The time of submission, in epoch milliseconds.
    pub now: Option<i64>,
    /// Messages give times by a clock that is this many minutes ahead of UTC. The default is 0.
    pub utc_offset: Option<i32>,
    /// The nodes, the total of those with no label, or a reply from `/cluster/metrics` or `/cluster/nodes`.
    pub cluster: Option<TextOr<ClusterResources>>,
    /// The keys of yarn-site.xml and capacity-scheduler.xml.
    pub settings: Option<TextOr<HadoopSettings>>,
    /// The reservations that the same user was granted before, in order, or a reply from `/reservation/list`.
    pub existing: Option<TextOr<Vec<ReservationDefinition>>>,
    /// Whose reservations in a `/reservation/list` reply count against the per-user limits. The default is everyone's.
    pub user: Option<String>,
}

/// The stages' sorted order, and what the planner makes of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ReservationOutcome {
    /// The stages' indexes in sorted order. This is a view: ordered stages run as they are written.
    pub order: Vec<u32>,
    /// The field that separates each pair of neighbours in `order`, or null for a tie.
    pub decided_by: Vec<Option<String>>,
    /// Absent when nothing was planned, or when an error keeps it from the planner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub admission: Option<Admission>,
    /// The plan's capacity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<Resource>,
    /// The most that one user may hold at once, where that is less.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_limit: Option<Resource>,
    /// What the existing reservations hold between arrival and deadline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub existing: Option<Vec<Span>>,
    /// What an admitted reservation holds, in time order. For a recurring one, this is its first occurrence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocation: Option<Vec<Span>>,
    /// Each stage's own spans. After a refusal, those that had been placed by then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stages: Option<Vec<Vec<Span>>>,
    /// What ran short, if that is why it is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortage: Option<Shortage>,
}

impl ReservationOutcome {
    /// The outcome before anything is planned.
    pub(super) fn in_order(sorted: Sorted) -> Self {
        let decided_by = sorted.decided_by().map(|field| field.map(String::from)).collect();
        Self { order: sorted.order, decided_by, ..Self::default() }
    }

    /// Adds what the planner did.
    pub(super) fn record(
        &mut self,
        attempt: &Attempt,
        job: &Job,
        plan: &Plan,
        manager: &ResourceManager,
        budget: &Budget,
    ) {
        self.capacity = Some(manager.by_name(&plan.settings.scale.capacity));
        self.user_limit = plan.settings.limits_users().then(|| manager.by_name(&plan.settings.at_once));
        if attempt.refusal == Some(Refusal::OutOfSteps) {
            self.admission = Some(Admission::Unknown);
            return;
        }
        let load = plan.load(job.arrival, job.deadline, budget).cut(job.arrival, job.deadline);
        self.existing = (!budget.is_spent()).then(|| spans(&load, manager));
        self.stages = Some(attempt.stages.iter().map(|own| spans(own, manager)).collect());
        self.admission = Some(if attempt.refusal.is_none() { Admission::Admitted } else { Admission::Refused });
        self.allocation = attempt.refusal.is_none().then(|| spans(&attempt.allocation, manager));
        if attempt.refusal.is_some_and(Refusal::is_a_shortage) {
            let Evidence { time, slot, needed, free, .. } = attempt.evidence;
            let resource = field_name(&manager.setup.limits, slot).into();
            self.shortage = Some(Shortage { stage: attempt.stage, time, resource, needed, free });
        }
    }
}

fn spans(curve: &Curve, manager: &ResourceManager) -> Vec<Span> {
    curve
        .stretches(curve.start_or(0), curve.end_or(0))
        .filter(|stretch| !stretch.amount.is_zero())
        .map(|stretch| Span { start: stretch.start, end: stretch.end, resource: manager.by_name(stretch.amount) })
        .collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Admission {
    Admitted,
    Refused,
    /// Planning ran out of steps, or met what is not modelled.
    Unknown,
}

/// Resources that are held from `start` until just before `end`, in epoch milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    pub start: i64,
    pub end: i64,
    #[serde(flatten)]
    pub resource: Resource,
}

/// The time at which there is too little of a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Shortage {
    /// Absent when no one stage is the cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<usize>,
    pub time: i64,
    /// `memory`, `vCores` or another type's name.
    pub resource: String,
    pub needed: i64,
    pub free: i64,
}
