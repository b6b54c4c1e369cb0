use super::ReservationDefinition;
use super::planner::{self, Attempt, Budget, Job, Plan, Refusal};
use super::venue::Venue;
use crate::check::TextOr;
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
    /// The allocator that had the last word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planner: Option<Planner>,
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
    /// Plans a job, and records how it went.
    pub(super) fn plan(&mut self, job: &Job, plan: &Plan, venue: &Venue, budget: &Budget) -> Attempt {
        self.capacity = Some(venue.resource(plan.terms.scale.capacity));
        self.user_limit = plan.terms.user_limit().map(|limit| venue.resource(limit));
        if let Ok(load) = plan.load(job.arrival, job.deadline, budget) {
            self.existing = Some(published(&load.held(job.arrival, job.deadline), venue));
        }
        let attempt = plan.attempt(job, budget);
        self.admission = Some(match attempt.refusal {
            None => Admission::Admitted,
            Some(Refusal::OutOfSteps) => Admission::Unknown,
            Some(_) => Admission::Refused,
        });
        if self.admission != Some(Admission::Unknown) && !attempt.stages.is_empty() {
            self.planner = Some(if attempt.greedy { Planner::Greedy } else { Planner::Aligned });
            self.stages = Some(attempt.stages.iter().map(|spans| published(spans, venue)).collect());
        }
        self.allocation = attempt.refusal.is_none().then(|| published(&attempt.allocation, venue));
        if let Some(planner::Shortage { time, slot, needed, free }) = attempt.refusal.and_then(Refusal::shortage) {
            let resource = field_name(&venue.limits, slot).into();
            self.shortage = Some(Shortage { stage: attempt.stage, time, resource, needed, free });
        }
        attempt
    }
}

fn published(spans: &[planner::Span], venue: &Venue) -> Vec<Span> {
    spans.iter().map(|span| Span { start: span.start, end: span.end, resource: venue.resource(span.amount) }).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Admission {
    Admitted,
    Refused,
    /// Planning ran out of steps.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Planner {
    Aligned,
    Greedy,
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
