//! A reservation as the REST API's XML, and as the curl commands that submit it.

use crate::check::stable_hash;
use crate::syntax::xml;
use crate::yarn::model::{ReservationDefinition, ReservationRequest};

/// The server takes a made-up id, but refuses one that it knows for another definition, so this one varies with it.
pub fn reservation_as_xml(reservation: &ReservationDefinition) -> String {
    let serial = stable_hash(body(reservation, "")).cast_unsigned();
    body(reservation, &format!("reservation_{}_{serial}", reservation.arrival.max(0))) + "\n"
}

pub fn reservation_as_curl(reservation: &ReservationDefinition) -> String {
    // Between single quotes a shell reads nothing but the next single quote, and the user's own are escaped.
    let body = body(reservation, r#"'"$ID"'"#);
    format!(
        r#"API="${{RM:-http://localhost:8088}}/ws/v1/cluster/reservation"
AS="user.name=${{HADOOP_USER_NAME:-$(id -un)}}"
ID=$(curl -fsS -X POST -H 'Accept: application/xml' "$API/new-reservation?$AS" | grep -o 'reservation_[0-9_]*') &&
curl -sS --fail-with-body -H 'Content-Type: application/xml' "$API/submit?$AS" --data-binary '{body}' &&
echo "$ID"
"#
    )
}

fn body(reservation: &ReservationDefinition, id: &str) -> String {
    let ReservationDefinition { queue, name, arrival, deadline, interpreter, recurrence, requests } = reservation;
    let (queue, recurrence, interpreter) = (escape(queue), escape(recurrence), *interpreter as usize);
    let name = name.as_deref().map(|name| format!("\n    <reservation-name>{}</reservation-name>", escape(name)));
    let (name, stages) = (name.unwrap_or_default(), requests.iter().map(stage).collect::<String>());
    format!(
        "<reservation-submission-context>
  <queue>{queue}</queue>
  <reservation-id>{id}</reservation-id>
  <reservation-definition>{name}
    <arrival>{arrival}</arrival>
    <deadline>{deadline}</deadline>
    <recurrence-expression>{recurrence}</recurrence-expression>
    <reservation-requests>
      <reservation-request-interpreter>{interpreter}</reservation-request-interpreter>{stages}
    </reservation-requests>
  </reservation-definition>
</reservation-submission-context>"
    )
}

fn stage(ReservationRequest { capability, num_containers, concurrency, duration }: &ReservationRequest) -> String {
    let (memory, v_cores) = (capability.memory, capability.v_cores);
    let lost = if capability.others().next().is_some() { "<!-- REST takes no other resource type. -->" } else { "" };
    format!(
        "
      <reservation-request>
        <capability><memory>{memory}</memory><vCores>{v_cores}</vCores></capability>{lost}
        <num-containers>{num_containers}</num-containers>
        <min-concurrency>{concurrency}</min-concurrency>
        <duration>{duration}</duration>
      </reservation-request>"
    )
}

/// Text that is the same to XML, and means nothing to a terminal or between a shell's single quotes.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in xml::escape(text).chars() {
        match character {
            '\'' => escaped += "&apos;",
            _ if character.is_control() => escaped += &format!("&#{};", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}
