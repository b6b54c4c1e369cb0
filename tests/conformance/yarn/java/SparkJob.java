import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.deploy.SparkSubmit;
import org.apache.spark.deploy.SparkSubmitArguments;
import org.apache.spark.deploy.yarn.ApplicationMaster;
import org.apache.spark.deploy.yarn.ApplicationMaster$;
import org.apache.spark.deploy.yarn.ApplicationMasterArguments;
import org.apache.spark.deploy.yarn.Client;
import org.apache.spark.deploy.yarn.ClientArguments;
import org.apache.spark.deploy.yarn.YarnAllocator;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.resource.ResourceProfile$;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Takes a command through Spark's launcher, client, driver, master and allocator. No executor is launched. */
public final class SparkJob {
  record Command(List<String> words, String defaults, Map<String, String> env) {}

  /** Spark, Java or Hadoop gave up on the job. */
  static final class Refusal extends Exception {
    Refusal(Throwable cause) {
      super(cause);
    }
  }

  private static final Map<String, Boolean> HEAPS = new HashMap<>();
  private static final Map<String, String> HARNESS_KEYS = Map.of(
      "spark.yarn.launchContainers", "false",
      "spark.yarn.jars", "local:/spark.jar",
      "spark.ui.enabled", "false",
      "spark.scheduler.minRegisteredResourcesRatio", "0",
      "spark.yarn.report.interval", "10ms",
      "spark.yarn.maxAppAttempts", "1",
      "spark.security.credentials.hadoopfs.enabled", "false",
      "spark.hadoop.yarn.client.application-client-protocol.poll-interval-ms", "5",
      "spark.hadoop.yarn.resourcemanager.connect.max-wait.ms", "0");
  private static SparkJob current;

  private final Cluster cluster;
  private final CompletableFuture<SparkContext> context = new CompletableFuture<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private SparkConf conf;
  private boolean isClusterMode;
  private CompletableFuture<?> client;
  private CompletableFuture<Integer> masterExit;

  private SparkJob(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Gives the requests that Spark sends, and adds the number of executors that its allocator gets to `counts`. */
  static Applications.Input run(Cluster cluster, Command command, IntSummaryStatistics counts) throws Exception {
    var properties = (Properties) System.getProperties().clone();
    current = new SparkJob(cluster);
    try {
      return current.follow(current.submit(command), counts);
    } finally {
      current.stop();
      ResourceProfile$.MODULE$.clearDefaultProfile();
      System.setProperties(properties);
    }
  }

  /** The user's class in cluster mode, which the master runs as the driver. */
  public static void main(String[] args) throws Exception {
    SparkJob job = current;
    job.startDriver();
    job.ended.await();
  }

  private SparkContext startDriver() {
    try {
      context.complete(new SparkContext(conf));
    } catch (Throwable refusal) {
      context.completeExceptionally(refusal);
    }
    return context.join();
  }

  private Submission submit(Command command) throws Exception {
    Map<String, String> env = environment(command);
    String[] clientArguments;
    try {
      String heap = launcherHeap(command.words(), env);
      var words = CollectionConverters.asScala(command.words()).toSeq();
      var arguments = new SparkSubmitArguments(words, scala.collection.immutable.Map.from(CollectionConverters.asScala(env)));
      var prepared = new SparkSubmit().prepareSubmitEnvironment(arguments, Option.empty());
      clientArguments = CollectionConverters.asJava(prepared._1()).toArray(String[]::new);
      conf = prepared._3();
      isClusterMode = conf.get("spark.submit.deployMode").equals("cluster");
      if (isClusterMode) heap = conf.getSizeAsMb("spark.driver.memory", "1g") + "m";
      conf.set("spark.testing.memory", "" + JavaUtils.byteStringAsBytes(heap));
    } catch (Exception refusal) {
      throw new Refusal(refusal);
    }
    HARNESS_KEYS.forEach(conf::set);
    conf.set("spark.yarn.stagingDir", Cluster.folder.toUri().toString());
    conf.set("spark.hadoop.yarn.resourcemanager.address", "127.0.0.1:" + cluster.getClientRMService().getBindAddress().getPort());
    conf.set("spark.hadoop.yarn.resourcemanager.scheduler.address",
        "127.0.0.1:" + cluster.getApplicationMasterService().getBindAddress().getPort());

    var apps = cluster.getRMContext().getRMApps();
    apps.clear();
    client = inThread(() -> {
      if (!isClusterMode) return startDriver();
      var submitter = new Client(new ClientArguments(clientArguments), conf, null);
      try {
        submitter.submitApplication();
        return null;
      } finally {
        submitter.stop();
      }
    });
    Cluster.await("Spark to submit", () -> client.isDone() || !apps.isEmpty());
    if (apps.isEmpty()) result(client);
    return new Submission(cluster, apps.values().iterator().next()).admitted();
  }

  private Applications.Input follow(Submission submission, IntSummaryStatistics counts) throws Exception {
    RMApp app = submission.app();
    String queue = app.getApplicationSubmissionContext().getQueue();
    var masterSize = Resources.fromHadoop(app.getAMResourceRequests().get(0).getCapability());
    if (isClusterMode) result(client);
    if (!submission.start(cluster.nodes)) return new Applications.Input(queue, masterSize, null);

    ApplicationMaster master = startMaster(submission);
    Field reporter = opened(ApplicationMaster.class, "reporterThread");
    Cluster.await("the first request", () -> masterExit.isDone() || context.isCompletedExceptionally()
        || (context.isDone() && reporter.get(master) != null));
    if (context.isCompletedExceptionally()) result(context);
    if (masterExit.isDone()) {
      throw new Refusal(new Exception("the master ended: " + opened(ApplicationMaster.class, "finalMsg").get(master)));
    }
    YarnAllocator allocator = master.org$apache$spark$deploy$yarn$ApplicationMaster$$allocator();
    var executors = new Sizings.Input(
        allocator.getNumContainersPendingAllocate(), Resources.fromHadoop(allocator.rpIdToYarnResource().get(0)));
    submission.fill(cluster.nodes, false);
    allocator.allocateResources();
    counts.accept(allocator.getNumExecutorsRunning());
    return new Applications.Input(queue, masterSize, executors);
  }

  private ApplicationMaster startMaster(Submission submission) throws Exception {
    setEnvironment("CONTAINER_ID", submission.app().getCurrentAppAttempt().getMasterContainer().getId().toString());
    var launch = String.join(" ", submission.app().getApplicationSubmissionContext().getAMContainerSpec().getCommands());
    String[] arguments = isClusterMode
        ? new String[] {"--class", SparkJob.class.getName()}
        : new String[] {"--arg", launch.replaceFirst(".*--arg '([^']*)'.*", "$1")};
    if (isClusterMode) conf.set("spark.yarn.app.id", submission.app().getApplicationId().toString());
    var hadoop = new YarnConfiguration(SparkHadoopUtil.get().newConfiguration(conf));
    var master = new ApplicationMaster(new ApplicationMasterArguments(arguments), conf.clone(), hadoop);
    opened(ApplicationMaster$.class, "org$apache$spark$deploy$yarn$ApplicationMaster$$master").set(ApplicationMaster$.MODULE$, master);
    masterExit = inThread(() -> submission.asMaster(master::run));
    return master;
  }

  private void stop() throws Exception {
    if (context.isDone() && !context.isCompletedExceptionally()) context.join().stop();
    ended.countDown();
    Submission.killAll(cluster);
    Cluster.await("Spark to stop", () -> (client == null || client.isDone()) && (masterExit == null
        || (masterExit.isDone() && context.isDone())));
    if (context.isDone() && !context.isCompletedExceptionally()) context.join().stop();
  }

  /** Lays out a Spark home with the job's defaults, and the two applications that commands name. */
  private static Map<String, String> environment(Command command) throws Exception {
    Path home = Cluster.folder.resolve("spark");
    Files.createDirectories(home.resolve("jars"));
    Files.writeString(Files.createDirectories(home.resolve("conf")).resolve("spark-defaults.conf"), command.defaults());
    Files.writeString(Cluster.folder.resolve("app.py"), "");
    var manifest = new java.util.jar.Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Main-Class", "Main");
    new java.util.jar.JarOutputStream(Files.newOutputStream(Cluster.folder.resolve("app.jar")), manifest).close();
    var env = new HashMap<>(command.env());
    env.putAll(Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13", "HADOOP_CONF_DIR", home.toString()));
    return env;
  }

  /** The `-Xmx` that the launcher gives spark-submit, if it gives one. Throws if Java does not start with it. */
  @SuppressWarnings("unchecked")
  private static String launcherHeap(List<String> words, Map<String, String> env) throws Exception {
    Class<?> type = Class.forName("org.apache.spark.launcher.SparkSubmitCommandBuilder");
    var constructor = type.getDeclaredConstructor(List.class);
    var build = type.getMethod("buildCommand", Map.class);
    constructor.setAccessible(true);
    build.setAccessible(true);
    Object builder = constructor.newInstance(words);
    ((Map<String, String>) opened(type.getSuperclass(), "childEnv").get(builder)).putAll(env);
    for (String word : (List<String>) build.invoke(builder, new HashMap<>())) {
      if (!word.startsWith("-Xmx")) continue;
      if (!HEAPS.containsKey(word)) {
        var java = new ProcessBuilder("java", word, "-Xint", "-XX:+UseSerialGC", "-version").redirectErrorStream(true);
        HEAPS.put(word, java.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() == 0);
      }
      if (!HEAPS.get(word)) throw new IllegalArgumentException("Java does not start with " + word);
      return word.substring("-Xmx".length());
    }
    return null;
  }

  /** A master learns its container from the environment, which Java has no way to change. */
  @SuppressWarnings("unchecked")
  private static void setEnvironment(String name, String value) throws Exception {
    ((Map<String, String>) opened(System.getenv().getClass(), "m").get(System.getenv())).put(name, value);
  }

  private static Field opened(Class<?> type, String name) throws Exception {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static <T> CompletableFuture<T> inThread(Callable<T> work) {
    var future = new CompletableFuture<T>();
    new Thread(() -> {
      try {
        future.complete(work.call());
      } catch (Throwable thrown) {
        future.completeExceptionally(thrown);
      }
    }).start();
    return future;
  }

  private static void result(CompletableFuture<?> future) throws Refusal {
    try {
      future.join();
    } catch (RuntimeException refusal) {
      throw new Refusal(refusal);
    }
  }
}
