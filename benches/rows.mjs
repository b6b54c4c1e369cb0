// Seeded rows for each ordered kind, with the comparator that a JavaScript programmer would write for them.
import { seeded } from "../tests/conformance/random.mjs";

const resource = ({ int, pick }) => ({ memory: 512 * int(1, 64), vCores: pick([1, 2, 4, 8]) });
const byResource = (a, b) => a.memory - b.memory || a.vCores - b.vCores;
const CUSTOM = ["disk", "ssd"];

export const KINDS = {
  "reservation-request": {
    row(random, fewTies) {
      const concurrency = random.pick([1, 2, 4, 5, 8, 10]);
      const numContainers = concurrency * random.int(1, fewTies ? 8000 : 200);
      return { capability: resource(random), numContainers, concurrency, duration: 1000 * random.int(60, 7200) };
    },
    faults: [
      (row) => ({ ...row, numContainers: 0 }),
      (row) => ({ ...row, numContainers: 7 * row.numContainers + 1, concurrency: 7 }),
      ({ duration, ...row }) => ({ ...row, durration: duration }),
      (row) => ({ ...row, duration: String(row.duration) }),
    ],
    compare: (a, b) =>
      a.numContainers - b.numContainers || a.concurrency - b.concurrency || byResource(a.capability, b.capability),
  },
  "resource-sizing": {
    row: (random) => ({
      numAllocations: random.int(1, 500),
      resources: { memory: 1024 * random.int(1, 8), vCores: 1 },
    }),
    faults: [
      (row) => ({ ...row, numAllocations: 1.5 }),
      ({ numAllocations, resources }) => ({ numAllocation: numAllocations, resources }),
      (row) => ({ ...row, numAllocations: String(row.numAllocations) }),
    ],
    compare: (a, b) => (a.numAllocations ?? 1) - (b.numAllocations ?? 1) || byResource(a.resources, b.resources),
  },
  bundle: {
    row({ int, pick, chance }) {
      const bundle = { CPU: pick([0.5, 1, 2, 4, 8, 16]), memory: 2 ** 28 * int(1, 64) };
      if (chance(0.5)) bundle.GPU = pick([0.25, 0.5, 1, 2, 4]);
      if (chance(0.1)) bundle[pick(CUSTOM)] = int(1, 4);
      return bundle;
    },
    faults: [
      (row) => ({ ...row, CPU: 0 }),
      (row) => ({ ...row, GPU: 1.5 }),
      (row) => ({ ...row, CPU: String(row.CPU) }),
    ],
    compare: (a, b) =>
      (b.GPU ?? 0) - (a.GPU ?? 0) ||
      (b.disk ?? 0) - (a.disk ?? 0) ||
      (b.ssd ?? 0) - (a.ssd ?? 0) ||
      b.memory - a.memory ||
      b.CPU - a.CPU,
  },
};

/**
 * Rows as a program would have them after `JSON.parse`. With `wrongEvery` 10, every tenth has one fault. With `fewTies`,
 * requests have counts up to 80,000, so that a comparator seldom gets past its first field.
 */
export function rows(kind, count, { wrongEvery = Infinity, seed = 1, fewTies = false } = {}) {
  const { row, faults } = KINDS[kind];
  const random = seeded(seed);
  const sound = () => row(random, fewTies);
  const make = (_, index) => ((index + 1) % wrongEvery === 0 ? random.pick(faults)(sound()) : sound());
  return JSON.parse(JSON.stringify(Array.from({ length: count }, make)));
}
