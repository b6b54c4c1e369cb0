// Large groups of a few types of bundle on a few types of node, for timing how placement scales.

const BUNDLES = [{ CPU: 4, GPU: 1 }, { CPU: 2, memory: 2 ** 32 }, { CPU: 1 }, { CPU: 3 }];

/** Ten bundles to a node. Each node is an entry of its own, as in `ray.nodes()`. */
export function scalingCases(bundleCount, nodeCount) {
  const cycled = (count, types) => Array.from({ length: count }, (_, index) => types[index % types.length]);
  const scenario = (name, placement, strategy, bundles, nodes) => ({
    name,
    placement,
    input: { bundles: cycled(bundleCount, bundles), strategy },
    context: { api: "python", nodes: cycled(nodeCount, nodes).map((resources) => ({ resources })) },
  });
  const mixed = (CPU) => [
    { CPU: CPU + 16, GPU: 8, memory: 2 ** 37 },
    { CPU, memory: 2 ** 36 },
  ];
  return [
    scenario("PACK, placed", "placed", "PACK", BUNDLES, mixed(32)),
    scenario("SPREAD, placed", "placed", "SPREAD", BUNDLES, mixed(32)),
    scenario("PACK, too large", "impossible", "PACK", BUNDLES, mixed(8)),
    scenario("PACK, missed", "missed", "PACK", [{ GPU: 0.6 }], [{ GPU: 10 }]),
    scenario("SPREAD, no proof", "unplaced", "SPREAD", [{ CPU: 6 }, { CPU: 4 }], [{ CPU: 49 }, { CPU: 51 }]),
  ];
}
