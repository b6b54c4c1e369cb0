use super::findings::Findings;
use super::planner::{Job, Stage};
use super::venue::Venue;
use crate::check::{Checker, Shape, Unit, present};
use crate::syntax::Node;
use crate::yarn::{ReservationRequest, formats};
use serde::{Deserialize, Serialize};

static SHAPE: Shape<7> = Shape {
    noun: "a reservation",
    names: ["queue", "name", "arrival", "deadline", "interpreter", "recurrence", "requests"],
};

/// How the stages of a reservation relate to one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Interpreter {
    /// The first stage that fits.
    #[serde(rename = "R_ANY")]
    Any,
    /// Every stage, in any order.
    #[serde(rename = "R_ALL")]
    All,
    /// Every stage, each after the one before has ended.
    #[serde(rename = "R_ORDER")]
    Order,
    /// As `Order`, with no pause anywhere.
    #[serde(rename = "R_ORDER_NO_GAP")]
    OrderNoGap,
}

impl Interpreter {
    /// In Hadoop's order, whose indexes the REST API uses.
    pub(crate) const NAMES: [&'static str; 4] = ["R_ANY", "R_ALL", "R_ORDER", "R_ORDER_NO_GAP"];
    const ALL: [Self; 4] = [Self::Any, Self::All, Self::Order, Self::OrderNoGap];

    /// Its name in Hadoop.
    pub fn name(self) -> &'static str {
        Self::NAMES.get(self as usize).copied().unwrap_or_default()
    }

    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Order | Self::OrderNoGap)
    }
}

/// Resources that are booked ahead in a queue: stages, and the window in which they must run.
///
/// ```
/// use willitfit::yarn::{Interpreter, ReservationDefinition, ReservationRequest, Resource};
///
/// let stage = ReservationRequest::new(Resource::new(2048, 1), 40).with_concurrency(8).with_duration(600_000);
/// let nightly = ReservationDefinition::new("etl", 2_840_140_800_000..2_840_144_400_000, Interpreter::Order)
///     .with_request(stage)
///     .repeated_every(86_400_000);
/// assert!(willitfit::check::<ReservationDefinition>(&nightly, &Default::default()).verdict.ok);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ReservationDefinition {
    /// The path or short name of a reservable queue.
    pub queue: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The earliest start, in epoch milliseconds.
    pub arrival: i64,
    /// The latest end, in epoch milliseconds.
    pub deadline: i64,
    pub interpreter: Interpreter,
    /// The period with which it repeats, as a string of milliseconds. `"0"` is once.
    #[serde(default = "once")]
    pub recurrence: String,
    /// The stages.
    pub requests: Vec<ReservationRequest>,
}

fn once() -> String {
    "0".into()
}

impl ReservationDefinition {
    /// A reservation from an arrival to a deadline, with no stage yet.
    pub fn new(queue: impl Into<String>, window: std::ops::Range<i64>, interpreter: Interpreter) -> Self {
        let (queue, arrival, deadline) = (queue.into(), window.start, window.end);
        Self { queue, name: None, arrival, deadline, interpreter, recurrence: once(), requests: Vec::new() }
    }

    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Adds a stage after the others.
    pub fn with_request(mut self, request: ReservationRequest) -> Self {
        self.requests.push(request);
        self
    }

    pub fn repeated_every(self, milliseconds: u64) -> Self {
        Self { recurrence: milliseconds.to_string(), ..self }
    }
}

/// A reservation as far as it could be read, so that one bad field does not hide the problems of the others.
#[derive(Default)]
pub(super) struct Draft<'n> {
    pub queue: Option<&'n str>,
    name: Option<Option<&'n str>>,
    pub arrival: Option<i64>,
    pub deadline: Option<i64>,
    pub interpreter: Option<Interpreter>,
    pub recurrence: Option<String>,
    pub requests: Option<Vec<Option<ReservationRequest>>>,
    /// The node of each request.
    pub stages: Vec<Node<'n>>,
}

impl<'n> Draft<'n> {
    /// Faults in the stages' counts go to `findings`, since their weight depends on whether the planner gets that far.
    pub fn read(node: Node<'n>, cx: &mut Checker, findings: &mut Findings<'n>) -> Option<Self> {
        let [queue, name, arrival, deadline, interpreter, recurrence, requests] = cx.fields(node, &SHAPE)?;
        formats::report_misreadings(node, cx);
        let mut draft = Self {
            queue: cx.required(node, queue, "queue").and_then(|field| cx.string(field)),
            name: present(name).map_or(Some(None), |field| cx.string(field).map(Some)),
            arrival: cx.required(node, arrival, "arrival").and_then(|field| cx.long(field, Unit::Instant)),
            deadline: cx.required(node, deadline, "deadline").and_then(|field| cx.long(field, Unit::Instant)),
            interpreter: cx
                .required(node, interpreter, "interpreter")
                .and_then(|field| Interpreter::ALL.get(cx.choice(field, &Interpreter::NAMES)?).copied()),
            recurrence: match present(recurrence) {
                None => Some(once()),
                Some(field) if cx.is_form(field) => cx.long(field, Unit::Milliseconds).map(|period| period.to_string()),
                Some(field) => cx.string(field).map(str::to_owned),
            },
            ..Self::default()
        };
        if let Some(stages) = cx.required(node, requests, "requests").and_then(|field| cx.list(field)) {
            let requests = draft.requests.insert(Vec::with_capacity(stages.len()));
            for stage in stages {
                draft.stages.push(stage);
                let fault = &mut |_: &mut Checker, field, problem| findings.add_if_reached(stage, field, problem);
                requests.push(ReservationRequest::from_node(stage, cx, fault));
            }
        }
        Some(draft)
    }

    /// The stages that could be read, with their nodes.
    pub fn readable(&self) -> impl Iterator<Item = (Node<'n>, &ReservationRequest)> {
        let requests = self.requests.as_deref().unwrap_or_default();
        self.stages.iter().zip(requests).filter_map(|(&node, request)| Some((node, request.as_ref()?)))
    }

    /// `None` if a part that the planner needs is unreadable.
    pub fn job(&self, period: i64, venue: &Venue) -> Option<Job> {
        let mut stages = Vec::with_capacity(self.stages.len());
        for request in self.requests.as_ref()? {
            let &ReservationRequest { ref capability, num_containers, concurrency, duration } = request.as_ref()?;
            let is_whole = num_containers > 0 && concurrency > 0 && num_containers % concurrency == 0;
            let gangs = is_whole.then(|| num_containers / concurrency);
            stages.push(Stage { capability: venue.amount(capability), concurrency, gangs, duration });
        }
        Some(Job { arrival: self.arrival?, deadline: self.deadline?, interpreter: self.interpreter?, period, stages })
    }

    pub fn finish(self) -> Option<ReservationDefinition> {
        let mut requests = Vec::with_capacity(self.stages.len());
        for request in self.requests? {
            requests.push(request?);
        }
        Some(ReservationDefinition {
            queue: self.queue?.into(),
            name: self.name?.map(str::to_owned),
            arrival: self.arrival?,
            deadline: self.deadline?,
            interpreter: self.interpreter?,
            recurrence: self.recurrence?,
            requests,
        })
    }
}
