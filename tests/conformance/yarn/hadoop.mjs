// Starts a real Hadoop ResourceManager and Spark (the harness in java/) in a network namespace that has only loopback.
// Needs Linux, Java 17, Maven, curl and iproute2.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onLoopback } from "../loopback.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const JARS = here("../../../.cache/hadoop-3.5.0-spark-4.3.0");
const SCHEDULER = "yarn.scheduler.capacity.";
const ONE_QUEUE = { [`${SCHEDULER}root.queues`]: "default", [`${SCHEDULER}root.default.capacity`]: "100" };
const AMPLE_NODE = { memory: 2 ** 24, vCores: 4096 };
const OPENED = ["java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch"];
const QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms512m"];
const SPARK_ENVIRONMENT = {
  LOCAL_DIRS: "local",
  PYSPARK_ARCHIVES_PATH: "local:/pyspark.zip",
  SPARK_YARN_STAGING_DIR: "staging",
  SPARK_LOCAL_IP: "127.0.0.1",
  SPARK_LOCAL_HOSTNAME: "127.0.0.1",
};

function fetchJars() {
  if (existsSync(JARS)) return;
  const goal = ["dependency:copy-dependencies", `-DoutputDirectory=${JARS}.part`];
  execFileSync("mvn", ["--batch-mode", "--quiet", "--file", here("pom.xml"), ...goal], { stdio: "inherit" });
  renameSync(`${JARS}.part`, JARS);
}

const escapeXml = (text) => String(text).replace(/[<>&\r]/g, (character) => `&#${character.charCodeAt(0)};`);

/** A map of Hadoop keys as a configuration file. Text is taken to be one already. */
function toXml(keys = {}) {
  if (typeof keys === "string") return keys;
  const property = ([name, value]) =>
    `<property><name>${escapeXml(name)}</name><value>${escapeXml(value)}</value></property>\n`;
  return `<configuration>\n${Object.entries(keys).map(property).join("")}</configuration>\n`;
}

function queueSetup({ input, context: { cluster, partitions, settings, previous } }) {
  return { site: toXml(settings), scheduler: toXml(previous ?? input), nodes: { "": cluster, ...partitions } };
}

/** Sends each of `settings` to the file where it belongs. */
function requestSetup({ context: { cluster, settings = {} } }, rest = false) {
  const keys = (scheduler) =>
    Object.fromEntries(Object.entries(settings).filter(([key]) => key.startsWith(SCHEDULER) === scheduler));
  const queues = `${SCHEDULER}root.queues` in settings ? {} : ONE_QUEUE;
  const otherTypes = settings["yarn.resource-types"]?.split(",").map((type) => [type, 4096]) ?? [];
  const node = cluster ?? { ...AMPLE_NODE, ...Object.fromEntries(otherTypes) };
  return { site: toXml(keys(false)), scheduler: toXml({ ...queues, ...keys(true) }), nodes: { "": node }, rest };
}

/** The nodes are offered in an order of the harness's choosing, to a ResourceManager that is no longer young. */
function applicationSetup({ context: { cluster, settings } }) {
  const hadoop = Object.entries(settings).filter(([key]) => !key.startsWith("spark."));
  const controlled = {
    [`${SCHEDULER}schedule-asynchronously.enable`]: "false",
    "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms": "0",
  };
  const context = { settings: { ...controlled, ...Object.fromEntries(hadoop) } };
  return { ...requestSetup({ context }), nodes: {}, groups: cluster };
}

/** One Java process, which runs one ResourceManager at a time. */
function startHarness(classes, flags) {
  const folder = mkdtempSync(join(classes, "run-"));
  const opens = OPENED.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`);
  const java = ["java", "-Xmx2g", "-XX:+ExitOnOutOfMemoryError", ...opens, ...flags];
  const harness = [`-Djava.io.tmpdir=${folder}`, "-cp", `${folder}:${classes}:${JARS}/*`, "Harness", folder];
  const child = spawn(...onLoopback(...java, ...harness), {
    cwd: folder,
    env: { ...process.env, ...SPARK_ENVIRONMENT },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const { value, done } = await replies.next();
      if (done) throw new Error("The Hadoop harness ended early.");
      const { result, failure } = JSON.parse(value);
      if (failure) throw new Error(`The Hadoop harness failed: ${failure}`);
      return result;
    },
    stop() {
      child.stdin.end();
      return closed;
    },
  };
}

export function startHadoop() {
  fetchJars();
  const classes = mkdtempSync(join(tmpdir(), "willitfit-hadoop-"));
  const sources = readdirSync(here("java")).map((name) => here(`java/${name}`));
  execFileSync("javac", ["-proc:none", "-nowarn", "-cp", `${JARS}/*`, "-d", classes, ...sources], { stdio: "inherit" });

  // The planner's constants keep the resource types that they first saw, so each set of types has its own process.
  const harnesses = new Map();
  function ask({ kind, context }, request) {
    const types = kind === "capacity-scheduler" ? kind : context.settings?.["yarn.resource-types"];
    const flags = kind === "application" ? QUICK_START : [];
    const key = `${types} ${flags}`;
    if (!harnesses.has(key)) harnesses.set(key, startHarness(classes, flags));
    return harnesses.get(key).ask(request);
  }

  return {
    /**
     * What Hadoop does with a case, as its `expect`, plus a `reason` if it says no.
     * Reservations and sizings in a row that have the same context share a ResourceManager, which is much quicker.
     */
    expect(testCase) {
      const { kind: task, input, context } = testCase;
      if (task === "application") {
        // Generated commands need no quotes, so their words are what a shell would pass.
        const job = typeof input === "string" ? { words: input.trim().split(" ").slice(1) } : { record: input };
        const defaults = Object.entries(context.settings).filter(([key]) => key.startsWith("spark."));
        const spark = { defaults: defaults.map((entry) => `${entry.join(" ")}\n`).join(""), env: context.env ?? {} };
        return ask(testCase, { task, setup: applicationSetup(testCase), ...job, ...spark });
      }
      if (task !== "capacity-scheduler") {
        return ask(testCase, { task, setup: requestSetup(testCase), input, existing: context.existing ?? [] });
      }
      return ask(testCase, { task, setup: queueSetup(testCase), refresh: context.previous && toXml(input) });
    },

    /** The warm median, in milliseconds, of refreshing a scheduler file or of planning a reservation. */
    time(testCase) {
      return testCase.kind === "reservation"
        ? ask(testCase, { task: "time-planner", setup: requestSetup(testCase), input: testCase.input })
        : ask(testCase, { task: "time-refresh", setup: queueSetup(testCase) });
    },

    /** Runs `text`, a "java" or "shell" export of the case's input, and tells what reached the ResourceManager. */
    runExport(testCase, language, text) {
      const setup = requestSetup(testCase, testCase.kind === "reservation");
      return ask(testCase, { task: "export", setup, queue: testCase.input.queue, language, text });
    },

    async stop() {
      for (const harness of harnesses.values()) await harness.stop();
      rmSync(classes, { recursive: true });
    },
  };
}
