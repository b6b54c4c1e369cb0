//! A reservation as Java, as the REST API's XML and as curl commands, and a sizing as Java.

use crate::support::Scan;
use crate::syntax::java_string;
use crate::syntax::xml::escape;
use crate::yarn::wording::{count, fill};
use crate::yarn::{ReservationDefinition, ReservationRequest, Resource, ResourceSizing};

fn java_resource(resource: &Resource) -> String {
    let mut others = String::new();
    for (name, amount) in resource.others() {
        let opening = if others.is_empty() { "Map.ofEntries(" } else { "" };
        others += &count(", {text}Map.entry({text}, {number}L)", &[opening, &java_string(name)], &[amount]);
    }
    let texts = [others.as_str(), if others.is_empty() { "" } else { ")" }];
    count("Resource.newInstance({number}L, {number}{text}{text})", &texts, &[resource.memory, resource.v_cores.into()])
}

pub(crate) fn sizing_as_java(sizing: &ResourceSizing) -> String {
    const JAVA: &str = "import java.util.*;
import org.apache.hadoop.yarn.api.records.*;

ResourceSizing sizing = ResourceSizing.newInstance({number}, {text});
";
    count(JAVA, &[&java_resource(&sizing.resources)], &[sizing.num_allocations.into()])
}

pub(crate) fn reservation_as_java(reservation: &ReservationDefinition) -> String {
    const STAGE: &str = "{text}\n    ReservationRequest.newInstance({text}, {number}, {number}, {number}L)";
    const JAVA: &str = "import java.util.*;
import org.apache.hadoop.yarn.api.protocolrecords.ReservationSubmissionRequest;
import org.apache.hadoop.yarn.api.records.*;

// Each stage: the container, how many, how many together, and for how many milliseconds.
List<ReservationRequest> stages = Arrays.asList({text});
ReservationDefinition definition = ReservationDefinition.newInstance(
    {number}L, {number}L,
    ReservationRequests.newInstance(stages, ReservationRequestInterpreter.{text}),
    {text}, {text}, Priority.UNDEFINED);

// yarnClient is a YarnClient that has been started.
ReservationId id = yarnClient.createReservation().getReservationId();
yarnClient.submitReservation(ReservationSubmissionRequest.newInstance(definition, {text}, id));
";
    let ReservationDefinition { queue, name, arrival, deadline, interpreter, recurrence, requests } = reservation;
    let mut stages = String::new();
    for ReservationRequest { capability, num_containers, concurrency, duration } in requests {
        let numbers = [(*num_containers).into(), (*concurrency).into(), *duration];
        stages += &count(STAGE, &[if stages.is_empty() { "" } else { "," }, &java_resource(capability)], &numbers);
    }
    let name = java_string(name.as_deref().unwrap_or_default());
    count(
        JAVA,
        &[&stages, interpreter.name(), &name, &java_string(recurrence), &java_string(queue)],
        &[*arrival, *deadline],
    )
}

/// Stands where the id goes in a body. No text that has been escaped holds it.
const ID: &str = "\0";

fn body(reservation: &ReservationDefinition) -> String {
    const STAGE: &str = "
      <reservation-request>
        <capability><memory>{number}</memory><vCores>{number}</vCores></capability>{text}
        <num-containers>{number}</num-containers>
        <min-concurrency>{number}</min-concurrency>
        <duration>{number}</duration>
      </reservation-request>";
    const BODY: &str = "<reservation-submission-context>
  <queue>{text}</queue>
  <reservation-id>{text}</reservation-id>
  <reservation-definition>{text}
    <arrival>{number}</arrival>
    <deadline>{number}</deadline>
    <recurrence-expression>{text}</recurrence-expression>
    <reservation-requests>
      <reservation-request-interpreter>{number}</reservation-request-interpreter>{text}
    </reservation-requests>
  </reservation-definition>
</reservation-submission-context>";
    let ReservationDefinition { queue, name, arrival, deadline, interpreter, recurrence, requests } = reservation;
    let mut stages = String::new();
    for &ReservationRequest { ref capability, num_containers, concurrency, duration } in requests {
        let lost =
            if capability.others().next().is_some() { "<!-- REST takes no other resource type. -->" } else { "" };
        let numbers =
            [capability.memory, capability.v_cores.into(), num_containers.into(), concurrency.into(), duration];
        stages += &count(STAGE, &[lost], &numbers);
    }
    let named = if name.is_some() { "\n    <reservation-name>{text}</reservation-name>" } else { "" };
    let name = fill(named, &[&escape(name.as_deref().unwrap_or_default())]);
    count(BODY, &[&escape(queue), ID, &name, &escape(recurrence), &stages], &[*arrival, *deadline, *interpreter as i64])
}

/// The server takes a made-up id, but refuses one that it knows for another definition, so this one varies with it.
pub(crate) fn reservation_as_xml(reservation: &ReservationDefinition) -> String {
    let body = body(reservation);
    let (before, after) = body.cut(ID).unwrap_or_default();
    let serial = crate::check::stable_hash([before, after]) as u32;
    count("{text}reservation_{number}_{number}{text}\n", &[before, after], &[reservation.arrival.max(0), serial.into()])
}

pub(crate) fn reservation_as_curl(reservation: &ReservationDefinition) -> String {
    const SEND: &str = r#"API="${RM:-http://localhost:8088}/ws/v1/cluster/reservation"
AS="user.name=${HADOOP_USER_NAME:-$(id -un)}"
ID=$(curl -fsS -X POST -H 'Accept: application/xml' "$API/new-reservation?$AS" | grep -o 'reservation_[0-9_]*') &&
curl -sS --fail-with-body -H 'Content-Type: application/xml' "$API/submit?$AS" --data-binary '"#;
    // Between single quotes a shell reads nothing but the next single quote.
    let body = body(reservation).replaced(&[("'", "&apos;"), (ID, r#"'"$ID"'"#)]);
    [SEND, &body, "' &&\necho \"$ID\"\n"].concat()
}
