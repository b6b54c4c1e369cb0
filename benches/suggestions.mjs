// Suggestions for groups that do not fit, and texts of many calls, each at a tenth of a large size and at that size.
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const GiB = 2 ** 30;
/** Scatters indexes over 0 to `range` - 1, so that no order of the input helps. */
const scattered = (index, range) => ((index * 2654435761) % 4294967291) % range;

/** No two nodes are alike, and their CPUs and memory vary apart. */
const distinctNodes = (count) =>
  times(count, (index) => ({
    resources: { CPU: 32 + scattered(index, 33), GPU: 2, memory: (128 + scattered(index + count, 128)) * GiB + index },
  }));

/** No two bundles are alike, and each fits every node. */
const distinctBundles = (count, cpus) =>
  times(count, (index) => ({ CPU: cpus + scattered(index, 8), memory: (8 + scattered(index + 7, 64)) * GiB + index }));

const withOne = (bundles, odd) => bundles.with(bundles.length >> 1, odd);
const inUse = ({ resources }) => ({ resources, used: { CPU: resources.CPU - 12 } });

/** Each way of not fitting, as the bundles and the nodes for a size. */
const MISFITS = {
  "one bundle too large": (size) => [withOne(distinctBundles(size, 8), { CPU: 96 }), distinctNodes(size)],
  "a resource that no node has": (size) => [withOne(distinctBundles(size, 8), { disk: 1 }), distinctNodes(size)],
  "too little in all": (size) => [distinctBundles(size, 24), distinctNodes(size / 2)],
  "enough in all, but not in one piece": (size) => [distinctBundles(size, 33), distinctNodes(size * 0.95)],
  "fractions that share no GPU": (size) => [
    distinctBundles(size, 1).map((bundle) => ({ ...bundle, GPU: 0.625 })),
    distinctNodes(size * 0.4),
  ],
  "room that Ray misses": (size) => [
    distinctBundles(size, 1).map((bundle) => ({ ...bundle, GPU: 0.625 })),
    distinctNodes(size * 0.6),
  ],
  "nodes in use": (size) => [distinctBundles(size, 8), distinctNodes(size).map(inUse)],
};

function group(strategy, [bundles, nodes]) {
  return { input: { bundles, strategy }, context: { api: "python", nodes } };
}

/** Separate tasks and actors. Those from `cpus` up to 64 fit only some nodes, and larger ones none. */
function calls(count, cpus) {
  const call = (index) =>
    `${index % 2 ? "Actor" : "task"}${index}.options(num_cpus=${cpus + (index % 8)}, memory=${GiB + index}).remote()\n`;
  return { input: times(count, call).join(""), context: { nodes: distinctNodes(count * 10) } };
}

export const suggestions = () =>
  ["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"].flatMap((strategy) =>
    Object.entries(MISFITS).map(([misfit, make]) => ({
      name: `${strategy}, 200 distinct bundles: ${misfit}`,
      kind: "placement-group",
      sizes: [200, 2000].map((size) => group(strategy, make(size))),
    })),
  );

/** For `checkAll`. */
export const manyCalls = () => [
  { name: "50 calls that fit 500 distinct nodes", sizes: [calls(50, 56), calls(500, 56)] },
  { name: "50 calls that fit none of 500 distinct nodes", sizes: [calls(50, 65), calls(500, 65)] },
];
