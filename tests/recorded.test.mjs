import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { disagreement, parseCase } from "./conformance/judge.mjs";

const folder = new URL("recorded/", import.meta.url);

for (const name of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
  const cases = readFileSync(new URL(name, folder), "utf8").split("\n").filter(Boolean).map(parseCase);
  test(`agrees with the ${cases.length} verdicts in ${name}`, () => {
    assert.ok(cases.length > 0);
    const faults = cases.map((testCase) => [testCase.id, disagreement(testCase)]).filter(([, fault]) => fault);
    assert.deepEqual(faults, []);
  });
}
