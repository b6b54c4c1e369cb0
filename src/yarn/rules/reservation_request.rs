//! Reads a stage, and checks what needs no reservation round it.

use crate::check::{Checker, Shape, Unit, present};
use crate::report::{Effect, Example, Problem, Rule};
use crate::tape::Node;
use crate::yarn::model::{ReservationRequest, Resource};

static SHAPE: Shape<4> =
    Shape { noun: "a reservation request", names: ["capability", "numContainers", "concurrency", "duration"] };

macro_rules! example {
    ($fields:literal) => {
        Example::of("reservation-request", concat!(r#"{"capability": {"memory": 1024, "vCores": 1}, "#, $fields, "}"))
    };
}

pub const COUNT: Rule = Rule {
    id: "yarn/stage-count",
    summary: "A stage has no containers, or gangs of none.",
    explanation: "The planner refuses a stage whose container count or concurrency is below 1.",
    upstream: "Hadoop 3.5 IterativePlanner",
    bad: example!(r#""numContainers": 0, "duration": 60000"#),
    good: example!(r#""numContainers": 1, "duration": 60000"#),
};

pub const GANGS: Rule = Rule {
    id: "yarn/stage-gangs",
    summary: "A stage's containers do not divide into whole gangs.",
    explanation: "Concurrency is the number of containers that must start together, so the planner needs the count to \
        be a multiple of it.",
    upstream: "Hadoop 3.5 IterativePlanner",
    bad: example!(r#""numContainers": 10, "concurrency": 3, "duration": 60000"#),
    good: example!(r#""numContainers": 12, "concurrency": 3, "duration": 60000"#),
};

pub const NO_DURATION: Rule = Rule {
    id: "yarn/stage-without-time",
    summary: "A stage is given a duration of 0 or less.",
    explanation: "It reserves nothing, or crashes the planner; which of the two depends on the reservation that holds \
        it. The default of -1 stands for no duration yet, and is judged in that reservation.",
    upstream: "Hadoop 3.5 ReservationRequest",
    bad: example!(r#""numContainers": 1, "duration": 0"#),
    good: example!(r#""numContainers": 1, "duration": 60000"#),
};

/// The fields of a stage. One that cannot be read is `None`, and does not hide the problems of the others.
#[derive(Clone)]
pub struct StageFields<'n> {
    node: Node<'n>,
    capability: Option<Resource>,
    num_containers: Option<i32>,
    concurrency: Option<i32>,
    duration: Option<i64>,
}

impl<'n> StageFields<'n> {
    #[inline(always)]
    pub fn read(node: Node<'n>, cx: &mut Checker) -> Option<Self> {
        let [capability, num_containers, concurrency, duration] = cx.fields(node, &SHAPE)?;
        let capability = match cx.required(node, capability, "capability") {
            Some(field) => Resource::checked(field, cx),
            None => None,
        };
        let num_containers = cx.required_int(node, num_containers, "numContainers");
        let concurrency =
            present(concurrency).map_or(Some(ReservationRequest::default_concurrency()), |field| cx.int(field));
        let duration = present(duration)
            .map_or(Some(ReservationRequest::default_duration()), |field| cx.long(field, Unit::Milliseconds));
        Some(Self { node, capability, num_containers, concurrency, duration })
    }

    /// Gives `report` each reason why the containers do not make whole gangs, with the field that it belongs on.
    #[inline(always)]
    pub fn check_counts(&self, mut report: impl FnMut(&'static str, Problem)) {
        if let Some(count @ ..=0) = self.num_containers {
            let message = format!("This stage asks for {count} containers, and the planner needs at least 1.");
            report(
                "numContainers",
                COUNT.problem(Effect::Rejects, message, "Raise numContainers, or remove the stage."),
            );
        }
        match (self.num_containers, self.concurrency) {
            (_, Some(gang @ ..=0)) => report("concurrency", empty_gangs(self.node, gang)),
            (Some(count @ 1..), Some(gang)) if count % gang != 0 => {
                report("concurrency", uneven_gangs(self.node, count, gang))
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn into_request(self) -> Option<ReservationRequest> {
        Some(ReservationRequest {
            capability: self.capability?,
            num_containers: self.num_containers?,
            concurrency: self.concurrency?,
            duration: self.duration?,
        })
    }
}

#[cold]
fn empty_gangs(stage: Node, gang: i32) -> Problem {
    let message = format!("A concurrency of {gang} makes gangs with no container; the planner needs at least 1.");
    let fix = stage.get("concurrency").and_then(|field| field.set(1).offered("Set concurrency to 1"));
    COUNT.problem(Effect::Rejects, message, "Use 1 if the containers need not start together.").fix(fix)
}

#[cold]
fn uneven_gangs(stage: Node, count: i32, gang: i32) -> Problem {
    let (field, number, title) = match (count / gang + 1).checked_mul(gang) {
        Some(multiple) if gang < count => ("numContainers", multiple, format!("Ask for {multiple} containers")),
        _ => ("concurrency", count, format!("Make one gang of {count}")),
    };
    let message = format!("{count} containers do not divide into gangs of {gang}.");
    let fix = stage.get(field).and_then(|field| field.set(number).offered(title));
    GANGS.problem(Effect::Rejects, message, "Make numContainers a multiple of concurrency.").fix(fix)
}

/// Checks a stage that is in no reservation.
#[inline(always)]
pub fn check(node: Node, cx: &mut Checker) -> Option<ReservationRequest> {
    let fields = StageFields::read(node, cx)?;
    fields.check_counts(|field, problem| cx.report_field(node, field, problem));
    let request = fields.into_request()?;
    if request.duration <= 0 && request.duration != ReservationRequest::default_duration() {
        let message = format!("A duration of {} ms holds the containers for no time.", request.duration);
        cx.report_field(node, "duration", NO_DURATION.problem(Effect::None, message, "Give a duration above 0."));
    }
    Some(request)
}
