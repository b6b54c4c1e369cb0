use super::findings::Findings;
use super::planner::{Job, Stage};
use super::venue::Venue;
use super::{Interpreter, ReservationDefinition};
use crate::check::{Checker, Shape, Sketch, Unit, present};
use crate::tape::Node;
use crate::yarn::settings::java::parse_long;
use crate::yarn::{ReservationRequest, read};

static SHAPE: Shape<7> = Shape {
    noun: "a reservation",
    names: ["queue", "name", "arrival", "deadline", "interpreter", "recurrence", "requests"],
};

/// A reservation as far as it could be read, so that one bad field does not hide the problems of the others.
pub(super) struct Draft<'n> {
    pub node: Node<'n>,
    pub queue: Option<&'n str>,
    name: Option<Option<&'n str>>,
    pub arrival: Option<i64>,
    pub deadline: Option<i64>,
    pub interpreter: Option<Interpreter>,
    pub recurrence: Option<String>,
    /// The node of each stage, and the stage if it could be read.
    pub nodes: Vec<Node<'n>>,
    pub requests: Vec<Option<ReservationRequest>>,
    /// True when there is a list of stages, all of which could be read.
    pub has_every_stage: bool,
}

impl<'n> Draft<'n> {
    /// Faults in the stages' counts go to `findings`, since their weight depends on whether the planner gets that far.
    pub fn read(node: Node<'n>, cx: &mut Checker, findings: &mut Findings<'n>) -> Option<Self> {
        let [queue, name, arrival, deadline, interpreter, recurrence, requests] = cx.fields(node, &SHAPE)?;
        read::report_misreadings(node, cx);
        let mut draft = Self {
            node,
            queue: required(node, queue, "queue", cx).and_then(|field| cx.string(field)),
            name: present(name).map_or(Some(None), |field| cx.string(field).map(Some)),
            arrival: required(node, arrival, "arrival", cx).and_then(|field| long(field, Unit::Instant, cx)),
            deadline: required(node, deadline, "deadline", cx).and_then(|field| long(field, Unit::Instant, cx)),
            interpreter: required(node, interpreter, "interpreter", cx)
                .and_then(|field| Interpreter::ALL.get(cx.choice(field, &Interpreter::NAMES)?).copied()),
            recurrence: match present(recurrence) {
                Some(field) if cx.is_form(field) => {
                    long(field, Unit::Milliseconds, cx).map(|period| period.to_string())
                }
                field => field.map_or(Some("0"), |field| cx.string(field)).map(str::to_owned),
            },
            nodes: Vec::new(),
            requests: Vec::new(),
            has_every_stage: false,
        };
        if let Some(stages) = required(node, requests, "requests", cx).and_then(|field| cx.list(field)) {
            draft.has_every_stage = true;
            for stage in stages {
                let fault =
                    &mut |_: &mut Checker, field, sketch: &Sketch| findings.push(stage, field, sketch.problem(), true);
                let request = ReservationRequest::from_node(stage, cx, fault);
                draft.has_every_stage &= request.is_some();
                draft.nodes.push(stage);
                draft.requests.push(request);
            }
        }
        Some(draft)
    }

    /// In milliseconds. It is negative if the recurrence is no period.
    pub fn period(&self) -> i64 {
        self.recurrence.as_deref().and_then(parse_long).unwrap_or(-1)
    }

    /// `None` if a part that the planner needs is unreadable.
    pub fn job(&self, venue: &Venue) -> Option<Job> {
        let (arrival, deadline, interpreter) = (self.arrival?, self.deadline?, self.interpreter?);
        let mut job = Job { arrival, deadline, interpreter, period: self.period(), stages: Vec::new() };
        for &ReservationRequest { ref capability, num_containers, concurrency, duration } in
            self.requests.iter().flatten()
        {
            let is_whole = num_containers > 0 && concurrency > 0 && num_containers % concurrency == 0;
            let gangs = if is_whole { num_containers / concurrency } else { 0 };
            job.stages.push(Stage { capability: venue.amount(capability), concurrency, gangs, duration });
        }
        self.has_every_stage.then_some(job)
    }
    pub fn finish(&mut self) -> Option<ReservationDefinition> {
        let (queue, name) = (self.queue.filter(|_| self.has_every_stage)?, self.name?);
        let (arrival, deadline, interpreter) = (self.arrival?, self.deadline?, self.interpreter?);
        let (recurrence, mut requests) = (self.recurrence.take()?, Vec::new());
        for request in &mut self.requests {
            if let Some(request) = request.take() {
                requests.push(request);
            }
        }
        let (queue, name) = (queue.into(), name.map(str::to_owned));
        Some(ReservationDefinition { queue, name, arrival, deadline, interpreter, recurrence, requests })
    }
}

// The checker's own readers are copied into their callers, for the sake of long lists. Here size matters more.
fn required<'n>(map: Node, field: Option<Node<'n>>, name: &str, cx: &mut Checker) -> Option<Node<'n>> {
    cx.required(map, field, name)
}
pub(super) fn long(node: Node, unit: Unit, cx: &mut Checker) -> Option<i64> {
    cx.long(node, unit)
}
