import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.protocolrecords.ReservationListRequest;
import org.apache.hadoop.yarn.api.protocolrecords.ReservationSubmissionRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ReservationAllocationState;
import org.apache.hadoop.yarn.api.records.ReservationDefinition;
import org.apache.hadoop.yarn.api.records.ReservationId;
import org.apache.hadoop.yarn.api.records.ReservationRequest;
import org.apache.hadoop.yarn.api.records.ReservationRequestInterpreter;
import org.apache.hadoop.yarn.api.records.ReservationRequests;
import org.apache.hadoop.yarn.api.records.ResourceAllocationRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.Plan;
import org.apache.hadoop.yarn.server.resourcemanager.reservation.ReservationSystem;

/** Submits reservations to an empty plan, and lists what they were given. */
final class Reservations {
  record Stage(Map<String, Long> capability, int numContainers, Integer concurrency, Long duration) {
    ReservationRequest toHadoop() {
      var request = ReservationRequest.newInstance(Resources.toHadoop(capability), numContainers);
      if (concurrency != null) request.setConcurrency(concurrency);
      if (duration != null) request.setDuration(duration);
      return request;
    }
  }

  record Input(String queue, String name, long arrival, long deadline, ReservationRequestInterpreter interpreter,
      String recurrence, List<Stage> requests) {
    ReservationDefinition toHadoop() {
      var stages = ReservationRequests.newInstance(requests.stream().map(Stage::toHadoop).toList(), interpreter);
      return ReservationDefinition.newInstance(arrival, deadline, stages, name, recurrence, Priority.UNDEFINED);
    }
  }

  private static long lastId;

  static Object judge(Setup setup, JsonObject request) throws Exception {
    Cluster cluster = withEmptyPlans(setup);
    for (Input earlier : Harness.GSON.fromJson(request.get("existing"), Input[].class)) {
      // One that is refused holds nothing.
      verdict(cluster, earlier);
    }
    return verdict(cluster, Harness.GSON.fromJson(request.get("input"), Input.class));
  }

  /** Times the agent alone: no validator, no RPC, and the plan is emptied off the clock. */
  static double timePlanner(Setup setup, JsonObject request) throws Exception {
    Input input = Harness.GSON.fromJson(request.get("input"), Input.class);
    Plan plan = withEmptyPlans(setup).getRMContext().getReservationSystem().getPlan(input.queue());
    ReservationDefinition definition = input.toHadoop();
    return Harness.warmMedian(() -> {
      ReservationId id = ReservationId.newInstance(1, ++lastId);
      long start = System.nanoTime();
      plan.getReservationAgent().createReservation(id, "user", plan, definition);
      double elapsed = (System.nanoTime() - start) / 1e6;
      plan.deleteReservation(id);
      return elapsed;
    });
  }

  /** Makes new plans, because deleting a reservation leaves traces that can change a verdict. */
  static Cluster withEmptyPlans(Setup setup) throws Exception {
    Cluster cluster = Cluster.shared(setup);
    ReservationSystem system = cluster.getRMContext().getReservationSystem();
    if (system != null) {
      system.getAllPlans().clear();
      system.reinitialize(cluster.getConfig(), cluster.getRMContext());
      for (String plan : system.getAllPlans().keySet()) system.synchronizePlan(plan, true);
    }
    return cluster;
  }

  private static Map<String, Object> verdict(Cluster cluster, Input input) throws Exception {
    ReservationId id;
    try {
      id = submit(cluster, input);
    } catch (YarnException refusal) {
      return Harness.verdict("rejected", refusal);
    } catch (RuntimeException crash) {
      return Harness.verdict("crashed", crash);
    }
    var allocation = spans(listed(cluster, input.queue(), id.toString()));
    return Map.of("submit", "accepted", "ok", true, "outcome", Map.of("allocation", allocation));
  }

  private static ReservationId submit(Cluster cluster, Input input) throws Exception {
    ReservationId id = ReservationId.newInstance(1, ++lastId);
    cluster.getClientRMService()
        .submitReservation(ReservationSubmissionRequest.newInstance(input.toHadoop(), input.queue(), id));
    return id;
  }

  /** The reservation with this id, or with "" the queue's only one. */
  static ReservationAllocationState listed(Cluster cluster, String queue, String id) throws Exception {
    var request = ReservationListRequest.newInstance(queue, id, -1, -1, true);
    return cluster.getClientRMService().listReservations(request).getReservationAllocationState().get(0);
  }

  /** In time order, without the empty spans. A recurring reservation's times are offsets into its period. */
  static List<Map<String, Long>> spans(ReservationAllocationState state) {
    var spans = new ArrayList<Map<String, Long>>();
    var listed = new ArrayList<>(state.getResourceAllocationRequests());
    listed.sort(Comparator.comparingLong(ResourceAllocationRequest::getStartTime));
    for (ResourceAllocationRequest held : listed) {
      Map<String, Long> amounts = Resources.fromHadoop(held.getCapability());
      if (amounts.values().stream().allMatch(amount -> amount == 0)) continue;
      var span = new LinkedHashMap<String, Long>();
      span.put("start", held.getStartTime());
      span.put("end", held.getEndTime());
      span.putAll(amounts);
      spans.add(span);
    }
    return spans;
  }
}
