// Seeded Spark commands and plain applications, in groups that share a cluster and its queues.
import { DOMINANT } from "./reservations.mjs";

const GPU = "yarn.io/gpu";
const GROUP = 5;
const QUEUE = "yarn.scheduler.capacity.root.";

function randomNodes({ int, pick, chance }, hasGpus) {
  const group = (most) => ({
    memory: pick([8192, 12_288, 16_384, 24_576, 30_000, 32_768, 53_248, 57_344]),
    vCores: pick([4, 8, 8, 16, 16, 32]),
    ...(hasGpus && { [GPU]: pick([1, 2, 4]) }),
    count: int(1, most),
  });
  return chance(0.6) ? [group(10)] : [group(5), group(4)];
}

/** The keys of a layout in which `etl` is a leaf, and the names by which jobs go to a queue. */
function randomQueues({ int, pick, chance }, nodes) {
  const keys = {};
  const sometimes = (odds, key, values) => chance(odds) && Object.assign(keys, { [key]: pick(values) });
  const percent = pick([5, 10, 25, 33, 40, 50, 70, 95]);
  const part = (share) => {
    const of = (type) => Math.floor((nodes.reduce((sum, node) => sum + node[type] * node.count, 0) * share) / 100);
    return `[memory=${of("memory")},vcores=${of("vCores")}]`;
  };
  const style = pick(["percent", "percent", "nested", "nested", "weight", GPU in nodes[0] ? "weight" : "absolute"]);
  const share = { weight: (share) => `${share}w`, absolute: part }[style] ?? String;
  const top = style === "nested" ? "org" : "etl";
  const leaf = style === "nested" ? "org.etl" : "etl";
  Object.assign(keys, {
    queues: `default,${top}`,
    "default.capacity": share(100 - percent),
    [`${top}.capacity`]: share(percent),
  });
  sometimes(0.5, `${top}.maximum-capacity`, [(style === "absolute" ? part : String)(int(percent, 100))]);
  if (style === "nested") {
    const inner = pick([30, 50, 80]);
    Object.assign(keys, { "org.queues": "etl,bi", "org.etl.capacity": inner, "org.bi.capacity": 100 - inner });
    sometimes(0.3, "org.etl.maximum-capacity", [int(inner, 100)]);
  }
  sometimes(0.6, `${leaf}.user-limit-factor`, [0.5, 0.8, 1.5, 2, 4, 10, -1]);
  sometimes(0.1, `${leaf}.minimum-user-limit-percent`, [25, 50]);
  sometimes(0.3, `${leaf}.maximum-am-resource-percent`, [0.05, 0.3, 0.5, 1]);
  sometimes(0.1, `${leaf}.maximum-allocation-mb`, [4096, 6000]);
  sometimes(0.08, `${leaf}.maximum-applications`, [0, 1, 2, 2]);
  sometimes(0.08, `${leaf}.max-parallel-apps`, [1, 2]);
  sometimes(0.03, `${leaf}.state`, ["STOPPED"]);
  const settings = Object.fromEntries(Object.entries(keys).map(([key, value]) => [QUEUE + key, `${value}`]));
  return { settings, names: [...Array(12).fill("etl"), `root.${leaf}`, `root.${leaf}`, "default", top, undefined] };
}

function randomCluster(random) {
  const { pick, chance } = random;
  const hasGpus = chance(0.08);
  const cluster = randomNodes(random, hasGpus);
  const { settings, names } = chance(0.75) ? randomQueues(random, cluster) : { settings: {}, names: [undefined] };
  const sometimes = (odds, key, values) => chance(odds) && Object.assign(settings, { [key]: `${pick(values)}` });
  sometimes(0.85, "yarn.scheduler.maximum-allocation-mb", [cluster[0].memory, cluster[0].memory, 15_000, 131_072]);
  sometimes(0.8, "yarn.scheduler.maximum-allocation-vcores", [8, 16, 32]);
  sometimes(0.5, "yarn.scheduler.minimum-allocation-mb", [32, 256, 512, 1536, 2048]);
  sometimes(0.05, "yarn.scheduler.minimum-allocation-vcores", [2]);
  sometimes(0.1, "yarn.scheduler.capacity.reservations-continue-look-all-nodes", [false]);
  sometimes(0.06, "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", [3_600_000]);
  if (hasGpus || chance(0.45)) Object.assign(settings, DOMINANT);
  if (hasGpus) settings["yarn.resource-types"] = GPU;
  return { cluster, settings, names };
}

/** Each property is given as a flag, with --conf, or in spark-defaults.conf, and sometimes in a weaker place too. */
function sparkCommand({ int, pick, chance }, queue, hasGpus) {
  const words = ["spark-submit", "--master", "yarn"];
  const defaults = {};
  const env = {};
  function set(odds, key, values, flag, variable) {
    if (!chance(odds)) return false;
    const places = [
      (value) => words.push("--conf", `spark.${key}=${value}`),
      (value) => Object.assign(defaults, { [`spark.${key}`]: `${value}` }),
    ];
    if (flag) places.push(...Array(3).fill((value) => words.push(...pick([[flag, value], [`${flag}=${value}`]]))));
    if (variable && chance(0.3)) places.push((value) => Object.assign(env, { [variable]: `${value}` }));
    for (let times = chance(0.15) ? 2 : 1; times > 0; times--) pick(places)(pick(values));
    return true;
  }
  const odd = ["4096", "1.5g", "400m", "2gb", "3Gi", "2097152k", "1t"];
  const size = (most) => (chance(0.06) ? pick(odd) : pick([`${int(1, most)}g`, `${int(1, 4)}G`, `${int(500, 9000)}m`]));
  set(queue ? 1 : 0, "yarn.queue", [queue], "--queue");
  set(0.55, "submit.deployMode", ["cluster", "cluster", "cluster", "client"], "--deploy-mode");
  set(0.9, "executor.memory", [size(16), size(8)], "--executor-memory", "SPARK_EXECUTOR_MEMORY");
  set(0.6, "executor.cores", [1, 2, 2, 3, 4, 5], "--executor-cores", "SPARK_EXECUTOR_CORES");
  set(0.85, "executor.instances", [int(1, 12), int(1, 40), chance(0.1) ? 0 : 6], "--num-executors");
  set(0.4, "driver.memory", [size(8)], "--driver-memory", "SPARK_DRIVER_MEMORY");
  set(0.15, "driver.cores", [2, 4], "--driver-cores");
  set(0.2, pick(["executor", "executor", "yarn.executor"]).concat(".memoryOverhead"), [128, 512, "1g", "2g"]);
  set(0.1, pick(["driver", "yarn.driver", "yarn.am"]).concat(".memoryOverhead"), [200, 1024, "2g"]);
  set(0.12, pick(["executor", "driver"]).concat(".memoryOverheadFactor"), [0.1875, 0.2, 0.4]);
  set(0.08, pick(["executor", "driver"]).concat(".minMemoryOverhead"), ["100m", "1g"]);
  set(0.12, "yarn.am.memory", ["1g", "2g", "3000"]);
  set(0.05, "yarn.am.cores", [2]);
  set(0.12, "executor.pyspark.memory", ["1g", "700"]);
  set(0.05, "task.cpus", [1, 2]);
  if (set(0.12, "memory.offHeap.size", ["1g", "2g", "1500m", "2048"])) set(0.8, "memory.offHeap.enabled", [true]);
  if (set(hasGpus ? 0.8 : 0.03, "executor.resource.gpu.amount", [1, 1, 2])) set(0.8, "task.resource.gpu.amount", [1]);
  if (set(0.15, "dynamicAllocation.enabled", [true, true, true, false])) {
    set(0.6, "dynamicAllocation.minExecutors", [0, 1, 4]);
    set(0.4, "dynamicAllocation.initialExecutors", [2, 9]);
    set(0.6, "dynamicAllocation.maxExecutors", [3, 20, 50]);
    if (set(0.2, "dynamicAllocation.shuffleTracking.enabled", [false])) set(0.6, "shuffle.service.enabled", [true]);
  }
  set(0.04, "executor.extraJavaOptions", ["-Xmx2g", "-Xss4m"]);
  if (chance(0.02))
    words.push(
      ...pick([
        ["--master", "yarn-cluster"],
        ["--executors", "3"],
        ["--conf", "spark.x"],
      ]),
    );
  words.push(pick(["app.jar", "app.py"]), ...(chance(0.05) ? ["--num-executors", "9"] : []));
  return { input: words.join(" "), defaults, env };
}

function plainApplication({ int, pick, chance }, queue = "default") {
  const size = (most) => ({ memory: pick([int(1, most) * 512, int(300, most * 512)]), vCores: pick([1, 1, 2, 4]) });
  const containers = { numAllocations: int(1, 50), resources: size(30) };
  return { input: { queue, ...(chance(0.7) && { master: size(12) }), containers }, env: {} };
}

export function applicationCases(random, count) {
  let shared;
  return Array.from({ length: count }, (_, index) => {
    if (index % GROUP === 0) shared = randomCluster(random);
    const { cluster, settings, names } = shared;
    const generate = random.chance(0.8) ? sparkCommand : plainApplication;
    const { input, defaults, env } = generate(random, random.pick(names), GPU in cluster[0]);
    const context = { cluster, settings: { ...settings, ...defaults }, ...(Object.keys(env).length > 0 && { env }) };
    return { id: `application-${index}`, kind: "application", input, context };
  });
}
