import com.google.gson.JsonObject;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Runs what `print` wrote against the ResourceManager, and reports what arrived there. */
final class Exports {
  static Object run(Setup setup, JsonObject request) throws Exception {
    Cluster cluster = Reservations.withEmptyPlans(setup);
    String text = request.get("text").getAsString();
    if (!request.has("queue")) {
      var sizing = (ResourceSizing) runJava(cluster, text, "sizing");
      return Map.of("numAllocations", sizing.getNumAllocations(), "granted", Sizings.granted(cluster, sizing));
    }
    String printed = "";
    if (request.get("language").getAsString().equals("java")) runJava(cluster, text, "null");
    else printed = runShell(text);
    if (cluster.getRMContext().getReservationSystem().getAllPlans().values().stream()
        .allMatch(plan -> plan.getAllReservations().isEmpty())) {
      return Map.of("printed", printed);
    }
    var state = Reservations.listed(cluster, request.get("queue").getAsString(), "");
    String name = state.getReservationDefinition().getReservationName();
    return Map.of("printed", printed, "name", name == null ? "" : name, "allocation", Reservations.spans(state));
  }

  private static String runShell(String script) throws Exception {
    Path file = Files.writeString(Cluster.folder.resolve("export.sh"), script);
    var shell = new ProcessBuilder("sh", file.toString()).directory(Cluster.folder.toFile()).redirectErrorStream(true);
    shell.environment().put("RM", "http://" + Cluster.WEB_ADDRESS);
    shell.environment().put("no_proxy", "127.0.0.1");
    return new String(shell.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  /** Compiles the snippet as the body of a method that is given a `yarnClient`, and returns `result`. */
  private static Object runJava(Cluster cluster, String snippet, String result) throws Exception {
    var isImport = snippet.lines().collect(Collectors.partitioningBy(
        line -> line.startsWith("import "), Collectors.joining("\n")));
    Path classes = Files.createTempDirectory(Cluster.folder, "export");
    Path source = Files.writeString(classes.resolve("Snippet.java"), """
        %s
        public class Snippet {
          public static Object run(org.apache.hadoop.yarn.client.api.YarnClient yarnClient) throws Exception {
            %s
            return %s;
          }
        }""".formatted(isImport.get(true), isImport.get(false), result));
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-encoding", "UTF-8", source.toString()) != 0) {
      throw new IllegalArgumentException("the snippet does not compile");
    }
    var conf = new YarnConfiguration();
    conf.setSocketAddr(YarnConfiguration.RM_ADDRESS, cluster.getClientRMService().getBindAddress());
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        YarnClient client = YarnClient.createYarnClient()) {
      client.init(conf);
      client.start();
      return loader.loadClass("Snippet").getMethod("run", YarnClient.class).invoke(null, client);
    }
  }
}
