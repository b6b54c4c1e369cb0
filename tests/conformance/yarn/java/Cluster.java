import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEventType;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeUpdateSchedulerEvent;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** A real ResourceManager in this process, on loopback, with nodes that are registered but do not run. */
final class Cluster extends ResourceManager {
  static final String WEB_ADDRESS = "127.0.0.1:8088";
  static Path folder;
  private static Cluster running;

  final List<NodeId> nodes = new ArrayList<>();
  final List<List<NodeId>> groups = new ArrayList<>();
  private final Setup setup;

  private Cluster(Setup setup) {
    this.setup = setup;
  }

  /** The running ResourceManager if it has this set-up, or else a new one with its nodes. */
  static Cluster shared(Setup setup) throws Exception {
    if (running == null || !running.setup.equals(setup)) start(setup).registerNodes();
    return running;
  }

  /** Starts a ResourceManager with no nodes, in place of the one before. Throws what stops start-up. */
  static Cluster start(Setup setup) throws Exception {
    stopRunning();
    Files.writeString(folder.resolve("yarn-site.xml"), setup.site());
    writeSchedulerFile(setup.scheduler());
    YarnConfiguration conf = configuration(setup);
    ResourceUtils.resetResourceTypes(conf);
    running = new Cluster(setup);
    try {
      running.init(conf);
      running.start();
    } catch (RuntimeException refusal) {
      stopRunning();
      throw refusal;
    }
    return running;
  }

  static void stopRunning() {
    if (running != null) running.stop();
    running = null;
    QueueMetrics.clearQueueMetrics();
    DefaultMetricsSystem.shutdown();
  }

  /** The file has to be on the class path: served any other way, mixed mode reports other fractions. */
  static void writeSchedulerFile(String xml) throws Exception {
    Files.writeString(folder.resolve("capacity-scheduler.xml"), xml);
  }

  private static YarnConfiguration configuration(Setup setup) throws Exception {
    var conf = new YarnConfiguration();
    conf.set("yarn.resourcemanager.hostname", "127.0.0.1");
    for (String service : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.https.")) {
      conf.set("yarn.resourcemanager." + service + "address", "127.0.0.1:0");
    }
    conf.set("yarn.resourcemanager.webapp.address", WEB_ADDRESS);
    for (String service : List.of("client", "scheduler.client", "resource-tracker.client")) {
      conf.setInt("yarn.resourcemanager." + service + ".thread-count", 1);
    }
    conf.setBoolean("yarn.minicluster.fixed.ports", true);
    if (setup.groups() == null) {
      // Until this wait is over the configured maximum allocation holds, whatever size the nodes are.
      conf.setLong("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 86_400_000);
    }
    // By default all ResourceManagers on a machine share this store, and two that start together collide.
    conf.set("yarn.node-attribute.fs-store.root-dir", folder.resolve("attributes").toUri().toString());
    if (setup.nodes().size() > 1) {
      conf.setBoolean("yarn.node-labels.enabled", true);
      conf.set("yarn.node-labels.fs-store.root-dir", Files.createTempDirectory(folder, "labels").toUri().toString());
    }
    return conf;
  }

  @Override
  protected void startWepApp() {
    if (setup.rest()) super.startWepApp();
  }

  /** No node runs, so a master counts as launched as soon as it has its container. */
  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    return new ApplicationMasterLauncher(getRMContext()) {
      @Override
      public void handle(AMLauncherEvent event) {
        if (event.getType() != AMLauncherEventType.LAUNCH) return;
        var attempt = (RMAppAttemptImpl) event.getAppAttempt();
        var id = attempt.getAppAttemptId();
        attempt.setAMRMToken(getRMContext().getAMRMTokenSecretManager().createAndGetAMRMToken(id));
        getRMContext().getDispatcher().getEventHandler().handle(new RMAppAttemptEvent(id, RMAppAttemptEventType.LAUNCHED));
      }
    };
  }

  /** Offers the scheduler a node, as its heartbeat does. */
  void heartbeat(NodeId node) {
    scheduler().handle(new NodeUpdateSchedulerEvent(getRMContext().getRMNodes().get(node)));
  }

  CapacityScheduler scheduler() {
    return (CapacityScheduler) getResourceScheduler();
  }

  void registerNodes() throws Exception {
    var labels = getRMContext().getNodeLabelManager();
    for (var node : setup.nodes().entrySet()) {
      String label = node.getKey();
      NodeId id = nextNodeId();
      if (!label.isEmpty()) {
        labels.addToCluserNodeLabels(List.of(NodeLabel.newInstance(label)));
        labels.addLabelsToNode(Map.of(NodeId.newInstance(id.getHost(), 0), Set.of(label)));
      }
      register(id, node.getValue());
    }
    for (var group : Objects.requireNonNullElse(setup.groups(), List.<Map<String, Long>>of())) {
      var size = new HashMap<>(group);
      int first = nodes.size();
      for (long left = size.remove("count"); left > 0; left--) register(nextNodeId(), size);
      groups.add(List.copyOf(nodes.subList(first, nodes.size())));
    }
    awaitScheduler();
  }

  private NodeId nextNodeId() {
    return NodeId.newInstance("127.0." + nodes.size() / 250 + "." + (nodes.size() % 250 + 1), 8041);
  }

  private void register(NodeId id, Map<String, Long> size) throws Exception {
    nodes.add(id);
    getResourceTrackerService().registerNodeManager(
        RegisterNodeManagerRequest.newInstance(id, 8042, Resources.toHadoop(size), "3.5.0", List.of(), List.of()));
    await("a node to register", () -> scheduler().getNumClusterNodes() == nodes.size());
  }

  /** A node is counted before the queues have been resized for it, but under the same lock. */
  private void awaitScheduler() throws Exception {
    var field = AbstractYarnScheduler.class.getDeclaredField("writeLock");
    field.setAccessible(true);
    Lock lock = (Lock) field.get(scheduler());
    lock.lock();
    lock.unlock();
  }

  static void await(String what, Callable<Boolean> done) throws Exception {
    for (long end = System.nanoTime() + 300_000_000_000L; !done.call(); Thread.sleep(2)) {
      if (System.nanoTime() > end) throw new IllegalStateException("gave up waiting for " + what);
    }
  }
}
