// Seeded queue layouts that are meant to load, in every capacity mode.
export const PREFIX = "yarn.scheduler.capacity.";
export const DOMINANT = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
export const MODES = ["percent", "weight", "percent-and-weight", "absolute", "mixed"];
const NAMES = ["etl", "bi", "ml", "adhoc", "prod", "dev", "default", "spark"];
const GPU = "yarn.io/gpu";

/** Queues, depth first: `{ path, name, parent, children }`. */
function grow(random, name = "root", parent = undefined, depth = 0) {
  const queue = { path: parent ? `${parent.path}.${name}` : name, name, parent, children: [] };
  const count = depth === 0 ? random.int(2, 4) : depth < 3 && random.chance(0.4 / depth) ? random.int(1, 3) : 0;
  const first = random.int(0, NAMES.length - 1);
  const branches = Array.from({ length: count }, (_, at) =>
    grow(random, NAMES[(first + at * 3) % NAMES.length], queue, depth + 1),
  );
  queue.children = branches.map(([child]) => child);
  return [queue, ...branches.flat()];
}

/** `count` positive numbers, in steps of `1 / scale`, that add up to `total`. */
function divide(random, total, count, scale = 1) {
  const weights = Array.from({ length: count }, () => random.int(1, 9));
  const sum = weights.reduce((a, b) => a + b);
  const parts = weights.map((weight) => Math.floor((total * scale * weight) / sum));
  parts[0] += total * scale - parts.reduce((a, b) => a + b);
  return parts.map((part) => part / scale);
}

const brackets = (amounts) => `[${Object.entries(amounts).map(([name, amount]) => `${name}=${amount}`)}]`;
const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

function mixedCapacity(random, room) {
  const part = (amount) =>
    random.pick([`${random.int(5, 70)}%`, `${random.int(1, 6)}w`, Math.floor((amount * random.int(5, 60)) / 100)]);
  return random.pick([
    () => `${random.int(5, 60)}`,
    () => `${random.int(1, 12) / 2}w`,
    () => brackets(mapValues(room, part)),
    () => brackets(mapValues(room, (amount) => Math.floor(amount / random.int(2, 6)))),
  ])();
}

/** Shares `room` among the children of `parent` for one label, and so on down. */
function share(random, keys, mode, parent, label, room) {
  const children = parent.children;
  if (children.length === 0) return;
  parent.style ??= mode === "percent-and-weight" ? random.pick(["percent", "weight"]) : mode;
  const style = parent.style;
  const percents = divide(random, 100, children.length, random.pick([1, 1, 10, 100]));
  const fill = parent.parent ? random.pick([0.7, 1]) : random.pick([0.6, 1, 1, 1.7]);
  children.forEach((child, at) => {
    const scope = label ? `${child.path}.accessible-node-labels.${label}` : child.path;
    const own = mapValues(room, (amount) => Math.floor((amount * fill * percents[at]) / 100));
    keys[`${scope}.capacity`] = {
      percent: () => `${percents[at]}`,
      weight: () => `${random.int(1, 40) / random.pick([1, 2, 10])}w`,
      absolute: () => brackets(own),
      mixed: () => mixedCapacity(random, room),
    }[style]();
    if (random.chance(0.3)) {
      const inBrackets = style === "absolute" || (style === "mixed" && random.chance(0.4));
      const ceiling = (amount) => (style === "mixed" && random.chance(0.5) ? `${random.int(30, 100)}%` : amount * 2);
      keys[`${scope}.maximum-capacity`] = inBrackets ? brackets(mapValues(own, ceiling)) : `${random.int(30, 100)}`;
    }
    if (random.chance(0.1)) keys[`${scope}.maximum-am-resource-percent`] = `${random.int(1, 20) / 20}`;
    share(random, keys, mode, child, label, own);
  });
}

/** Writes every capacity key of `layout.queues` afresh. */
export function shareOut(random, { keys, mode, queues, context }) {
  for (const queue of queues) {
    if (queue.children.length > 0) keys[`${queue.path}.queues`] = `${queue.children.map((child) => child.name)}`;
  }
  for (const [label, { vCores, ...rest }] of Object.entries({ "": context.cluster, ...context.partitions })) {
    share(random, keys, mode, queues[0], label, { ...rest, vcores: vCores });
  }
}

/** A layout: its `queues`, its `keys` without their prefix, and the `context` to judge it in. */
export function layout(random, mode) {
  const nodes = (gpus) => ({
    memory: random.int(8, 900) * random.pick([1024, 1000]),
    vCores: random.int(8, 400),
    ...(gpus && { [GPU]: random.int(1, 32) }),
  });
  const gpus = random.chance(0.12);
  const context = { cluster: nodes(gpus), settings: gpus ? { "yarn.resource-types": GPU } : {} };
  if (random.chance(0.25)) context.partitions = { gpu: nodes(gpus), ...(random.chance(0.3) && { ssd: nodes(gpus) }) };
  const keys = {};
  if (gpus || random.chance(0.4)) keys["resource-calculator"] = DOMINANT;
  if (mode === "mixed") keys["legacy-queue-mode.enabled"] = "false";
  const made = { mode, queues: grow(random), keys, context };
  shareOut(random, made);
  return made;
}

export const withPrefix = (keys) =>
  Object.fromEntries(Object.entries(keys).map(([key, value]) => [PREFIX + key, value]));

/** `leaves` leaf queues, ten to a parent: the input of the timing runs. */
export function timingInput(leaves, leafKeys = {}) {
  const keys = {};
  const fan = (path, left) => {
    if (left <= 1) {
      for (const [key, value] of Object.entries(leafKeys)) keys[`${path}.${key}`] = value;
      return;
    }
    const names = Array.from({ length: 10 }, (_, at) => `q${at}`);
    keys[`${path}.queues`] = `${names}`;
    for (const name of names) {
      keys[`${path}.${name}.capacity`] = "10";
      fan(`${path}.${name}`, left / 10);
    }
  };
  fan("root", leaves);
  return withPrefix(keys);
}
