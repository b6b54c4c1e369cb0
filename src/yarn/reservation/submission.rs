use super::manager::ResourceManager;
use super::misreading;
use super::planner::{Job, Stage};
use crate::check::{Checker, Shape, Unit, present};
use crate::tape::Node;
use crate::yarn::model::{Interpreter, ReservationDefinition, ReservationRequest};
use crate::yarn::rules::reservation_request::StageFields;
use crate::yarn::settings::java::parse_long;

static SHAPE: Shape<7> = Shape {
    noun: "a reservation",
    names: ["queue", "name", "arrival", "deadline", "interpreter", "recurrence", "requests"],
};

/// A reservation as far as it could be read, so that one bad field does not hide the problems of the others.
pub(crate) struct Submission<'n> {
    pub node: Node<'n>,
    pub queue: Option<&'n str>,
    /// The inner `None` is a reservation with no name.
    name: Option<Option<&'n str>>,
    pub arrival: Option<i64>,
    pub deadline: Option<i64>,
    pub interpreter: Option<Interpreter>,
    pub recurrence: Option<String>,
    pub stages: Vec<WrittenStage<'n>>,
    /// True when there is a list of stages, all of which could be read.
    pub has_every_stage: bool,
    /// True for a REST body with a number that the server takes for 0, or a resource that it drops.
    pub is_misread: bool,
}

pub(crate) struct WrittenStage<'n> {
    pub node: Node<'n>,
    pub fields: Option<StageFields<'n>>,
    /// `None` unless all its fields could be read.
    pub request: Option<ReservationRequest>,
}

impl<'n> WrittenStage<'n> {
    fn read(node: Node<'n>, cx: &mut Checker) -> Self {
        let fields = StageFields::read(node, cx);
        Self { node, request: fields.clone().and_then(StageFields::into_request), fields }
    }
}

impl<'n> Submission<'n> {
    /// Leaves the stages' counts unjudged, since their weight depends on whether the planner gets that far.
    pub fn read(node: Node<'n>, cx: &mut Checker) -> Option<Self> {
        let [queue, name, arrival, deadline, interpreter, recurrence, requests] = cx.fields(node, &SHAPE)?;
        let is_misread = node.text().is_some() && misreading::report_harmless(node, cx);
        let queue = cx.required(node, queue, "queue").and_then(|field| cx.string(field));
        let name = present(name).map_or(Some(None), |field| cx.string(field).map(Some));
        let arrival = cx.required(node, arrival, "arrival").and_then(|field| cx.long(field, Unit::Instant));
        let deadline = cx.required(node, deadline, "deadline").and_then(|field| cx.long(field, Unit::Instant));
        let interpreter = cx
            .required(node, interpreter, "interpreter")
            .and_then(|field| cx.one_of(field, &Interpreter::ALL.map(|each| (each.name(), each))));
        let recurrence = match present(recurrence) {
            None => Some("0".into()),
            Some(field) if cx.is_form(field) => cx.long(field, Unit::Milliseconds).map(|period| period.to_string()),
            Some(field) => cx.string(field).map(String::from),
        };
        let list = cx.required(node, requests, "requests").and_then(|field| cx.list(field));
        let has_list = list.is_some();
        let stages: Vec<_> = list.into_iter().flatten().map(|stage| WrittenStage::read(stage, cx)).collect();
        let has_every_stage = has_list && stages.iter().all(|stage| stage.request.is_some());
        Some(Self {
            node,
            queue,
            name,
            arrival,
            deadline,
            interpreter,
            recurrence,
            stages,
            has_every_stage,
            is_misread,
        })
    }

    /// The stages that could be read.
    pub fn requests(&self) -> impl Iterator<Item = &ReservationRequest> {
        self.stages.iter().filter_map(|stage| stage.request.as_ref())
    }

    /// In milliseconds, and 0 for once. `None` if the recurrence is no period.
    pub fn period(&self) -> Option<i64> {
        self.recurrence.as_deref().and_then(parse_long).filter(|&period| period >= 0)
    }

    /// `None` if a part that the planner needs is unreadable.
    pub(super) fn job(&self, manager: &ResourceManager) -> Option<Job> {
        let stage = |&ReservationRequest { ref capability, num_containers, concurrency, duration }| {
            let is_whole = num_containers > 0 && concurrency > 0 && num_containers % concurrency == 0;
            let gangs = if is_whole { num_containers / concurrency } else { 0 };
            Stage { capability: manager.by_slot(capability), concurrency, gangs, duration }
        };
        self.has_every_stage.then_some(Job {
            arrival: self.arrival?,
            deadline: self.deadline?,
            interpreter: self.interpreter?,
            // No plan takes a period below 0.
            period: self.period().unwrap_or(-1),
            stages: self.requests().map(stage).collect(),
        })
    }

    pub fn into_definition(self) -> Option<ReservationDefinition> {
        self.has_every_stage.then_some(ReservationDefinition {
            queue: self.queue?.into(),
            name: self.name?.map(String::from),
            arrival: self.arrival?,
            deadline: self.deadline?,
            interpreter: self.interpreter?,
            recurrence: self.recurrence?,
            requests: self.stages.into_iter().filter_map(|stage| stage.request).collect(),
        })
    }
}
