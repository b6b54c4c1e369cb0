import com.google.gson.JsonObject;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.util.Records;

/** Asks for containers as an unmanaged ApplicationMaster, and reads the first that arrives. */
final class Sizings {
  record Input(Integer numAllocations, Map<String, Long> resources) {}

  private static final Priority PRIORITY = Priority.newInstance(1);

  static Object judge(Setup setup, JsonObject request) throws Exception {
    Cluster cluster = Cluster.shared(setup);
    Input input = Harness.GSON.fromJson(request.get("input"), Input.class);
    var sizing = ResourceSizing.newInstance(Resources.toHadoop(input.resources()));
    if (input.numAllocations() != null) sizing.setNumAllocations(input.numAllocations());
    var reply = new LinkedHashMap<String, Object>(Map.of("submit", "accepted", "ok", true));
    var outcome = new LinkedHashMap<String, Object>();
    try {
      outcome.put("granted", granted(cluster, sizing));
    } catch (YarnException refusal) {
      reply = new LinkedHashMap<>(Harness.verdict("rejected", refusal));
    }
    var ordinary = ResourceRequest.newInstance(PRIORITY, ResourceRequest.ANY, Resources.toHadoop(input.resources()), 1);
    try {
      var granted = firstContainer(cluster, AllocateRequest.newBuilder().askList(List.of(ordinary)).build());
      outcome.put("ordinary", Map.of("accepted", true, "granted", granted));
    } catch (YarnException refusal) {
      outcome.put("ordinary", Map.of("accepted", false));
    }
    reply.put("outcome", outcome);
    return reply;
  }

  static Map<String, Long> granted(Cluster cluster, ResourceSizing sizing) throws Exception {
    var request = SchedulingRequest.newBuilder().allocationRequestId(1).priority(PRIORITY).allocationTags(Set.of("tag"))
        .executionType(ExecutionTypeRequest.newInstance()).resourceSizing(sizing).build();
    return firstContainer(cluster, AllocateRequest.newBuilder().schedulingRequests(List.of(request)).build());
  }

  private static Map<String, Long> firstContainer(Cluster cluster, AllocateRequest ask) throws Exception {
    RMApp app = launch(cluster);
    var attempt = app.getCurrentAppAttempt();
    var master = UserGroupInformation.createRemoteUser(attempt.getAppAttemptId().toString());
    master.addTokenIdentifier(attempt.getAMRMToken().decodeIdentifier());
    try {
      return master.doAs((PrivilegedExceptionAction<Map<String, Long>>) () -> allocate(cluster, ask));
    } catch (java.lang.reflect.UndeclaredThrowableException wrapped) {
      throw (Exception) wrapped.getCause();
    } finally {
      cluster.getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(app.getApplicationId()));
      Cluster.await("the application to end", () -> cluster.scheduler().getRootQueue().getNumApplications() == 0);
    }
  }

  private static Map<String, Long> allocate(Cluster cluster, AllocateRequest ask) throws Exception {
    var service = cluster.getApplicationMasterService();
    service.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("127.0.0.1", 0, ""));
    var replies = new ArrayList<>(List.of(service.allocate(ask)));
    Cluster.await("a container", () -> {
      var last = replies.get(replies.size() - 1);
      if (!last.getAllocatedContainers().isEmpty()) return true;
      cluster.heartbeat(cluster.nodes.get(0));
      replies.add(service.allocate(AllocateRequest.newBuilder().responseId(last.getResponseId()).build()));
      return false;
    });
    Container first = replies.get(replies.size() - 1).getAllocatedContainers().get(0);
    return Resources.fromHadoop(first.getResource());
  }

  private static RMApp launch(Cluster cluster) throws Exception {
    var client = cluster.getClientRMService();
    ApplicationId id = client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    var context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(id);
    context.setUnmanagedAM(true);
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    client.submitApplication(SubmitApplicationRequest.newInstance(context));
    RMApp app = cluster.getRMContext().getRMApps().get(id);
    Cluster.await("the application to launch", () -> app.getCurrentAppAttempt() != null
        && app.getCurrentAppAttempt().getAppAttemptState() == RMAppAttemptState.LAUNCHED);
    return app;
  }
}
