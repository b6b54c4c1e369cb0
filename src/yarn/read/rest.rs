//! Tells the REST API's bodies and lists from our own JSON, and reads them.

use super::dialect::Rest;
use super::record::Copier;
use super::schema::{DEFINITION, ID, SUBMISSION};
use crate::check::{Located, Record};
use crate::report::{Example, Rule};
use crate::support::Scan;
use crate::tape::Role;
use crate::tape::{Builder, Node, Reading, Site, Span, Splice, Tag, Tape, Text};
use crate::yarn::ReservationDefinition;
use crate::yarn::queues::OLDER_HADOOP;
use crate::yarn::rest_text::{is_xml, items, parse};
use crate::yarn::settings::java::parse_long;
use crate::yarn::wording::{Complaint, complaint};

const LIST: &str = "reservationListInfo";
const ENTRIES: &str = "reservations";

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

/// The map that holds a list's entries.
fn list_in(root: Node) -> Option<Node> {
    root.get(LIST).or(Some(root).filter(|root| root.get(ENTRIES).is_some()))
}

/// Hadoop 3.5 unwraps the first key, whatever its name.
fn body_in(root: Node) -> Option<Node> {
    let is_body = |node: &Node| node.get(DEFINITION).is_some() || node.key() == SUBMISSION;
    root.children().next().filter(|first| root.is(Tag::Map) && is_body(first)).or(Some(root).filter(is_body))
}

/// Reads a reservation: our own JSON, a REST body, or an entry of a REST list.
pub(crate) fn read_reservation(reading: &mut Reading) -> Option<Tape> {
    read(reading, false)
}

/// Reads `existing`, as a list whose items `Listed` takes apart.
pub(crate) fn read_existing(reading: &mut Reading) -> Option<Tape> {
    read(reading, true)
}
fn read(reading: &mut Reading, as_existing: bool) -> Option<Tape> {
    let kept = reading.whole.kept::<Tape>();
    let tape = if kept.is_none() { parse(reading) } else { None };
    let (root, as_list, nth) = (kept.or(tape.as_ref())?.root(), as_existing || reading.wants_list(), reading.nth);
    let (body, list) = (body_in(root), list_in(root));
    // With no entries, the server writes `{}`.
    let is_empty_list = as_existing && root.is(Tag::Map) && root.is_empty();
    if body.is_none() && list.is_none() && !is_empty_list && !is_xml(reading.text()) {
        return tape;
    }
    let (mut copier, mut count) = (Copier { reading, out: Builder::for_text() }, 0);
    if as_list {
        copier.out.site(Site::derived(root.site().value)).begin_list();
    }
    if let Some(list) = list {
        for entry in items(list.get(ENTRIES)) {
            if as_existing {
                copier.out.site(Site { role: Some(Role::Listed), ..entry.site() }).begin_list();
                copier.out.copy(entry);
                copier.record(entry, true);
                copier.out.end();
            } else if as_list || count == nth {
                copier.record(entry, true);
            }
            count += 1;
        }
    } else if let Some(body) = body.filter(|body| body.get(DEFINITION).is_some()) {
        if !as_existing {
            check_envelope(body, copier.reading);
        }
        copier.record(body, false);
        count = nth + 1;
    }
    if count <= nth && !(as_list && (list.is_some() || is_empty_list)) {
        let help = "Give a body for /reservation/submit, or a reply from /reservation/list.";
        return copier.reading.unreadable(root.site().value, "This text has no reservation-definition.", help);
    }
    Some(copier.out.finish().with_dialect(Rest))
}

/// An item of `existing`. One from a REST list is a pair: the entry as it is written, and its record.
pub(crate) struct Listed<'a> {
    pub definition: Node<'a>,
    pub user: Option<&'a str>,
    entry: Node<'a>,
}

impl<'a> Listed<'a> {
    pub fn of(item: Node<'a>) -> Self {
        let mut pair = item.children();
        match (pair.next(), pair.next()) {
            (Some(entry), Some(definition)) if item.site().role == Some(Role::Listed) => {
                Self { definition, user: entry.get("user").and_then(Node::as_str), entry }
            }
            _ => Self { definition: item, user: None, entry: item },
        }
    }

    /// Visits the start, end, memory and vcores of each span that it was given.
    pub fn each_span(&self, visit: &mut dyn FnMut([i64; 4])) {
        const PATHS: &[&[&str]] = &[&["startTime"], &["endTime"], &["resource", "memory"], &["resource", "vCores"]];
        'spans: for span in items(self.entry.get("resource-allocations")) {
            let mut numbers = [0; 4];
            for (number, path) in numbers.iter_mut().zip(PATHS) {
                let Some(node) = span.dig(path) else { continue 'spans };
                *number = node
                    .as_number()
                    .or(node.as_str().map(str::trim).and_then(crate::support::parse_decimal))
                    .unwrap_or(0.0) as i64;
            }
            visit(numbers);
        }
    }
}
fn check_envelope(body: Node, reading: &mut Reading) {
    let (text, site) = (reading.text(), body.site());
    let opening = if site.key.is_empty() { Span { end: site.value.start + 1, ..site.value } } else { site.key };
    if body.parent().is_none() {
        const MESSAGE: &str = "Hadoop 3.3 and 3.4 take this body, but 3.5 wants it inside {text}.";
        let wrapped = Splice { span: site.value, text: ["{\"", SUBMISSION, "\": ", site.value.of(text), "}"].concat() };
        let problem = complaint!(ENVELOPE, None, MESSAGE, "Send XML to suit every version.").about(&[SUBMISSION]);
        reading.report(opening, Vec::new(), problem.fix(reading.fix("Wrap it for Hadoop 3.5", false, wrapped)));
    } else if !is_xml(text) && body.parent().and_then(|root| root.get(DEFINITION)).is_none() {
        const MESSAGE: &str = "Hadoop 3.5 takes this body, but 3.3 and 3.4 refuse it inside {text}.";
        let complaint = complaint!(
            OLDER_HADOOP,
            None,
            MESSAGE,
            "On 3.5 there is nothing to change. Send XML to suit every version."
        );
        reading.report(opening, Vec::new(), complaint.about(&[SUBMISSION]));
    }
    let mut refuse = |span, complaint: &Complaint, text| reading.report(span, Vec::new(), complaint.about(&[text]));
    if is_xml(text) && body.key() != SUBMISSION {
        refuse(opening, complaint!(ENVELOPE, Rejects, "The root element must be {text}.", "Rename it."), SUBMISSION);
    }
    let id = body.get(ID);
    let numbers = id.and_then(|id| id.as_str()?.strip_prefix("reservation_")?.cut("_"));
    if numbers.and_then(|(cluster, serial)| parse_long(cluster).and(parse_long(serial))).is_none() {
        const MESSAGE: &str = "The server needs a {text} like reservation_1700000000000_0001.";
        const HELP: &str = "Get one from POST /ws/v1/cluster/reservation/new-reservation.";
        refuse(id.map_or(opening, |id| id.site().value), complaint!(ENVELOPE, Rejects, MESSAGE, HELP), ID);
    }
}

pub(super) fn find(whole: &Text) -> Vec<Located> {
    let (text, mut found, mut reading) = (whole.body(), Vec::new(), Reading::quiet(whole));
    if !text.has(DEFINITION) || !(is_xml(text) || text.trim_start().starts_with('{')) {
        return found;
    }
    let tape = parse(&mut reading);
    let mut add = |span| found.push((ReservationDefinition::KIND, span));
    match tape.as_ref().map(|tape| (list_in(tape.root()), body_in(tape.root()))) {
        Some((Some(list), _)) => items(list.get(ENTRIES)).iter().for_each(|entry| add(entry.site().entry)),
        Some((None, None)) => {}
        // A body with a slip in its syntax is still a reservation, and checking it tells where the slip is.
        _ => add(Span::new(text.len() - text.trim_start().len(), text.trim_end().len())),
    }
    if let Some(tape) = tape.filter(|_| found.len() > 1) {
        reading.keep(Box::new(tape));
    }
    found
}
