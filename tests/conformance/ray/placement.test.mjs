// Placement against brute force, on seeded small cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, edit, suggest } from "willitfit";
import { seeded } from "../random.mjs";
import { randomNodes, randomPlacement } from "./generate.mjs";
import { Oracle } from "./oracle.mjs";
import { scalingCases } from "./scaling.mjs";

const KIND = "placement-group";
const random = seeded(Number(process.env.SEED ?? 61));
const cases = Array.from({ length: Number(process.env.CASES ?? 1500) }, () => {
  const { input, context } = randomPlacement(random, randomNodes(random));
  const oracle = new Oracle(input, context);
  const report = check(KIND, input, context);
  return { input, context, oracle, ...oracle.verdict(), report, label: JSON.stringify({ input, context }) };
});

test("tells the placements apart as brute force does", () => {
  for (const { placement, report, label } of cases) {
    assert.equal(report.outcome.placement, placement, label);
    assert.equal(report.ok, placement !== "missed" && placement !== "impossible", label);
  }
  const met = new Set(cases.map(({ placement }) => placement));
  assert.deepEqual([...met].sort(), ["after-retries", "busy", "impossible", "missed", "placed"]);
});

test("gives an assignment that Ray could give, or for a refusal one that the nodes could hold", () => {
  for (const { placement, assignments, oracle, report, label } of cases) {
    const { assignment } = report.outcome;
    if (placement === "impossible") assert.equal(assignment, undefined, label);
    else assert.ok(assignment.length === oracle.asks.length && oracle.valid(assignment), label);
    if (assignments.length > 0) assert.ok(assignments.includes(`${assignment}`), label);
  }
});

test("counts only copies that Ray can place", () => {
  for (const { input, context, report, label } of cases) {
    const copies = report.outcome.copiesThatFit;
    if (copies * input.bundles.length > 8) continue;
    assert.ok(new Oracle(input, { ...context, copies }).ends(true).some(Boolean), label);
    assert.ok(new Oracle(input, { ...context, copies: copies + 1 }).ends(true).includes(null), label);
  }
});

test("suggests only changes after which Ray places the group", () => {
  let tried = 0;
  for (const { input, context, placement, label } of cases.slice(0, 500)) {
    const fixes = suggest(KIND, input, context);
    if (placement === "placed") assert.deepEqual(fixes, [], label);
    for (const { source, edits, title } of fixes) {
      const group = source === "input" ? edit(input, edits) : input;
      const changed = source === "input" ? context : { ...context, [source]: edit(context[source], edits) };
      const nodes = changed.nodes.flatMap((node) => Array(node.count ?? 1).fill(node));
      if (nodes.length > 5 || group.bundles.length > 7) continue;
      assert.ok(new Oracle(group, { ...changed, nodes }).ends(true).every(Boolean), `${title}: ${label}`);
      tried++;
    }
  }
  assert.ok(tried > 200);
});

test("a copy that a node refuses outright is placed elsewhere on a retry, as Ray 2.61 does", () => {
  const nodes = [{ resources: { GPU: 2, CPU: 64 } }, { resources: { GPU: 1, CPU: 4 } }];
  const placement = (count, copies) =>
    check(KIND, { bundles: Array(count).fill({ GPU: 0.6, CPU: 1 }) }, { api: "python", nodes, copies }).outcome
      .placement;
  assert.deepEqual([placement(1, 3), placement(3, 1)], ["after-retries", "missed"]);
});

test("reaches a verdict on 10,000 bundles and 1,000 nodes", () => {
  for (const { name, placement, input, context } of scalingCases(10_000, 1_000)) {
    assert.equal(check(KIND, input, context).outcome.placement, placement, name);
  }
});
