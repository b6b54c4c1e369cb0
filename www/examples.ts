// The first example of each kind is what a new visitor sees, so it has a mistake or two to fix.

import type { Draft } from "willitfit/element/slim";
import { contextDraft, newDraft } from "../src/js/element/model/draft.js";
import { EDITORS } from "../src/js/element/views/editors.js";
import { DEPLOYMENTS, HADOOP_JAR, PYSPARK, ROLLOUTS, SPARK_SUBMIT, TRIALS } from "./programs.js";

export interface Example {
  readonly title: string;
  make(): { value: unknown; context: Record<string, unknown> };
}

const GIB = 1024 ** 3;
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const PREFIX = "yarn.scheduler.capacity.";

const example = (title: string, value: unknown, context = {}): Example => ({ title, make: () => ({ value, context }) });
const blank = (value: unknown, context = {}) => example("Start blank", value, context);

const python = { api: "python" };
const gpuNodes = [
  { name: "gpu-worker", count: 2, resources: { CPU: 32, GPU: 4, memory: 256 * GIB } },
  { name: "head", resources: { CPU: 8, memory: 32 * GIB } },
];

const schedulerXml = (keys: Record<string, string>) =>
  `<configuration>\n${Object.entries(keys)
    .map(
      ([key, value]) => `  <property>\n    <name>${PREFIX}${key}</name>\n    <value>${value}</value>\n  </property>\n`,
    )
    .join("")}</configuration>\n`;

const cluster = { memory: 512 * 1024, vCores: 128 };

const workers = {
  cluster: [{ memory: 52 * 1024, vCores: 16, count: 10 }],
  settings: "yarn.scheduler.maximum-allocation-mb=53248\nyarn.scheduler.maximum-allocation-vcores=16\n",
};

const reservable = `yarn.resourcemanager.reservation-system.enable=true
${PREFIX}root.queues=adhoc,pipelines
${PREFIX}root.adhoc.capacity=50
${PREFIX}root.pipelines.capacity=50
${PREFIX}root.pipelines.reservable=true
`;

const stage = (gib: number, numContainers: number, concurrency: number, minutes: number) => ({
  capability: { memory: gib * 1024, vCores: 1 },
  numContainers,
  concurrency,
  duration: minutes * MINUTE,
});

const tonight = (title: string, requests: unknown[], context = {}): Example => ({
  title,
  make() {
    const arrival = new Date().setHours(25, 0, 0, 0);
    const value = { queue: "pipelines", arrival, deadline: arrival + 5 * HOUR, interpreter: "R_ORDER", requests };
    return { value, context };
  },
});

export const EXAMPLES = {
  "placement-group": [
    example(
      "Training on two GPU nodes",
      {
        name: "train",
        strategy: "STRICT_SPREAD",
        bundles: [{ CPU: 2, memory: 8 * GIB }, ...Array(3).fill({ CPU: 12, GPU: 2 })],
      },
      { ...python, nodes: gpuNodes },
    ),
    example("A placement that PACK misses", 'pg = placement_group([{"GPU": 0.6}] * 3, strategy="PACK")\n', {
      ...python,
      nodes: [{ count: 2, resources: { CPU: 8, GPU: 2 } }],
    }),
    example(
      "A script with a misspelt resource",
      `from ray.util.placement_group import placement_group

workers = 4
bundles = [{"CPU": 1}] + [{"CPU": 4, "gpu": 1} for _ in range(workers)]
pg = placement_group(bundles, strategy="SPREAD")
`,
      { ...python, nodes: gpuNodes },
    ),
    blank({ strategy: "PACK", bundles: [{ CPU: 1 }] }, python),
  ],
  "call-options": [
    example(
      "A task that forgets its default CPU",
      { resources: { GPU: 1 }, bundleIndex: 1, group: { strategy: "PACK", bundles: [{ CPU: 2 }, { GPU: 1 }] } },
      { ...python, target: "task", nodes: gpuNodes },
    ),
    example("An actor too large for any node", "@ray.remote(num_cpus=8, num_gpus=8)\nclass Trainer:\n    pass\n", {
      ...python,
      nodes: gpuNodes,
    }),
    blank({ resources: { CPU: 1 } }, python),
  ],
  "ray-job": [
    example("Actors that never all start", ROLLOUTS, { nodes: gpuNodes }),
    example("Tune trials that take turns", TRIALS, { nodes: gpuNodes }),
    example("A Serve application", DEPLOYMENTS, { nodes: gpuNodes }),
    blank(""),
  ],
  "capacity-scheduler": [
    example(
      "Shares that add up to 110",
      schedulerXml({
        "root.queues": "prod,analytics,dev",
        "root.prod.capacity": "60",
        "root.prod.queues": "etl,serving",
        "root.prod.etl.capacity": "70",
        "root.prod.serving.capacity": "30",
        "root.analytics.capacity": "30",
        "root.analytics.maximum-capacity": "60",
        "root.dev.capacity": "20",
        "root.dev.maximum-capcity": "40",
      }),
      { cluster },
    ),
    example(
      "Weights, as key=value lines",
      `${PREFIX}root.queues=prod,dev\n${PREFIX}root.prod.capacity=3w\n${PREFIX}root.dev.capacity=1w\n`,
      { cluster },
    ),
    blank(""),
  ],
  application: [
    example("A Spark job that gets 19 of 29 executors", SPARK_SUBMIT, workers),
    example("A PySpark script with oversized executors", PYSPARK, workers),
    example("A MapReduce job", HADOOP_JAR, workers),
    blank(""),
  ],
  reservation: [
    tonight("A nightly pipeline", [stage(4, 40, 10, 45), stage(8, 24, 24, 90), stage(2, 10, 4, 30)], {
      cluster,
      settings: reservable,
    }),
    tonight("Start blank", [stage(1, 1, 1, 10)]),
  ],
  "resource-sizing": [
    example(
      "Executors that get rounded up",
      { numAllocations: 20, resources: { memory: 4500, vCores: 4 } },
      { settings: "yarn.resourcemanager.placement-constraints.handler=scheduler\n" },
    ),
    blank({ resources: { memory: 1024, vCores: 1 } }),
  ],
  "queue-configurations": [
    example("A percentage typed for a fraction", {
      capacity: 70,
      maxCapacity: 1,
      absoluteCapacity: 0.35,
      absoluteMaxCapacity: 0.5,
      maxAMPercentage: 0.1,
      effectiveMinCapacity: { memory: 35_840, vCores: 35 },
      effectiveMaxCapacity: { memory: 51_200, vCores: 50 },
    }),
    blank({}),
  ],
} satisfies Record<string, [Example, ...Example[]]>;

export type PageKind = keyof typeof EXAMPLES;

/** In the order of the tabs. */
export const PAGE_KINDS = Object.keys(EXAMPLES) as PageKind[];

export const exampleDraft = (kind: PageKind, example: Example): Draft => {
  const { value, context } = example.make();
  return { ...newDraft(kind, value, contextDraft(context)), isExample: true };
};

const CONTEXTS = PAGE_KINDS.flatMap((kind) => EXAMPLES[kind].map((example) => [kind, example.make().context] as const));

/** Those of every example of a tab's system. */
export const exampleContexts = (kind: PageKind): Record<string, unknown>[] =>
  CONTEXTS.filter(([other]) => EDITORS[other].system === EDITORS[kind].system).map(([, context]) => context);

export const isPageKind = (name: unknown): name is PageKind =>
  typeof name === "string" && Object.hasOwn(EXAMPLES, name);
