// Random clusters, and groups and calls that are sized to be near the edge of fitting them.
import { Oracle } from "./oracle.mjs";

const STRATEGIES = ["PACK", "PACK", "PACK", "SPREAD", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"];
const SELECTORS = ["a", "b", "!a", "in(a,b)", "in(b, c)", "!in(a,c)"];
const AIMS = ["placed", "placed", "placed", "placed", "after-retries", "missed", "missed", "impossible", "busy"];
const CUSTOM = ["disk", "licence", "NPU"];

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function randomNodes({ int, pick, chance }) {
  const nodes = [];
  for (let left = int(2, 4); left > 0; left--) {
    const resources = { CPU: int(2, 8), memory: pick([1, 2, 4]) * 1e9 };
    if (chance(0.7)) resources.GPU = pick([1, 2, 2, 4]);
    for (const name of CUSTOM) if (chance(0.55)) resources[name] = int(1, 3);
    const labels = chance(0.85) ? { zone: pick(["a", "a", "b", "c"]) } : {};
    const twin = nodes.length > 0 && chance(0.25);
    nodes.push({ resources: twin ? pick(nodes).resources : resources, labels });
  }
  return nodes;
}

function randomBundle({ pick, chance }, flavour) {
  if (flavour === "fractions") return { GPU: pick([0.25, 0.3, 0.4, 0.5, 0.57, 0.6, 0.7, 1]) };
  const bundle = { CPU: pick([0.5, 1, 1, 2, 2, 3, 4]) };
  if (flavour === "custom") bundle[pick(CUSTOM)] = pick([0.5, 1, 1]);
  if (flavour !== "mixed") return bundle;
  if (chance(0.4)) bundle.GPU = pick([0.25, 0.5, 0.6, 1, 1, 2]);
  if (chance(0.25)) bundle.memory = pick([0.5, 1, 2]) * 1e9;
  if (chance(0.15)) bundle[pick(CUSTOM)] = pick([0.5, 1]);
  return bundle;
}

function randomGroup(random, most) {
  const { int, pick, chance } = random;
  const strategy = pick(STRATEGIES);
  const flavour = pick(["cpu", "fractions", "custom", "mixed", "mixed"]);
  const size = strategy.startsWith("STRICT") ? int(1, Math.min(most, 3)) : int(Math.min(most, 3) - 1, most);
  const group = { bundles: times(size, () => randomBundle(random, flavour)) };
  if (chance(0.25)) group.bundleLabelSelector = times(size, () => (chance(0.5) ? { zone: pick(SELECTORS) } : {}));
  if (chance(0.12)) group.topologyStrategy = { zone: "STRICT_PACK", "ray.io/node-id": strategy };
  else group.strategy = strategy;
  return group;
}

function anyPlacement(random, idleNodes) {
  const { int, chance } = random;
  const occupy = (node) => (chance(0.6) ? { ...node, used: { CPU: int(1, node.resources.CPU) } } : node);
  const nodes = chance(0.12) ? idleNodes.map(occupy) : idleNodes;
  const copies = chance(0.15) ? int(2, 3) : 1;
  return { input: randomGroup(random, copies > 1 ? 2 : 6), context: { api: "python", nodes, copies } };
}

/** A group with its context. Most random groups are plainly too large, so it draws until the placement is one that it aims at. */
export function randomPlacement(random, nodes) {
  const aim = random.pick(AIMS);
  for (let draws = 1; ; draws++) {
    const drawn = anyPlacement(random, nodes);
    if (draws === 60 || new Oracle(drawn.input, drawn.context).verdict().placement === aim) return drawn;
  }
}

function randomCall(random, nodes) {
  const { int, pick, chance } = random;
  const input = { resources: {} };
  if (chance(0.6)) input.resources.CPU = pick([0, 0, 0, 0.5, 0.5, 1, 1, 1.5, 2, 9, 0.00001]);
  if (chance(0.3)) input.resources[pick(["GPU", ...CUSTOM])] = pick([0, 0.5, 1, 1, 1.5, 5]);
  if (chance(0.6)) {
    input.group = { bundles: times(int(1, 2), () => randomBundle(random, "mixed")), strategy: "PACK" };
    input.bundleIndex = pick([-1, -1, 0, 0, 0, 1]);
  } else if (chance(0.5)) input.labelSelector = { zone: pick(SELECTORS) };
  return { input, context: { api: "python", nodes, target: pick(["task", "actor"]) } };
}

/** Starting a cluster is slow, so each is used for many cases. */
export function randomPlans(random, seed, count, perCluster = 40) {
  return times(Math.ceil(count / perCluster), (cluster) => {
    const nodes = randomNodes(random);
    const cases = times(Math.min(perCluster, count - cluster * perCluster), (index) => ({
      id: `ray-${seed}-${cluster * perCluster + index}`,
      ...(random.chance(0.15)
        ? { kind: "call-options", ...randomCall(random, nodes) }
        : { kind: "placement-group", ...randomPlacement(random, nodes) }),
    }));
    return { nodes, cases };
  });
}
