// Every kind at a usual size and at ten times that, as a value and as text, sound and full of errors.
import { print } from "willitfit";
import { scalingCases } from "../tests/conformance/ray/scaling.mjs";
import { timingInput } from "../tests/conformance/yarn/queues/layouts.mjs";
import { rows } from "./rows.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const cluster = { memory: 2 ** 30, vCores: 2 ** 20 };

/** Every number made negative and every share made a word, so that nearly each field has a problem. */
const ruined = (value) =>
  JSON.parse(JSON.stringify(value), (key, part) => {
    if (typeof part === "number" && !/arrival|deadline/.test(key)) return -part - 1;
    return key.endsWith("capacity") ? "half" : part;
  });

const LISTS = {
  resource: (size) => rows("resource-sizing", size).map(({ resources }) => resources),
  "reservation-request": (size) => rows("reservation-request", size),
  "resource-sizing": (size) => rows("resource-sizing", size),
  bundle: (size) => rows("bundle", size),
  "queue-configurations": (size) =>
    times(size, (index) => ({
      capacity: 0.5,
      absoluteCapacity: (index % 97) / 200,
      maxCapacity: 1,
      absoluteMaxCapacity: 1,
    })),
  "call-options": (size) => rows("bundle", size).map((resources) => ({ resources })),
};

const RECORDS = {
  "placement-group": [
    100,
    "python",
    (size) => ({ bundles: rows("bundle", size), strategy: "SPREAD" }),
    (size) => ({
      api: "python",
      nodes: [{ count: size / 2, resources: { CPU: 64, GPU: 8, memory: 2 ** 38, disk: 9, ssd: 9 } }],
    }),
  ],
  reservation: [
    20,
    "xml",
    (size) => ({
      queue: "q",
      arrival: 2e12,
      deadline: 2e12 + 864e5,
      interpreter: "R_ALL",
      requests: rows("reservation-request", size).map((stage) => ({
        ...stage,
        capability: { memory: 1024, vCores: 1 },
      })),
    }),
    () => ({ now: 0, cluster }),
  ],
  "capacity-scheduler": [100, "xml", (size) => timingInput(size), () => ({ cluster })],
};

/** `{ name, kind, list, sizes: [{ input, context }, { input, context }] }` */
export function workloads() {
  const lists = Object.entries(LISTS).map(([kind, make]) => [kind, [1000, "json", make, () => ({})], true]);
  return [...lists, ...Object.entries(RECORDS)].flatMap(([kind, [usual, format, make, context], list = false]) => {
    const asText = (value) => (list ? JSON.stringify(value) : print(kind, value, format));
    const forms = {
      value: (value) => value,
      [format]: asText,
      [`${format}, all wrong`]: (value) => asText(ruined(value)),
    };
    return Object.entries(forms).map(([form, shape]) => ({
      name: `${kind}, ${usual}, ${form}`,
      kind,
      list,
      sizes: [usual, 10 * usual].map((size) => ({ input: shape(make(size)), context: context(size) })),
    }));
  });
}

export function placements() {
  const [small, large] = [scalingCases(1000, 100), scalingCases(10_000, 1000)];
  return small.map((sample, index) => ({
    name: sample.name,
    kind: "placement-group",
    list: false,
    sizes: [sample, large[index]],
  }));
}
