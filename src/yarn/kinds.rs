//! Joins each record to its reader, its rules and its exports.

use super::model::{ReservationDefinition, ReservationRequest, Resource, ResourceSizing};
use super::queues::{self, CapacityScheduler, QueueConfigurations, QueueLayout, SchedulerContext};
use super::reservation::{ReservationContext, ReservationOutcome, ReservationSystem, Submission};
use super::setup::Setup;
use super::sizing::{self, Allocator, SizingContext, SizingOutcome};
use super::{print, read, rules};
use crate::check::{Checked, Checker, Format, Kind, NoContext, Part, Record, Sorter};
use crate::report::Fix;
use crate::tape::{Node, ReadText};

/// The records that hold others. They are tried first when a text's kind is told by its keys.
pub const REQUESTS: Part =
    Part { kinds: &[Kind::of::<ReservationDefinition>(), Kind::ordered::<ResourceSizing>()], ..Part::EMPTY };

pub const QUEUES: Part = Part {
    kinds: &[Kind::of::<CapacityScheduler>(), Kind::ordered::<QueueConfigurations>()],
    context_texts: &[read::SETTINGS, read::PREVIOUS],
    ..Part::finding(|text| {
        read::hadoop_keys::find(text).into_iter().map(|span| (CapacityScheduler::KIND, span)).collect()
    })
};

pub const PARTS_OF_REQUESTS: Part =
    Part { kinds: &[Kind::ordered::<ReservationRequest>(), Kind::ordered::<Resource>()], ..Part::EMPTY };

impl Record for Resource {
    const KIND: &'static str = "resource";
    const TELLTALE_KEYS: &'static [&'static str] = &["vCores", "vcores"];
    type Context = NoContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        Self::checked(node, cx).into()
    }
}

impl Record for ReservationRequest {
    const KIND: &'static str = "reservation-request";
    const TELLTALE_KEYS: &'static [&'static str] = &["capability", "numContainers"];
    type Context = NoContext;
    type Outcome = ();

    #[inline(always)]
    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        rules::reservation_request::check(node, cx).into()
    }
}

impl Record for ResourceSizing {
    const KIND: &'static str = "resource-sizing";
    const CONTEXT_KEYS: &'static [&'static str] = &["settings", "queue", "cluster", "sentAs"];
    const TELLTALE_KEYS: &'static [&'static str] = &["numAllocations"];
    const FORMATS: &'static [Format] = &[Format::Java];
    type Context = SizingContext;
    type Outcome = SizingOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let opened = Setup::open(&read::SETTINGS, cx);
        let setup = opened.read(cx);
        let allocator = Allocator::read(&setup, cx);
        let value = sizing::check(node, allocator.as_ref(), cx);
        let judged = allocator.as_ref().zip(value.as_ref());
        if judged.is_some_and(|(allocator, sizing)| allocator.is_sure_to_fit(sizing)) {
            cx.judged_on_cluster();
        }
        Checked { outcome: judged.map(|(allocator, sizing)| allocator.outcome(sizing)), value }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        sizing::check(node, None, cx)
    }

    fn check_into(list: Node, cx: &mut Checker, sorter: &mut Sorter<Self>) {
        let opened = Setup::open(&read::SETTINGS, cx);
        let setup = opened.read(cx);
        let allocator = Allocator::read(&setup, cx);
        for node in list.children() {
            sorter.add(sizing::check(node, allocator.as_ref(), cx));
        }
    }

    fn print(&self, format: Format) -> Option<String> {
        (format == Format::Java).then(|| print::sizing_as_java(self))
    }
}

impl Record for ReservationDefinition {
    const KIND: &'static str = read::KIND;
    const CONTEXT_KEYS: &'static [&'static str] = &["now", "utcOffset", "cluster", "settings", "existing", "user"];
    const TELLTALE_KEYS: &'static [&'static str] = &["requests", "interpreter"];
    const READ_TEXT: ReadText = read::read_reservation;
    const FORMATS: &'static [Format] = &[Format::Java, Format::Curl, Format::Xml];
    type Context = ReservationContext;
    type Outcome = ReservationOutcome;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let (value, outcome) = with_reservation_system(cx, |system, cx| system.check(node, cx));
        Checked { value, outcome: Some(outcome) }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Submission::read(node, cx)?.into_definition()
    }

    fn check_list(list: Node, cx: &mut Checker) -> Vec<Option<Self>> {
        with_reservation_system(cx, |system, cx| list.children().map(|node| system.check_item(node, cx)).collect())
    }

    fn suggest(node: Node, cx: &mut Checker) -> Vec<Fix> {
        with_reservation_system(cx, |system, cx| system.suggest(node, cx))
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

impl Record for CapacityScheduler {
    const KIND: &'static str = "capacity-scheduler";
    const CONTEXT_KEYS: &'static [&'static str] = &["cluster", "partitions", "settings", "previous"];
    const READ_TEXT: ReadText = read::hadoop_keys::read_scheduler;
    const FORMATS: &'static [Format] = &[Format::Xml, Format::Properties];
    type Context = SchedulerContext;
    type Outcome = QueueLayout;

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        let value = Self::read(node, cx);
        let outcome = value.as_ref().and_then(|_| queues::check_scheduler(node, &read::SETTINGS, &read::PREVIOUS, cx));
        Checked { value, outcome }
    }

    fn read(node: Node, cx: &mut Checker) -> Option<Self> {
        Self::from_node(node, cx)
    }

    fn print(&self, format: Format) -> Option<String> {
        match format {
            Format::Xml => Some(print::hadoop_keys::as_xml(&self.0)),
            Format::Properties => Some(print::hadoop_keys::as_lines(&self.0)),
            _ => None,
        }
    }
}

impl Record for QueueConfigurations {
    const KIND: &'static str = "queue-configurations";
    const TELLTALE_KEYS: &'static [&'static str] = &queues::CONFIGURATIONS.names;
    type Context = NoContext;
    type Outcome = ();

    fn check(node: Node, cx: &mut Checker) -> Checked<Self> {
        queues::read_configurations(node, cx).into()
    }
}

/// Reads the context once, for all the reservations that `work` brings.
fn with_reservation_system<T>(cx: &mut Checker, work: impl FnOnce(&mut ReservationSystem, &mut Checker) -> T) -> T {
    let opened = Setup::open(&read::SETTINGS, cx);
    let setup = opened.read(cx);
    work(&mut ReservationSystem::read(&setup, &read::EXISTING, cx), cx)
}
