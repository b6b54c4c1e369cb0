//! Reservations and their admission.

mod definition;
mod desk;
mod draft;
mod examples;
mod existing;
mod findings;
mod outcome;
mod planner;
mod refusals;
mod stages;
mod suggest;
mod timing;
mod units;
mod venue;

pub use definition::{Interpreter, ReservationDefinition};
pub use outcome::{Admission, ReservationContext, ReservationOutcome, Shortage, Span};

use super::{print, read};
use crate::check::{Checked, Checker, Format, Kind, Part, Record};
use crate::report::{Fix, Rule};
use crate::tape::{Node, ReadText};
use desk::Desk;
use draft::Draft;
use findings::Findings;

pub(super) const PART: Part = Part { kinds: &[Kind::of::<ReservationDefinition>()], ..Part::EMPTY };

pub(super) const RULES: &[Rule] = &[
    timing::PAST,
    timing::WINDOW,
    timing::RECURRENCE,
    stages::NO_STAGES,
    stages::DURATION,
    stages::CONTAINER,
    stages::TWINS,
    units::WRONG_UNIT,
    venue::DISABLED,
    venue::QUEUE,
    refusals::NO_ROOM,
    refusals::GAP,
    refusals::AVERAGE,
    refusals::CUT,
    refusals::UNPLANNED,
    existing::LEFT_OUT,
];

impl Record for ReservationDefinition {
    const KIND: &'static str = "reservation";
    const CONTEXT_KEYS: &'static [&'static str] = &["now", "cluster", "settings", "existing", "user"];
    const TELLTALE_KEYS: &'static [&'static str] = &["requests", "interpreter"];
    const READ_TEXT: ReadText = read::read_reservation;
    const FORMATS: &'static [Format] = &[Format::Java, Format::Curl, Format::Xml];
    type Context = ReservationContext;
    type Outcome = ReservationOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let (mut value, mut outcome) = (None, ReservationOutcome::default());
        Desk::open(cx, &mut |desk, cx| value = desk.check(node, &mut outcome, cx));
        // The planner may admit what an error elsewhere keeps from ever reaching it.
        if outcome.allocation.is_some() && cx.errors() > 0 {
            (outcome.admission, outcome.allocation) = (None, None);
        }
        Checked { value, outcome: Some(outcome) }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Draft::read(node, cx, &mut Findings::default())?.finish()
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        let mut values = Vec::new();
        Desk::open(cx, &mut |desk, cx| {
            for node in list.children() {
                values.push(desk.check(node, &mut ReservationOutcome::default(), cx));
            }
        });
        values
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        let mut fixes = Vec::new();
        Desk::open(cx, &mut |desk, cx| desk.suggest(node, &mut fixes, cx));
        fixes
    }

    fn print(&self, format: Format) -> Option<String> {
        match format {
            Format::Java => Some(print::reservation_as_java(self)),
            Format::Curl => Some(print::reservation_as_curl(self)),
            Format::Xml => Some(print::reservation_as_xml(self)),
            _ => None,
        }
    }
}
