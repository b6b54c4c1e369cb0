use super::resource::Resource;
use crate::check::{
    Checked, Checker, Mend, NoContext, Ordered, Record, Shape, Sketch, Sorter, Spot, Unit, order_by_fields, present,
};
use crate::report::{Effect, Example, Rule};
use crate::tape::Node;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

static SHAPE: Shape<4> =
    Shape { noun: "a reservation request", names: ["capability", "numContainers", "concurrency", "duration"] };

type Fault<'a> = &'a mut dyn FnMut(&mut Checker, &'static str, &Sketch);

macro_rules! example {
    ($fields:literal) => {
        Example::of("reservation-request", concat!(r#"{"capability": {"memory": 1024, "vCores": 1}, "#, $fields, "}"))
    };
}

pub(crate) const COUNT: Rule = Rule {
    id: "yarn/stage-count",
    summary: "A stage has no containers, or gangs of none.",
    explanation: "The planner refuses a stage whose container count or concurrency is below 1.",
    upstream: "Hadoop 3.5 IterativePlanner",
    bad: example!(r#""numContainers": 0, "duration": 60000"#),
    good: example!(r#""numContainers": 1, "duration": 60000"#),
};

pub(crate) const GANGS: Rule = Rule {
    id: "yarn/stage-gangs",
    summary: "A stage's containers do not divide into whole gangs.",
    explanation: "Concurrency is the number of containers that must start together, so the planner needs the count to \
        be a multiple of it.",
    upstream: "Hadoop 3.5 IterativePlanner",
    bad: example!(r#""numContainers": 10, "concurrency": 3, "duration": 60000"#),
    good: example!(r#""numContainers": 12, "concurrency": 3, "duration": 60000"#),
};

pub(crate) const NO_DURATION: Rule = Rule {
    id: "yarn/stage-without-time",
    summary: "A stage is given a duration of 0 or less.",
    explanation: "It reserves nothing, or crashes the planner; which of the two depends on the reservation that holds \
        it. The default of -1 stands for no duration yet, and is judged in that reservation.",
    upstream: "Hadoop 3.5 ReservationRequest",
    bad: example!(r#""numContainers": 1, "duration": 0"#),
    good: example!(r#""numContainers": 1, "duration": 60000"#),
};

/// One stage of a reservation: so many containers of one size, in gangs, for a time.
///
/// As in Java, order, equality and hash go by count, concurrency and capability. Duration takes no part.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReservationRequest {
    /// The size of each container.
    pub capability: Resource,
    pub num_containers: i32,
    /// How many containers must start together.
    #[serde(default = "default_concurrency")]
    pub concurrency: i32,
    /// How long each container is held, in milliseconds.
    #[serde(default = "default_duration")]
    pub duration: i64,
}

fn default_concurrency() -> i32 {
    1
}

fn default_duration() -> i64 {
    -1
}

impl ReservationRequest {
    pub fn new(capability: Resource, num_containers: i32) -> Self {
        Self { capability, num_containers, concurrency: default_concurrency(), duration: default_duration() }
    }

    pub fn with_concurrency(self, concurrency: i32) -> Self {
        Self { concurrency, ..self }
    }

    pub fn with_duration(self, duration: i64) -> Self {
        Self { duration, ..self }
    }

    /// Reads a stage. Each fault in its counts goes to `fault` with the field's name, even if another field is unreadable.
    pub(crate) fn from_node(node: Node, cx: &mut Checker, fault: Fault) -> Option<Self> {
        Self::from_node_inline(node, cx, fault)
    }
    fn from_node_inline(node: Node, cx: &mut Checker, fault: Fault) -> Option<Self> {
        // Plain matches, since closures are not inlined when compiling for size and this runs for every row.
        let [capability, count, concurrency, duration] = cx.fields(node, &SHAPE)?;
        let capability = match cx.required(node, capability, "capability") {
            Some(field) => Resource::non_negative(field, cx),
            None => None,
        };
        let count = cx.required_int(node, count, "numContainers");
        let concurrency = match present(concurrency) {
            Some(field) => cx.int(field),
            None => Some(default_concurrency()),
        };
        let duration = match present(duration) {
            Some(field) => cx.long(field, Unit::Milliseconds),
            None => Some(default_duration()),
        };
        if let Some(count @ ..=0) = count {
            no_containers(count, cx, fault);
        }
        match (count, concurrency) {
            (_, Some(gang @ ..=0)) => empty_gangs(node, gang, cx, fault),
            (Some(count @ 1..), Some(gang)) if count % gang != 0 => uneven_gangs(node, count, gang, cx, fault),
            _ => {}
        }
        Some(Self { capability: capability?, num_containers: count?, concurrency: concurrency?, duration: duration? })
    }
}
fn no_containers(count: i32, cx: &mut Checker, fault: Fault) {
    let message = format_args!("This stage asks for {count} containers, and the planner needs at least 1.");
    let help = format_args!("Raise numContainers, or remove the stage.");
    fault(cx, "numContainers", &COUNT.sketch(Effect::Rejects, message, help));
}
fn empty_gangs(node: Node, gang: i32, cx: &mut Checker, fault: Fault) {
    let message = format_args!("A concurrency of {gang} makes gangs with no container; the planner needs at least 1.");
    let sketch =
        COUNT.sketch(Effect::Rejects, message, format_args!("Use 1 if the containers need not start together."));
    let title = format_args!("Set concurrency to 1");
    fault(cx, "concurrency", &sketch.fix(node.get("concurrency"), Mend::Set(1.0), false, title));
}
fn uneven_gangs(node: Node, count: i32, gang: i32, cx: &mut Checker, fault: Fault) {
    let message = format_args!("{count} containers do not divide into gangs of {gang}.");
    let sketch = GANGS.sketch(Effect::Rejects, message, format_args!("Make numContainers a multiple of concurrency."));
    let multiple = (count / gang + 1).checked_mul(gang).filter(|_| gang < count);
    let number = multiple.unwrap_or(count);
    let (more, one_gang) = (format_args!("Ask for {number} containers"), format_args!("Make one gang of {number}"));
    let (field, title) = if multiple.is_some() { ("numContainers", more) } else { ("concurrency", one_gang) };
    fault(cx, "concurrency", &sketch.fix(node.get(field), Mend::Set(number.into()), false, title));
}

/// The rule for a stage that is in no reservation.
fn check_duration(node: Node, request: &Option<ReservationRequest>, cx: &mut Checker) {
    if let Some(ReservationRequest { duration: duration @ (..=-2 | 0), .. }) = *request {
        no_time(node, duration, cx);
    }
}
fn no_time(node: Node, duration: i64, cx: &mut Checker) {
    let message = format!("A duration of {duration} ms holds the containers for no time.");
    cx.report_field(node, "duration", NO_DURATION.problem(Effect::None, message, "Give a duration above 0."));
}

fn on_field(node: Node) -> impl FnMut(&mut Checker, &'static str, &Sketch) {
    move |cx, field, sketch| match node.get(field) {
        Some(entry) => cx.tell(entry, Spot::Value, sketch),
        None => cx.report_field(node, field, sketch.problem()),
    }
}

impl Record for ReservationRequest {
    const KIND: &'static str = "reservation-request";
    const TELLTALE_KEYS: &'static [&'static str] = &["capability", "numContainers"];
    type Context = NoContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let request = Self::from_node(node, cx, &mut on_field(node));
        check_duration(node, &request, cx);
        request.into()
    }

    fn check_into(list: Node, cx: &mut Checker, sorter: &mut Sorter<Self>) {
        for node in list.children() {
            let request = Self::from_node_inline(node, cx, &mut on_field(node));
            check_duration(node, &request, cx);
            sorter.add(request);
        }
    }
}

impl Ordered for ReservationRequest {
    const KEY_FIELDS: [&'static str; 4] = ["numContainers", "concurrency", "capability", "capability"];
    fn sort_key(&self) -> [i64; 4] {
        let [memory, v_cores, ..] = self.capability.sort_key();
        [self.num_containers.into(), self.concurrency.into(), memory, v_cores]
    }
    fn has_tie_break(&self) -> bool {
        self.capability.has_tie_break()
    }

    fn tie_break<'a>(&'a self, other: &'a Self) -> Option<(&'a str, Ordering)> {
        self.capability.tie_break(&other.capability).map(|(_, ordering)| ("capability", ordering))
    }

    fn hash_code(&self) -> i32 {
        let parts = [self.capability.hash_code(), self.num_containers, self.concurrency];
        parts.into_iter().fold(2459, |hash: i32, part| hash.wrapping_mul(2153).wrapping_add(part))
    }
}

order_by_fields!(ReservationRequest);
