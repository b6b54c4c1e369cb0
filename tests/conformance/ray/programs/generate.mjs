// Whole programs from a seed, in plans that each share one cluster.
import { readdirSync, readFileSync } from "node:fs";
import { seeded } from "../../random.mjs";
import { CORE } from "./core.mjs";
import { LIBRARIES } from "./libraries.mjs";
import { Room } from "./room.mjs";
import { Script } from "./script.mjs";

const nodesOf = (...all) => all.map((resources) => ({ resources: { ...resources, memory: 8 * 2 ** 30 } }));
export const CLUSTERS = {
  small: nodesOf({ CPU: 2, GPU: 1 }),
  large: nodesOf({ CPU: 4, GPU: 2, licence: 1 }),
  mixed: nodesOf({ CPU: 2 }, { CPU: 2, GPU: 1 }),
  headed: nodesOf({ CPU: 0 }, { CPU: 3, GPU: 1 }, { CPU: 3, GPU: 1 }),
  library: nodesOf({ CPU: 3, GPU: 1 }),
};
export const FULL_COUNT = 160;
const LIBRARY_PROGRAMS = { serve: 8, train: 6, tune: 4, data: 8 };
const CORE_CLUSTERS = ["small", "large", "mixed", "headed"];

/** Each program has a seed of its own, so its id alone decides its text. */
function program(seed, cluster, family, write, index) {
  const id = `${family}-${cluster}-${seed}-${index}`;
  const random = seeded([...id].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 0));
  const script = new Script(random);
  write(script, new Room(random, CLUSTERS[cluster]), index % 2 === 1);
  return { id, ...script.finish() };
}

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** A count below the full one takes its share of a list, and at least two. The seed decides where that starts. */
export function share(list, seed, count) {
  const length = Math.min(list.length, Math.max(2, Math.ceil((list.length * count) / FULL_COUNT)));
  return length === list.length ? list : times(length, (index) => list[(seed * length + index) % list.length]);
}

function corePlans(seed, count) {
  const families = Object.entries(CORE);
  const each = Math.ceil(Math.max(count, FULL_COUNT) / CORE_CLUSTERS.length / families.length);
  return CORE_CLUSTERS.map((cluster) => {
    const ofIndex = (index) => families.map(([family, write]) => program(seed, cluster, family, write, index));
    const all = times(each, ofIndex).flat();
    const programs = share(all, seed + CORE_CLUSTERS.indexOf(cluster), count);
    return { nodes: CLUSTERS[cluster], imports: [], idleSeconds: 3, programs };
  });
}

/** The libraries act on timers of their own, so their clusters must be idle for longer. */
function libraryPlans(seed, count) {
  return Object.entries(LIBRARIES).map(([library, forms]) => {
    const all = times(LIBRARY_PROGRAMS[library], (index) =>
      program(seed, "library", library, forms[Math.floor(index / 2) % forms.length], index),
    );
    return { nodes: CLUSTERS.library, imports: [`ray.${library}`], idleSeconds: 8, programs: share(all, seed, count) };
  });
}

/** Programs written by hand, each for one rule that the generator does not reach. */
function writtenPlan(seed, count) {
  const folder = new URL("written/", import.meta.url);
  const read = (name) => ({ id: name, text: readFileSync(new URL(name, folder), "utf8"), args: [], env: {} });
  const programs = share(readdirSync(folder), seed, count).map(read);
  return { nodes: CLUSTERS.small, imports: [], idleSeconds: 5, programs };
}

/** About `count` programs of Ray's core, a few of each library, and the written ones. */
export const programPlans = (seed, count) => [
  ...corePlans(seed, count),
  ...libraryPlans(seed, count),
  writtenPlan(seed, count),
];
