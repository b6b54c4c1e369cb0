import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica.FiCaSchedulerApp;
import org.apache.hadoop.yarn.util.Records;

/** An application on a cluster whose nodes are offered to the scheduler one at a time. */
record Submission(Cluster cluster, RMApp app) {
  /** Submits an application. With no master's size, the master is unmanaged. Throws if it is refused. */
  static Submission of(Cluster cluster, String queue, Map<String, Long> master) throws Exception {
    var client = cluster.getClientRMService();
    ApplicationId id = client.getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    var context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(id);
    context.setQueue(queue);
    context.setUnmanagedAM(master == null);
    if (master != null) context.setResource(Resources.toHadoop(master));
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    client.submitApplication(SubmitApplicationRequest.newInstance(context));
    return new Submission(cluster, cluster.getRMContext().getRMApps().get(id)).admitted();
  }

  /** Waits until the scheduler has it. Throws if the queue turns it away. */
  Submission admitted() throws Exception {
    Cluster.await("admission", () -> app.getState() == RMAppState.FAILED
        || isIn(RMAppAttemptState.SCHEDULED) || isIn(RMAppAttemptState.LAUNCHED));
    if (app.getState() == RMAppState.FAILED) throw new YarnException(app.getDiagnostics().toString());
    return this;
  }

  /** Offers the nodes until the master has its container. False if it gets none. */
  boolean start(List<NodeId> nodes) throws Exception {
    for (NodeId node : nodes) {
      if (isUnmanaged() || !scheduled().getLiveContainers().isEmpty()) break;
      cluster.heartbeat(node);
    }
    if (!isUnmanaged() && scheduled().getLiveContainers().isEmpty()) return false;
    Cluster.await("the master to launch", () -> isIn(RMAppAttemptState.LAUNCHED));
    return true;
  }

  /** The master's container, as it was granted. */
  Resource master() {
    return app.getCurrentAppAttempt().getMasterContainer().getResource();
  }

  /** Runs an action as the master, with its token. */
  <T> T asMaster(PrivilegedExceptionAction<T> action) throws Exception {
    var attempt = app.getCurrentAppAttempt();
    var user = UserGroupInformation.createRemoteUser(attempt.getAppAttemptId().toString());
    user.addTokenIdentifier(attempt.getAMRMToken().decodeIdentifier());
    user.addToken(attempt.getAMRMToken());
    try {
      return user.doAs(action);
    } catch (UndeclaredThrowableException wrapped) {
      throw (Exception) wrapped.getCause();
    }
  }

  /** Sends an ordinary request, and gives the size that the scheduler makes of it, or null if it is for none. */
  Resource ask(Sizings.Input containers) throws Exception {
    var service = cluster.getApplicationMasterService();
    asMaster(() -> service.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("127.0.0.1", 0, "")));
    if (containers.numAllocations() == 0) return null;
    Resource size = Resources.toHadoop(containers.resources());
    var request = ResourceRequest.newInstance(Priority.newInstance(1), ResourceRequest.ANY, size, containers.numAllocations());
    asMaster(() -> service.allocate(AllocateRequest.newBuilder().askList(List.of(request)).build()));
    return request.getCapability();
  }

  /** Offers the nodes until nothing changes, and counts the containers. Each node may be filled before the next. */
  int fill(List<NodeId> order, boolean fillsEach) {
    for (int quiet = 0; quiet < patience(); quiet++) {
      List<Integer> before = held();
      for (NodeId node : order) {
        List<Integer> beforeNode;
        do {
          beforeNode = held();
          cluster.heartbeat(node);
        } while (fillsEach && !held().equals(beforeNode));
      }
      if (!held().equals(before)) quiet = -1;
    }
    return scheduled().getLiveContainers().size() - (isUnmanaged() ? 0 : 1);
  }

  static void killAll(Cluster cluster) throws Exception {
    var apps = cluster.getRMContext().getRMApps();
    for (RMApp app : apps.values()) {
      if (app.isAppFinalStateStored()) continue;
      cluster.getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(app.getApplicationId()));
    }
    Cluster.await("the applications to end", () -> cluster.scheduler().getSchedulerApplications().isEmpty());
  }

  /**
   * How many passes that change nothing it takes to be sure. Reservations that wait long let the scheduler try other
   * nodes, and where it cannot trade them that is its only way on.
   */
  private int patience() {
    if (scheduled().getReservedContainers().isEmpty()) return 1;
    return scheduled().getCSLeafQueue().isReservationsContinueLooking() ? 40 : 200;
  }

  private List<Integer> held() {
    return List.of(scheduled().getLiveContainers().size(), scheduled().getReservedContainers().size());
  }

  private FiCaSchedulerApp scheduled() {
    return cluster.scheduler().getApplicationAttempt(app.getCurrentAppAttempt().getAppAttemptId());
  }

  private boolean isIn(RMAppAttemptState state) {
    return app.getCurrentAppAttempt() != null && app.getCurrentAppAttempt().getAppAttemptState() == state;
  }

  private boolean isUnmanaged() {
    return app.getApplicationSubmissionContext().getUnmanagedAM();
  }
}
