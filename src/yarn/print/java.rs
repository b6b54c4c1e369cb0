//! A reservation or a sizing as Java statements.

use crate::syntax::java_string;
use crate::yarn::model::{ReservationDefinition, ReservationRequest, Resource, ResourceSizing};

fn resource(resource: &Resource) -> String {
    let Resource { memory, v_cores, .. } = resource;
    let others: Vec<_> =
        resource.others().map(|(name, amount)| format!("Map.entry({}, {amount}L)", java_string(name))).collect();
    if others.is_empty() {
        format!("Resource.newInstance({memory}L, {v_cores})")
    } else {
        format!("Resource.newInstance({memory}L, {v_cores}, Map.ofEntries({}))", others.join(", "))
    }
}

pub fn sizing_as_java(sizing: &ResourceSizing) -> String {
    let (count, size) = (sizing.num_allocations, resource(&sizing.resources));
    format!(
        "import java.util.*;
import org.apache.hadoop.yarn.api.records.*;

ResourceSizing sizing = ResourceSizing.newInstance({count}, {size});
"
    )
}

fn stage(ReservationRequest { capability, num_containers, concurrency, duration }: &ReservationRequest) -> String {
    let size = resource(capability);
    format!("\n    ReservationRequest.newInstance({size}, {num_containers}, {concurrency}, {duration}L)")
}

pub fn reservation_as_java(reservation: &ReservationDefinition) -> String {
    let ReservationDefinition { queue, name, arrival, deadline, interpreter, recurrence, requests } = reservation;
    let stages = requests.iter().map(stage).collect::<Vec<_>>().join(",");
    let [queue, name, recurrence] = [queue, name.as_deref().unwrap_or_default(), recurrence].map(java_string);
    let interpreter = interpreter.name();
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
