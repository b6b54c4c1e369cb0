//! A reservation as Java, as the REST API's XML and as curl commands, and a sizing as Java.

use super::schema::{DEFINITION, ID, INTERPRETER, REQUEST, REQUESTS, SUBMISSION};
use crate::support::Scan;
use crate::syntax::xml::escape;
use crate::yarn::{ReservationDefinition, Resource, ResourceSizing};

/// A Java string literal. Java turns `\u` escapes into characters before it reads a literal, so those that would end it
/// are written in octal.
fn java_string(text: &str) -> String {
    let mut out = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => out.extend(['\\', byte.into()]),
            Ok(b'\n') => out.push_str("\\n"),
            Ok(byte @ b' '..=b'~') => out.push(byte.into()),
            Ok(byte) => {
                out.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)].map(char::from))
            }
            Err(_) => out += &format!("\\u{:04x}", u32::from(unit)),
        }
    }
    out + "\""
}

fn java_resource(resource: &Resource) -> String {
    let mut others = String::new();
    for (name, amount) in resource.others() {
        let opening = if others.is_empty() { ", Map.ofEntries(" } else { ", " };
        others += &format!("{opening}Map.entry({}, {amount}L)", java_string(name));
    }
    let closing = if others.is_empty() { "" } else { ")" };
    format!("Resource.newInstance({}L, {}{others}{closing})", resource.memory, resource.v_cores)
}

pub(crate) fn sizing_as_java(sizing: &ResourceSizing) -> String {
    let (count, resources) = (sizing.num_allocations, java_resource(&sizing.resources));
    format!(
        "import java.util.*;
import org.apache.hadoop.yarn.api.records.*;

ResourceSizing sizing = ResourceSizing.newInstance({count}, {resources});
"
    )
}

pub(crate) fn reservation_as_java(reservation: &ReservationDefinition) -> String {
    let mut stages = String::new();
    for stage in &reservation.requests {
        let (separator, capability) = (if stages.is_empty() { "" } else { "," }, java_resource(&stage.capability));
        let (count, gang, duration) = (stage.num_containers, stage.concurrency, stage.duration);
        stages +=
            &format!("{separator}\n    ReservationRequest.newInstance({capability}, {count}, {gang}, {duration}L)");
    }
    let ReservationDefinition { arrival, deadline, interpreter, .. } = reservation;
    let (queue, recurrence) = (java_string(&reservation.queue), java_string(&reservation.recurrence));
    let (name, interpreter) = (java_string(reservation.name.as_deref().unwrap_or_default()), interpreter.name());
    format!(
        "import java.util.*;
import org.apache.hadoop.yarn.api.protocolrecords.ReservationSubmissionRequest;
import org.apache.hadoop.yarn.api.records.*;

// Each stage: the container, how many, how many together, and for how many milliseconds.
List<ReservationRequest> stages = Arrays.asList({stages});
ReservationDefinition definition = ReservationDefinition.newInstance(
    {arrival}L, {deadline}L,
    ReservationRequests.newInstance(stages, ReservationRequestInterpreter.{interpreter}),
    {name}, {recurrence}, Priority.UNDEFINED);

// yarnClient is a YarnClient that has been started.
ReservationId id = yarnClient.createReservation().getReservationId();
yarnClient.submitReservation(ReservationSubmissionRequest.newInstance(definition, {queue}, id));
"
    )
}

/// The body, as what comes before its id and what comes after.
fn body(reservation: &ReservationDefinition) -> [String; 2] {
    let mut stages = String::new();
    for stage in &reservation.requests {
        let Resource { memory, v_cores, .. } = stage.capability;
        let (count, gang, duration) = (stage.num_containers, stage.concurrency, stage.duration);
        let lost =
            if stage.capability.others().next().is_some() { "<!-- REST takes no other resource type. -->" } else { "" };
        stages += &format!(
            "
      <{REQUEST}>
        <capability><memory>{memory}</memory><vCores>{v_cores}</vCores></capability>{lost}
        <num-containers>{count}</num-containers>
        <min-concurrency>{gang}</min-concurrency>
        <duration>{duration}</duration>
      </{REQUEST}>"
        );
    }
    let ReservationDefinition { arrival, deadline, .. } = reservation;
    let (queue, recurrence, interpreter) =
        (escape(&reservation.queue), escape(&reservation.recurrence), reservation.interpreter as usize);
    let name =
        reservation.name.as_ref().map(|name| format!("\n    <reservation-name>{}</reservation-name>", escape(name)));
    let name = name.unwrap_or_default();
    let after = format!(
        "</{ID}>
  <{DEFINITION}>{name}
    <arrival>{arrival}</arrival>
    <deadline>{deadline}</deadline>
    <recurrence-expression>{recurrence}</recurrence-expression>
    <{REQUESTS}>
      <{INTERPRETER}>{interpreter}</{INTERPRETER}>{stages}
    </{REQUESTS}>
  </{DEFINITION}>
</{SUBMISSION}>"
    );
    [format!("<{SUBMISSION}>\n  <queue>{queue}</queue>\n  <{ID}>"), after]
}

/// The server takes a made-up id, but refuses one that it knows for another definition, so this one varies with it.
pub(crate) fn reservation_as_xml(reservation: &ReservationDefinition) -> String {
    let [before, after] = body(reservation);
    let serial = crate::check::stable_hash([before.as_str(), after.as_str()]) as u32;
    format!("{before}reservation_{}_{serial}{after}\n", reservation.arrival.max(0))
}

pub(crate) fn reservation_as_curl(reservation: &ReservationDefinition) -> String {
    // Between single quotes a shell reads nothing but the next single quote.
    let [before, after] = body(reservation).map(|part| part.replaced(&[("'", "&apos;")]));
    format!(
        r#"API="${{RM:-http://localhost:8088}}/ws/v1/cluster/reservation"
AS="user.name=${{HADOOP_USER_NAME:-$(id -un)}}"
ID=$(curl -fsS -X POST -H 'Accept: application/xml' "$API/new-reservation?$AS" | grep -o 'reservation_[0-9_]*') &&
curl -sS --fail-with-body -H 'Content-Type: application/xml' "$API/submit?$AS" --data-binary '{before}'"$ID"'{after}' &&
echo "$ID"
"#
    )
}
