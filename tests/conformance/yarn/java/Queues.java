import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.ReservationQueue;

/** Loads a scheduler file, at start-up or as a refresh, and reads back each queue's record. */
final class Queues {
  /** The JIT goes by counts, so the first file that is timed is refreshed this often before. It should be a small one. */
  private static int warmUpsLeft = 2000;

  static Object judge(Setup setup, JsonObject request) throws Exception {
    boolean refresh = request.has("refresh");
    Cluster cluster;
    try {
      cluster = Cluster.start(setup);
    } catch (RuntimeException refusal) {
      if (refresh) throw new IllegalArgumentException("`previous` does not load", refusal);
      return Harness.verdict("rejected", refusal);
    }
    try {
      cluster.registerNodes();
      if (refresh) {
        Cluster.writeSchedulerFile(request.get("refresh").getAsString());
        try {
          cluster.getRMContext().getRMAdminService().refreshQueues(RefreshQueuesRequest.newInstance());
        } catch (Exception refusal) {
          return Harness.verdict("rejected", refusal);
        }
      }
      var queues = new LinkedHashMap<String, Object>();
      collect(cluster.scheduler().getRootQueue(), queues);
      return Map.of("submit", "accepted", "ok", true, "outcome", Map.of("queues", queues));
    } finally {
      Cluster.stopRunning();
    }
  }

  static double timeRefresh(Setup setup) throws Exception {
    Cluster cluster = Cluster.shared(setup);
    Callable<Double> refresh = () -> {
      long start = System.nanoTime();
      cluster.scheduler().reinitialize(cluster.getConfig(), cluster.getRMContext());
      return (System.nanoTime() - start) / 1e6;
    };
    for (; warmUpsLeft > 0; warmUpsLeft--) refresh.call();
    return Harness.warmMedian(refresh);
  }

  private static void collect(CSQueue queue, Map<String, Object> queues) {
    // A plan makes these for itself; no file declares them.
    if (queue instanceof ReservationQueue) return;
    var labels = new TreeMap<String, Object>();
    queue.getQueueInfo(false, false).getQueueConfigurations()
        .forEach((label, record) -> labels.put(label, fields(record)));
    queues.put(queue.getQueuePath(), labels);
    if (queue.getChildQueues() != null) queue.getChildQueues().forEach(child -> collect(child, queues));
  }

  private static Map<String, Object> fields(QueueConfigurations record) {
    var fields = new LinkedHashMap<String, Object>();
    fields.put("capacity", record.getCapacity());
    fields.put("absoluteCapacity", record.getAbsoluteCapacity());
    fields.put("maxCapacity", record.getMaxCapacity());
    fields.put("absoluteMaxCapacity", record.getAbsoluteMaxCapacity());
    fields.put("maxAMPercentage", record.getMaxAMPercentage());
    // JSON has no NaN or infinity, so such a fraction is left out and not compared.
    fields.values().removeIf(fraction -> !Float.isFinite((Float) fraction));
    fields.put("effectiveMinCapacity", Resources.fromHadoop(record.getEffectiveMinCapacity()));
    fields.put("effectiveMaxCapacity", Resources.fromHadoop(record.getEffectiveMaxCapacity()));
    fields.put("configuredMinCapacity", Resources.fromHadoop(record.getConfiguredMinCapacity()));
    fields.put("configuredMaxCapacity", Resources.fromHadoop(record.getConfiguredMaxCapacity()));
    return fields;
  }
}
