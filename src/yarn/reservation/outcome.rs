use super::ReservationDefinition;
use super::planner::{Attempt, Budget, Curve, Evidence, Job, Plan, Refusal};
use super::venue::Venue;
use crate::check::TextOr;
use crate::report::Sorted;
use crate::yarn::sizing::field_name;
use crate::yarn::{HadoopKeys, Resource};
use serde::Serialize;

/// What a reservation is judged against.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ReservationContext {
    /// The time of submission, in epoch milliseconds.
    pub now: Option<i64>,
    /// The total of the unlabelled nodes, or a reply from `/cluster/metrics` or `/cluster/nodes`.
    pub cluster: Option<TextOr<Resource>>,
    /// The keys of yarn-site.xml and capacity-scheduler.xml.
    pub settings: Option<TextOr<HadoopKeys>>,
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
    pub(super) fn sort(&mut self, sorted: Sorted) {
        for field in sorted.decided_by() {
            self.decided_by.push(field.map(str::to_owned));
        }
        self.order = sorted.order;
    }

    /// Fills in a new outcome.
    pub(super) fn record(&mut self, attempt: &Attempt, job: &Job, plan: &Plan, venue: &Venue, budget: &Budget) {
        self.capacity = Some(venue.resource(&plan.terms.scale.capacity));
        if plan.terms.limits_users() {
            self.user_limit = Some(venue.resource(&plan.terms.at_once));
        }
        let load = plan.load(job.arrival, job.deadline, budget).cut(job.arrival, job.deadline);
        if attempt.refusal == Some(Refusal::OutOfSteps) {
            self.admission = Some(Admission::Unknown);
            return;
        }
        if !budget.is_spent() {
            publish(&load, venue, self.existing.get_or_insert_default());
        }
        let stages = self.stages.get_or_insert_default();
        for own in &attempt.stages {
            let mut spans = Vec::new();
            publish(own, venue, &mut spans);
            stages.push(spans);
        }
        self.admission = Some(if attempt.refusal.is_none() { Admission::Admitted } else { Admission::Refused });
        let Evidence { time, slot, needed, free, .. } = attempt.evidence;
        match attempt.refusal {
            None => publish(&attempt.allocation, venue, self.allocation.get_or_insert_default()),
            Some(refusal) if refusal.is_a_shortage() => {
                let resource = field_name(&venue.setup.limits, slot).into();
                self.shortage = Some(Shortage { stage: attempt.stage, time, resource, needed, free });
            }
            Some(_) => {}
        }
    }
}
fn publish(curve: &Curve, venue: &Venue, spans: &mut Vec<Span>) {
    for stretch in curve.stretches(curve.start_or(0), curve.end_or(0)) {
        if !stretch.amount.is_zero() {
            spans.push(Span { start: stretch.start, end: stretch.end, resource: venue.resource(stretch.amount) });
        }
    }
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Span {
    pub start: i64,
    pub end: i64,
    #[cfg_attr(feature = "schema", schemars(flatten))]
    pub resource: Resource,
}

// A flattened field would make every span a map with computed keys, which is slower to hand over.
impl Serialize for Span {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let fixed = [
            ("start", self.start),
            ("end", self.end),
            ("memory", self.resource.memory),
            ("vCores", self.resource.v_cores.into()),
        ];
        if self.resource.others().next().is_some() {
            return serializer.collect_map(fixed.into_iter().chain(self.resource.others()));
        }
        let mut fields = serializer.serialize_struct("Span", fixed.len())?;
        for (name, value) in fixed {
            fields.serialize_field(name, &value)?;
        }
        fields.end()
    }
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
