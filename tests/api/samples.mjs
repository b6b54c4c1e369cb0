// One sound record of each kind, with a context that exercises it, and ways to spoil them.
const resource = { memory: 2048, vCores: 1 };
const stage = { capability: resource, numContainers: 10, concurrency: 2, duration: 600_000 };
const group = {
  bundles: [
    { CPU: 2, GPU: 0.5 },
    { CPU: 1, disk: 1 },
  ],
  strategy: "SPREAD",
};
const nodes = [{ resources: { CPU: 4, GPU: 2, disk: 2 }, used: { CPU: 1 }, labels: { zone: "a" }, count: 2 }];
const cluster = { memory: 102_400, vCores: 100 };
const key = (name) => `yarn.scheduler.capacity.root.${name}`;
const layout = {
  [key("queues")]: "a,r",
  [key("a.capacity")]: "40",
  [key("r.capacity")]: "60",
  [key("r.reservable")]: "true",
};
const reservation = {
  queue: "r",
  arrival: 2e12,
  deadline: 2e12 + 3_600_000,
  interpreter: "R_ORDER",
  requests: [stage, { ...stage, numContainers: 4 }],
};
const settings = { ...layout, "yarn.resourcemanager.reservation-system.enable": "true" };

export const SAMPLES = {
  resource: [resource, {}],
  "reservation-request": [stage, {}],
  "resource-sizing": [
    { numAllocations: 3, resources: resource },
    { settings: { "yarn.resourcemanager.placement-constraints.handler": "scheduler" } },
  ],
  reservation: [reservation, { now: 1e12, cluster, settings, existing: [reservation] }],
  "queue-configurations": [
    { capacity: 0.5, absoluteCapacity: 0.25, maxCapacity: 1, absoluteMaxCapacity: 1, maxAMPercentage: 0.1 },
    {},
  ],
  "capacity-scheduler": [layout, { cluster, previous: layout }],
  bundle: [group.bundles[0], { api: "java" }],
  "placement-group": [group, { api: "python", nodes, copies: 2 }],
  "call-options": [
    { resources: { CPU: 1 }, group, bundleIndex: 0 },
    { api: "python", target: "actor", nodes },
  ],
};

export const JSON_ODDITIES = [
  null,
  true,
  0,
  -1,
  3,
  7,
  70,
  0.5,
  1.5,
  1e-9,
  2 ** 31,
  2 ** 53,
  -(2 ** 63),
  1e300,
  "",
  " ",
  "2",
  "8 GiB",
  "gpu",
  "😀",
  [],
  [[]],
  {},
  { a: 1 },
];

/** A copy with one value replaced by an oddity, or one key misspelt or removed. */
export function spoiled(value, random, oddities = JSON_ODDITIES) {
  const entries = value?.constructor === Object || Array.isArray(value) ? Object.entries(value) : [];
  if (entries.length === 0 || random.chance(0.05)) return random.pick(oddities);
  const entry = random.pick(entries);
  if (random.chance(0.1)) entries.splice(entries.indexOf(entry), 1);
  else if (random.chance(0.15)) entry[0] = random.pick([entry[0].toLowerCase(), `${entry[0]}s`, "__proto__"]);
  else entry[1] = spoiled(entry[1], random, oddities);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
