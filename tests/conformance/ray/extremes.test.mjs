// Placement on seeded clusters and groups at the edges of what can be written.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, checkList, suggest } from "willitfit";
import { seeded } from "../random.mjs";

const { int, pick, chance } = seeded(Number(process.env.SEED ?? 61));
const NAMES = ["CPU", "CPU", "GPU", "GPU", "NPU", "memory", "disk", "node:10.0.0.1", "accelerator_type:T4"];
const STRATEGIES = ["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"];
const some = (least, most, make) => Array.from({ length: int(least, most) }, make);
const quantities = (least, values) => Object.fromEntries(some(least, 3, () => [pick(NAMES), pick(values)]));
const bundle = () => quantities(1, [1, 1, 1, 2, 2, 3, 0.5, 0.5, 0.3, 0.0001, 0.00001, 1e14, 1e300, Number.NaN]);
const labels = (values) => (chance(0.5) ? { [pick(["zone", "ray.io/zone"])]: pick(values) } : {});

function group() {
  const bundles = some(1, 4, bundle);
  const strategy = pick(STRATEGIES);
  const topologyStrategy = { [pick(["zone", "ray.io/zone"])]: "STRICT_PACK", "ray.io/node-id": strategy };
  return {
    bundles,
    ...(chance(0.2) ? { topologyStrategy } : { strategy }),
    ...(chance(0.2) && { bundleLabelSelector: bundles.map(() => labels(["a", "!a", ""])) }),
  };
}

const node = () => ({
  resources: { CPU: 4, GPU: 2, ...quantities(0, [0, 1, 4, 8, 1e14]) },
  used: chance(0.3) ? quantities(0, [0.5, 1, 9, 1e14]) : {},
  labels: labels(["a", "b", ""]),
  count: pick([0, 1, 1, 1, 2, 3, 3, 300_000]),
  ...(chance(0.3) && { minCount: pick([0, 1, 5000]), ...(chance(0.3) && { count: 2 ** 31 - 1 }) }),
  known: pick(["all", "all", "all", "all", "declared", "declared", "unsized", "totals"]),
});

test("gives a report that agrees with itself, and never an internal error", () => {
  for (let round = 0; round < Number(process.env.CASES ?? 300); round++) {
    const input = group();
    const alongside = some(0, 2, () => ({ ...group(), copies: int(0, 2) })).filter(() => chance(0.4));
    const context = { api: "python", nodes: some(1, 3, node), copies: pick([0, 1, 1, 1, 2, 5]), alongside };
    const label = JSON.stringify({ input, context });
    const report = check("placement-group", input, context);
    const others = [
      checkList("placement-group", [group(), input, group()], context),
      check("call-options", { resources: bundle(), ...(chance(0.5) && { group: input }) }, context),
    ];
    for (const { problems } of [report, ...others]) {
      assert.ok(
        problems.every(({ rule }) => rule.startsWith("ray/")),
        label,
      );
    }
    const { placement, nodes = [] } = report.outcome;
    if (placement === "impossible") assert.equal(report.ok, false, label);
    if (placement === undefined) assert.ok(report.problems.length > 0, label);
    if (placement === "placed") {
      const held = nodes.flatMap(({ holds }) => holds).filter((held) => held.group === 0);
      assert.equal(
        held.reduce((sum, { count }) => sum + count, 0),
        // A deployment that is scaled to zero is judged as one copy.
        input.bundles.length * Math.max(context.copies, 1),
        label,
      );
      assert.deepEqual(suggest("placement-group", input, context), [], label);
    } else
      assert.ok(
        suggest("placement-group", input, context).every(({ edits }) => edits.length > 0),
        label,
      );
  }
});
