//! Tells the REST API's bodies and lists from our own JSON, and reads them.

use super::dialect::Rest;
use super::record::Copier;
use crate::check::Located;
use crate::report::{Effect, Example, Rule};
use crate::tape::{Builder, Node, Reading, Role, Site, Span, Splice, Tag, Tape, Text};
use crate::yarn::model::rest::{DEFINITION, ID, SUBMISSION};
use crate::yarn::queues::OLDER_HADOOP;
use crate::yarn::reservation::rest_body;
use crate::yarn::rest_text::{is_xml, items, parse};
use crate::yarn::settings::java::parse_long;

pub const KIND: &str = "reservation";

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
    good: rest_body!(r#""memory": 1024, "vCores": 1"#),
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

/// Reads `existing`, as a list. Each entry of a REST list becomes a pair: as it is written, and as a record.
pub(crate) fn read_existing(reading: &mut Reading) -> Option<Tape> {
    read(reading, true)
}

fn read(reading: &mut Reading, as_existing: bool) -> Option<Tape> {
    let kept = reading.whole.already_parsed::<Tape>();
    let tape = if kept.as_deref().is_none() { parse(reading) } else { None };
    let (root, as_list, nth) =
        (kept.as_deref().or(tape.as_ref())?.root(), as_existing || reading.wants_list(), reading.nth);
    let (body, list) = (body_in(root), list_in(root));
    // With no entries, the server writes `{}`.
    let is_empty_list = as_existing && root.is(Tag::Map) && root.is_empty();
    if body.is_none() && list.is_none() && !is_empty_list && !is_xml(reading.text()) {
        return tape;
    }
    let entries = items(list.and_then(|list| list.get(ENTRIES)));
    let body = body.filter(|body| list.is_none() && body.get(DEFINITION).is_some());
    if body.is_none() && nth >= entries.len() && !(as_list && (list.is_some() || is_empty_list)) {
        let help = "Give a body for /reservation/submit, or a reply from /reservation/list.";
        return reading.unreadable(root.site().value, "This text has no reservation-definition.", help);
    }
    let mut copier = Copier { reading, out: Builder::for_text() };
    if as_list {
        copier.out.site(Site::derived(root.site().value)).begin_list();
    }
    if let Some(body) = body {
        if !as_existing {
            check_envelope(body, copier.reading);
        }
        copier.record(body, false);
    }
    for (index, entry) in entries.into_iter().enumerate() {
        if as_existing {
            copier.out.site(Site { role: Some(Role::Listed), ..entry.site() }).begin_list();
            copier.out.copy(entry);
            copier.record(entry, true);
            copier.out.end();
        } else if as_list || index == nth {
            copier.record(entry, true);
        }
    }
    Some(copier.out.finish().with_dialect(Rest))
}

fn check_envelope(body: Node, reading: &mut Reading) {
    let (text, site) = (reading.text(), body.site());
    let opening = if site.key.is_empty() { Span { end: site.value.start + 1, ..site.value } } else { site.key };
    if body.parent().is_none() {
        let message = format!("Hadoop 3.3 and 3.4 take this body, but 3.5 wants it inside {SUBMISSION}.");
        let wrapped = Splice::new(site.value, format!(r#"{{"{SUBMISSION}": {}}}"#, site.value.of(text)));
        let fix = reading.fix("Wrap it for Hadoop 3.5", false, wrapped);
        let problem = ENVELOPE.problem(Effect::None, message, "Send XML to suit every version.").fix(fix);
        reading.report(opening, Vec::new(), problem);
    } else if !is_xml(text) && body.parent().and_then(|root| root.get(DEFINITION)).is_none() {
        let message = format!("Hadoop 3.5 takes this body, but 3.3 and 3.4 refuse it inside {SUBMISSION}.");
        let help = "On 3.5 there is nothing to change. Send XML to suit every version.";
        reading.report(opening, Vec::new(), OLDER_HADOOP.problem(Effect::None, message, help));
    }
    if is_xml(text) && body.key() != SUBMISSION {
        let message = format!("The root element must be {SUBMISSION}.");
        reading.report(opening, Vec::new(), ENVELOPE.problem(Effect::Rejects, message, "Rename it."));
    }
    let id = body.get(ID);
    if !id.and_then(Node::as_str).is_some_and(is_reservation_id) {
        let message = format!("The server needs a {ID} like reservation_1700000000000_0001.");
        let help = "Get one from POST /ws/v1/cluster/reservation/new-reservation.";
        let span = id.map_or(opening, |id| id.site().value);
        reading.report(span, Vec::new(), ENVELOPE.problem(Effect::Rejects, message, help));
    }
}

fn is_reservation_id(text: &str) -> bool {
    let numbers = text.strip_prefix("reservation_").and_then(|numbers| numbers.split_once('_'));
    numbers.is_some_and(|(cluster, serial)| parse_long(cluster).and(parse_long(serial)).is_some())
}

pub(super) fn find(whole: &Text) -> Vec<Located> {
    let text = whole.body();
    if !text.contains(DEFINITION) || !(is_xml(text) || text.trim_start().starts_with('{')) {
        return Vec::new();
    }
    let mut reading = Reading::quiet(whole);
    let tape = parse(&mut reading);
    let found = match tape.as_ref().map(|tape| (list_in(tape.root()), body_in(tape.root()))) {
        Some((Some(list), _)) => items(list.get(ENTRIES)).iter().map(|entry| entry.site().entry).collect(),
        Some((None, None)) => Vec::new(),
        // A body with a slip in its syntax is still a reservation, and checking it tells where the slip is.
        _ => vec![Span::new(text.len() - text.trim_start().len(), text.trim_end().len())],
    };
    if let Some(tape) = tape.filter(|_| found.len() > 1)
        && reading.is_clean()
    {
        reading.whole.parsed(|| tape);
    }
    found.into_iter().map(|span| (KIND, span)).collect()
}
