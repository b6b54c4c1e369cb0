// Bundles as a form holds them: rows of strings, with units.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkForm, edit, suggestForm } from "willitfit";

const rows = (...pairs) => pairs.map(([name, quantity]) => ({ name, quantity }));
const context = { api: "python", nodes: [{ resources: rows(["CPU", "4"], ["memory", "8 GiB"]), count: "2" }] };
const checked = (...pairs) => checkForm("placement-group", { bundles: [rows(...pairs)], strategy: "" }, context);

test("reads rows with units, and leaves out blank ones", () => {
  const { value, outcome } = checked([" CPU ", "2"], ["memory", "4 GiB"], ["GPU", ""], ["", ""]);
  assert.deepEqual(value.bundles, [{ CPU: 2, memory: 2 ** 32 }]);
  assert.equal(outcome.copiesThatFit, 4);
});

test("points at the cell at fault", () => {
  const faults = (...pairs) => checked(...pairs).problems.map(({ rule, path }) => `${rule} ${path.join(".")}`);
  assert.deepEqual(faults(["CPU", "1"], ["gpu", "1"]), ["ray/misspelt-resource bundles.0.1.name"]);
  assert.deepEqual(faults(["CPU", "1"], ["CPU", "2"]), ["ray/repeated-resource bundles.0.1.name"]);
  assert.deepEqual(faults(["CPU", "1"], ["", "2"]), ["input/missing bundles.0.1.name"]);
  assert.deepEqual(faults(["CPU", "1"], ["memory", "9 GiB"]), ["ray/no-node-fits bundles.0.1.quantity"]);
});

test("fixes a row in place", () => {
  const group = { bundles: [rows(["CPU", "5"])] };
  const fix = suggestForm("placement-group", group, context).find(({ title }) => title.startsWith("Lower"));
  assert.deepEqual(edit(group, fix.edits), { bundles: [rows(["CPU", 4])] });
});
