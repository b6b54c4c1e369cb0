import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Finds whether an application starts, and how many containers it gets in several orders of the nodes. */
final class Applications {
  /** The `application` kind. */
  record Input(String queue, Map<String, Long> master, Sizings.Input containers) {}

  /** Copies of an application are submitted until this many have started. */
  private static final int MOST_AT_ONCE = 8;

  static Object judge(Setup setup, JsonObject request) throws Exception {
    Cluster cluster = Cluster.shared(setup);
    var outcome = new LinkedHashMap<String, Object>();
    var counts = new IntSummaryStatistics();
    try {
      Input input = request.has("record")
          ? Harness.GSON.fromJson(request.get("record"), Input.class)
          : SparkJob.run(cluster, Harness.GSON.fromJson(request, SparkJob.Command.class), counts);
      Submission.killAll(cluster);
      replay(cluster, input, outcome, counts);
    } catch (YarnException | SparkJob.Refusal refusal) {
      return Map.of("outcome", Map.of("start", "refused"), "reason", Harness.verdict("", refusal).get("reason"));
    } finally {
      Submission.killAll(cluster);
      // After an application that this limit held back is killed, the next one is granted more than its user's limit.
      if (setup.scheduler().contains("max-parallel-apps")) Cluster.stopRunning();
    }
    return Map.of("outcome", outcome);
  }

  /** Sends the same requests again with the master at either end of each group, in each order of the groups. */
  private static void replay(Cluster cluster, Input input, Map<String, Object> outcome, IntSummaryStatistics counts)
      throws Exception {
    outcome.put("start", "waits");
    var ends = cluster.groups.stream().flatMap(group -> Stream.of(group.get(0), group.get(group.size() - 1)));
    for (List<NodeId> masterNodes : ends.distinct().map(List::of).toList()) {
      for (List<NodeId> order : orders(cluster.groups)) {
        for (boolean fillsEach : List.of(true, false)) {
          var submission = Submission.of(cluster, input.queue(), input.master());
          if (submission.start(masterNodes)) {
            outcome.put("start", "runs");
            if (input.master() != null) outcome.put("master", Resources.fromHadoop(submission.master()));
            outcome.put("asked", input.containers().numAllocations());
            Resource size = submission.ask(input.containers());
            if (size != null) outcome.put("container", Resources.fromHadoop(size));
            counts.accept(submission.fill(order, fillsEach));
          }
          Submission.killAll(cluster);
        }
      }
    }
    if (counts.getCount() == 0) return;
    outcome.put("running", List.of(counts.getMin(), counts.getMax()));
    int atOnce = input.master() == null ? MOST_AT_ONCE : atOnce(cluster, input);
    if (atOnce < MOST_AT_ONCE) outcome.put("atOnce", atOnce);
  }

  /** How many masters start, if none has asked for containers yet. */
  private static int atOnce(Cluster cluster, Input input) throws Exception {
    int started = 0;
    try {
      while (started < MOST_AT_ONCE && Submission.of(cluster, input.queue(), input.master()).start(cluster.nodes)) {
        started++;
      }
    } catch (YarnException queueIsFull) {
      return started;
    }
    return started;
  }

  /** All the nodes, for each permutation of their groups. */
  private static List<List<NodeId>> orders(List<List<NodeId>> groups) {
    if (groups.size() == 1) return groups;
    var orders = new ArrayList<List<NodeId>>();
    for (List<NodeId> first : groups) {
      for (List<NodeId> rest : orders(groups.stream().filter(group -> group != first).toList())) {
        var order = new ArrayList<>(first);
        order.addAll(rest);
        orders.add(order);
      }
    }
    return orders;
  }
}
