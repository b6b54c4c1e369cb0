// That no recorded program contradicts us is tested with the other recorded cases. Here, enough must be decided.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { explainHang, gradeProgram, isExplained, RECORDED } from "./judge.mjs";

const cases = readFileSync(RECORDED, "utf8").trimEnd().split("\n").map(JSON.parse);

test("gives Ray's own verdict on at least 150 whole programs", () => {
  const agreeing = cases.filter((testCase) => gradeProgram(testCase).grade === "agrees");
  assert.ok(agreeing.length >= 150, `only ${agreeing.length} of ${cases.length} agree`);
});

// Plain `ray status` gives only totals, which cannot always tell.
test("explains the `ray status -v` of each program that hangs", () => {
  const hanging = cases.filter(({ expect }) => expect.ends.includes("hangs"));
  assert.ok(hanging.length > 0);
  for (const testCase of hanging) {
    const [, verbose] = explainHang(testCase);
    assert.ok(isExplained(verbose), testCase.id);
  }
});
