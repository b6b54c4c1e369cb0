// Seeded `capacity-scheduler` cases, without their verdicts.

import { print } from "willitfit";
import { handWritten } from "./files.mjs";
import { layout, MODES, shareOut, timingInput, withPrefix } from "./layouts.mjs";
import { slip } from "./slips.mjs";

const KIND = "capacity-scheduler";
const FAMILIES = ["layout", "slip", "slip", "refresh", "slip", "slip", "refresh", "slip", "file"];

const stopOrNot = (random, previous, keys, { path }) => {
  const file = random.pick([previous, previous, keys, {}]);
  file[`${path}.state`] = random.pick(["STOPPED", "STOPPED", "stopped"]);
};
const addChild = (parent) =>
  parent.children.push({ path: `${parent.path}.fresh`, name: "fresh", parent, children: [] });

/** What people change between the running file and the next. Each may also touch `previous`. */
const REVISIONS = [
  () => {},
  (random, { queues, keys }, previous) => {
    const queue = random.pick(queues);
    if (queue.children.length === 0) stopOrNot(random, previous, keys, queue);
    addChild(queue);
  },
  (random, { queues, keys }, previous) => {
    const queue = random.pick(queues.slice(1));
    queue.parent.children = queue.parent.children.filter((child) => child !== queue);
    delete keys[`${queue.parent.path}.queues`];
    stopOrNot(random, previous, keys, queue);
  },
  (random, { queues, keys }, previous) => {
    const key = `${random.pick(queues).path}.maximum-allocation-mb`;
    for (const file of [previous, keys]) if (random.chance(0.7)) file[key] = random.pick(["2048", "4096", "8192"]);
  },
  (random, { queues, keys }, previous) => {
    const { path, parent } = random.pick(queues.slice(1));
    previous[`${parent.path}.state`] = "STOPPED";
    keys[`${path}.state`] = "RUNNING";
    if (random.chance(0.5)) keys[`${parent.path}.state`] = "RUNNING";
  },
  (random, { queues, keys }, previous) => {
    const { path } = random.pick(queues.filter((queue) => queue.children.length === 0));
    const flags = ["auto-create-child-queue.enabled", "auto-queue-creation-v2.enabled", "reservable"];
    for (const file of [previous, keys]) if (random.chance(0.7)) file[`${path}.${random.pick(flags)}`] = "true";
    if (random.chance(0.5)) previous[`${path}.state`] = "STOPPED";
  },
  (random, { keys }) => {
    if (random.chance(0.5)) keys["legacy-queue-mode.enabled"] = "false";
    else delete keys["resource-calculator"];
  },
];

function refresh(random, made) {
  // Absolute maximums are drawn freely, so they could stop the first file from loading at all.
  for (const key of Object.keys(made.keys))
    if (made.keys[key].startsWith("[") && /maximum/.test(key)) delete made.keys[key];
  const previous = { ...made.keys };
  random.pick(REVISIONS)(random, made, previous);
  for (const queue of made.queues) if (random.chance(0.3)) delete queue.style;
  shareOut(random, made);
  made.context.previous = withPrefix(previous);
}

/** `count` cases: layouts as drawn, layouts with slips, refreshes, and files with the quirks of XML. */
export function queueCases(random, count) {
  return Array.from({ length: count }, (_, at) => {
    const made = layout(random, random.pick(MODES));
    const family = FAMILIES[at % FAMILIES.length];
    if (family === "refresh") refresh(random, made);
    if (family === "slip") for (let left = random.pick([1, 1, 2]); left > 0; left--) slip(random, made);
    const id = `queues-${family}-${made.mode}-${at}`;
    const keys = withPrefix(made.keys);
    return { id, kind: KIND, input: family === "file" ? handWritten(random, keys) : keys, context: made.context };
  });
}

export function queueTimings() {
  const context = { cluster: { memory: 10240000, vCores: 10000 }, settings: {} };
  const files = {
    queues: { "maximum-capacity": "50", "user-limit-factor": "2" },
    "queues, a warning and a fix for each": { "maximum-capacity": "50", state: "RUNNING" },
  };
  return Object.entries(files).flatMap(([name, leafKeys]) =>
    [10, 100, 1000].map((leaves) => ({
      name: `${leaves} ${name}`,
      kind: KIND,
      input: print(KIND, timingInput(leaves, leafKeys), "xml"),
      context,
    })),
  );
}
