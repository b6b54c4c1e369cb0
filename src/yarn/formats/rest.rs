//! Tells the REST API's bodies and lists from our own JSON, and reads them.

use super::dialect::Rest;
use super::record::{Copier, integer, items};
use super::schema::{DEFINITION, ID, SUBMISSION, is_xml, style};
use crate::check::{Located, Record};
use crate::report::wording::{named, quoted};
use crate::report::{Effect, Example, Rule, Within};
use crate::support::sort_by;
use crate::syntax::{Builder, Node, Reading, Site, Span, Splice, Tag, Tape, Text, json, xml};
use crate::yarn::ReservationDefinition;
use crate::yarn::settings::java::parse_long;

const LIST: &str = "reservationListInfo";

pub const ENVELOPE: Rule = Rule {
    id: "yarn/rest-envelope",
    summary: "A REST body lacks the wrapper or the id that the server needs.",
    explanation: "Every submission carries an id such as reservation_1700000000000_0001. Hadoop 3.5 wants JSON inside \
        reservation-submission-context, and 3.3 and 3.4 want it bare; XML with that root suits them all.",
    upstream: "Hadoop 3.5 RMWebServices",
    bad: Example::of(
        "reservation",
        r#"{"reservation-submission-context": {"queue": "etl", "reservation-definition": {}}}"#,
    ),
    good: super::body!(r#""memory": 1024, "vCores": 1"#),
};

/// What a text holds.
enum Content<'a> {
    Body(Node<'a>),
    List(Vec<Node<'a>>),
    Other,
}

fn parse(reading: &mut Reading) -> Option<Tape> {
    if is_xml(reading.text()) { xml::read(reading) } else { json::read(reading) }
}

fn content(root: Node) -> Content {
    let is_body = |node: &Node| node.get(DEFINITION).or(node.get(ID)).is_some() || node.key() == SUBMISSION;
    let list = root.get(LIST).unwrap_or(root);
    if list != root || root.get("reservations").is_some() {
        return Content::List(items(list.get("reservations")).collect());
    }
    // Hadoop 3.5 unwraps the first key, whatever its name.
    let wrapped = root.children().next().filter(|_| root.is(Tag::Map));
    wrapped.filter(is_body).or(Some(root).filter(is_body)).map_or(Content::Other, Content::Body)
}

/// Reads a reservation: our own JSON, a REST body, or an entry of a REST list.
pub(crate) fn read_reservation(reading: &mut Reading) -> Option<Tape> {
    let tape = parse(reading)?;
    let (wants_list, nth) = (reading.wants_list(), reading.nth);
    let mut copier = Copier { reading, out: Builder::for_text() };
    if wants_list {
        copier.out.site(Site::derived(tape.root().site().value)).begin_list();
    }
    match content(tape.root()) {
        Content::Body(body) => {
            check_envelope(body, copier.reading)?;
            copier.submission(body);
        }
        Content::List(entries) if wants_list => entries.into_iter().for_each(|entry| copier.listed(entry)),
        Content::List(entries) => match entries.get(nth) {
            Some(&entry) => copier.listed(entry),
            None => {
                return reading.unreadable(
                    tape.root().site().value,
                    "This list holds no reservation.",
                    "List a queue that has one.",
                );
            }
        },
        Content::Other => return own_json(tape, reading),
    }
    Some(copier.out.finish().with_dialect(Rest))
}

fn own_json(tape: Tape, reading: &mut Reading) -> Option<Tape> {
    if !is_xml(reading.text()) {
        return Some(tape);
    }
    let help = format!("Its root should be {SUBMISSION} or {LIST}.");
    reading.unreadable(tape.root().site().value, "This XML holds no reservation.", help)
}

/// Reads `existing`. Each entry of a REST list becomes its `user`, its `definition` and any `allocation`, in the order
/// in which they were accepted.
pub(crate) fn read_existing(reading: &mut Reading) -> Option<Tape> {
    let (tape, text) = (parse(reading)?, reading.text());
    let mut copier = Copier { reading, out: Builder::for_text() };
    copier.out.site(Site::derived(tape.root().site().value)).begin_list();
    let number = |map: Node, path: &[&str]| map.dig(path).and_then(|node| integer(node, text, true)).unwrap_or(0);
    match content(tape.root()) {
        Content::Body(body) => copier.submission(body),
        Content::List(mut entries) => {
            sort_by(&mut entries, |&a, &b| number(a, &["acceptance-time"]).cmp(&number(b, &["acceptance-time"])));
            for entry in entries {
                copier.out.site(Site { style: style::REST, ..Site::derived(entry.site().value) }).begin_map();
                copier.out.name("user").string(entry.get("user").and_then(Node::as_str).unwrap_or_default());
                copier.out.name("definition");
                copier.listed(entry);
                copier.out.name("allocation").begin_list();
                for span in items(entry.get("resource-allocations")) {
                    copier.out.begin_list();
                    for path in [&["startTime"][..], &["endTime"], &["resource", "memory"], &["resource", "vCores"]] {
                        copier.out.number(number(span, path) as f64);
                    }
                    copier.out.end();
                }
                copier.out.end();
                copier.out.end();
            }
        }
        // The server's empty list.
        Content::Other if tape.root().is(Tag::Map) && tape.root().is_empty() => {}
        Content::Other => return own_json(tape, reading),
    }
    Some(copier.out.finish().with_dialect(Rest))
}

/// An item of `existing`, as `read_existing` writes it.
pub(crate) struct Listed<'a> {
    pub definition: Node<'a>,
    pub user: Option<&'a str>,
    spans: Option<Node<'a>>,
}

impl<'a> Listed<'a> {
    pub fn of(item: Node<'a>) -> Self {
        let field = |key| item.get(key).filter(|_| item.site().style & style::REST != 0);
        let definition = field("definition").unwrap_or(item);
        Self { definition, user: field("user").and_then(Node::as_str), spans: field("allocation") }
    }

    /// The start, end, memory and vcores of each span.
    pub fn allocation(&self) -> impl Iterator<Item = [i64; 4]> {
        items(self.spans).map(|span| {
            let mut numbers = span.children();
            [(); 4].map(|()| numbers.next().and_then(Node::as_number).unwrap_or(0.0) as i64)
        })
    }
}

/// `None` if there is no definition to go on with.
fn check_envelope(body: Node, reading: &mut Reading) -> Option<()> {
    let (text, site) = (reading.text(), body.site());
    let opening = if site.key.is_empty() {
        Span::new(site.value.start as usize, site.value.start as usize + 1)
    } else {
        site.key
    };
    if body.get(DEFINITION).is_none() {
        return reading.unreadable(
            opening,
            format!("This body has no {DEFINITION}."),
            "Add one, with its window and its stages.",
        );
    }
    if body.parent().is_none() {
        let wrapped = Splice::new(site.value, format!("{{\"{SUBMISSION}\": {}}}", site.value.of(text)));
        let fix = reading.fix("Wrap it for Hadoop 3.5", false, wrapped);
        let message = format!("Hadoop 3.3 and 3.4 take this body, but 3.5 wants it inside {SUBMISSION}.");
        reading.report(
            opening,
            Vec::new(),
            ENVELOPE.problem(Effect::None, message, "Send XML to suit every version.").fix(fix),
        );
    } else if is_xml(text) && body.key() != SUBMISSION {
        let message = format!("The root element is {}, and the server wants {SUBMISSION}.", named(body.key()));
        reading.report(opening, Vec::new(), ENVELOPE.problem(Effect::Rejects, message, "Rename it."));
    }
    let (span, message) = match body.get(ID).map(|id| (id.site().value, id.as_str().unwrap_or_default())) {
        Some((_, id)) if is_id(id) => return Some(()),
        Some((span, id)) => (span, format!("The server cannot read {} as a {ID}.", quoted(id))),
        None => (opening, format!("This body has no {ID}.")),
    };
    let help =
        "Get one from POST /ws/v1/cluster/reservation/new-reservation. It looks like reservation_1700000000000_0001.";
    reading.report(span, Vec::new(), ENVELOPE.problem(Effect::Rejects, message, help));
    Some(())
}

fn is_id(id: &str) -> bool {
    let numbers = id.strip_prefix("reservation_").and_then(|numbers| numbers.split_once('_'));
    numbers.is_some_and(|(cluster, serial)| parse_long(cluster).and(parse_long(serial)).is_some())
}

pub(super) fn find(text: &str) -> Vec<Located> {
    if !text.contains(DEFINITION) {
        return Vec::new();
    }
    let text = Text::new(text, "input".into(), Within::default());
    let Some(tape) = parse(&mut Reading::quiet(&text)) else {
        // A body with a slip in its syntax is still a reservation, and checking it tells where the slip is.
        let is_document = text.body().trim_start().starts_with(['{', '<']);
        return Vec::from_iter(is_document.then(|| (ReservationDefinition::KIND, Span::new(0, text.body().len()))));
    };
    let nodes = match content(tape.root()) {
        Content::Body(_) => vec![tape.root()],
        Content::List(entries) => entries,
        Content::Other => Vec::new(),
    };
    let whole = |site: Site| if site.entry.is_empty() { site.value } else { site.entry };
    nodes.into_iter().map(|node| (ReservationDefinition::KIND, text.in_whole(whole(node.site())))).collect()
}
