import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ExitUtil;

/** Answers each JSON request on standard input with one line of JSON. See ../hadoop.mjs. */
public final class Harness {
  static final Gson GSON = new GsonBuilder().serializeSpecialFloatingPointValues().create();

  /** The one argument is a folder on the class path, where Hadoop's files are written. */
  public static void main(String[] args) throws Exception {
    Cluster.folder = Path.of(args[0]);
    org.apache.log4j.Logger.getRootLogger().setLevel(org.apache.log4j.Level.OFF);
    ExitUtil.disableSystemExit();
    DefaultMetricsSystem.setMiniClusterMode(true);
    var replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      Object reply;
      try {
        reply = Map.of("result", answer(GSON.fromJson(line, JsonObject.class)));
      } catch (Exception failure) {
        failure.printStackTrace();
        reply = Map.of("failure", failure.toString());
      }
      replies.println(GSON.toJson(reply));
    }
    Runtime.getRuntime().halt(0);
  }

  private static Object answer(JsonObject request) throws Exception {
    Setup setup = GSON.fromJson(request.get("setup"), Setup.class);
    String task = request.get("task").getAsString();
    return switch (task) {
      case "capacity-scheduler" -> Queues.judge(setup, request);
      case "time-refresh" -> Queues.timeRefresh(setup);
      case "reservation" -> Reservations.judge(setup, request);
      case "time-planner" -> Reservations.timePlanner(setup, request);
      case "resource-sizing" -> Sizings.judge(setup, request);
      case "application" -> Applications.judge(setup, request);
      case "export" -> Exports.run(setup, request);
      default -> throw new IllegalArgumentException("no such task: " + task);
    };
  }

  /** A verdict other than "accepted", with Hadoop's innermost reason for whoever is debugging. */
  static Map<String, Object> verdict(String submit, Throwable thrown) {
    while (thrown.getCause() != null) thrown = thrown.getCause();
    return Map.of("submit", submit, "reason", thrown.toString());
  }

  /** The best median of the milliseconds that `run` reports. Rounds go on for as long as the JIT makes them quicker. */
  static double warmMedian(Callable<Double> run) throws Exception {
    double best = Double.POSITIVE_INFINITY;
    for (int steadyRounds = 0; steadyRounds < 2; ) {
      var times = new ArrayList<Double>();
      for (long end = System.nanoTime() + 2_000_000_000L; times.size() < 3 || System.nanoTime() < end; ) {
        times.add(run.call());
      }
      times.sort(null);
      double median = times.get(times.size() / 2);
      steadyRounds = median < 0.95 * best ? 0 : steadyRounds + 1;
      best = Math.min(best, median);
    }
    return best;
  }
}
