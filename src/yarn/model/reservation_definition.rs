use super::ReservationRequest;
use serde::{Deserialize, Serialize};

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
    pub(crate) const ALL: [Self; 4] = [Self::Any, Self::All, Self::Order, Self::OrderNoGap];

    /// Its name in Hadoop.
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "R_ANY",
            Self::All => "R_ALL",
            Self::Order => "R_ORDER",
            Self::OrderNoGap => "R_ORDER_NO_GAP",
        }
    }

    /// The one at this index, as the REST API counts them.
    pub(crate) fn at(index: usize) -> Option<Self> {
        Self::ALL.get(index).copied()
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
///     .with_recurrence(86_400_000);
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

    /// Makes it repeat with this period.
    pub fn with_recurrence(self, milliseconds: u64) -> Self {
        Self { recurrence: milliseconds.to_string(), ..self }
    }
}
