import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { check, checkForm, checkList, edit, print, suggest } from "willitfit";
import { seeded } from "../conformance/random.mjs";
import { JSON_ODDITIES, SAMPLES, spoiled } from "./samples.mjs";

const thrower = () => {
  throw new Error("no");
};

function hostileValues() {
  const cycle = {};
  cycle.bundles = [cycle, cycle];
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const getter = (get) => Object.defineProperty({}, "memory", { get, enumerable: true });
  return [
    ...JSON_ODDITIES,
    ...[undefined, Number.NaN, Infinity, -Infinity, -0, 10n, 10n ** 400n, Symbol("x"), thrower, "\ud800", "\0"],
    ...[
      cycle,
      getter(thrower),
      getter(() => check("resource", {})),
      new Proxy({}, { ownKeys: thrower }),
      { revoked: revoked.proxy },
    ],
    ...[new Date(Number.NaN), new Map([["CPU", 1]]), new Uint8Array(8), new Array(2 ** 32 - 1), Object.create(null)],
  ];
}

function spoiledRecords(kind, count) {
  const random = seeded(7);
  const records = Array.from({ length: count }, () => spoiled(SAMPLES[kind][0], random));
  return records.filter((record) => typeof record !== "string");
}

function shuffled(value, random) {
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(([key, part]) => [key, shuffled(part, random), random.int(0, 99)]);
  return Object.fromEntries(entries.sort((a, b) => a[2] - b[2]));
}

const essence = ({ rule, effect, source, path }) => ({ rule, effect, source, path });
const count = (report, { rule }) => report.problems.filter((problem) => problem.rule === rule).length;

for (const [kind, [sample, context]] of Object.entries(SAMPLES)) {
  test(`${kind}: no value in the input or the context throws or traps`, () => {
    assert.equal(check(kind, sample, context).ok, true);
    const [random, oddities] = [seeded(3), hostileValues()];
    for (let round = 0; round < 300; round++) {
      const odd = [random.pick(oddities)];
      const [input, given] = random.chance(0.6)
        ? [spoiled(sample, random, odd), context]
        : [sample, spoiled(context, random, odd)];
      for (const report of [
        check(kind, input, given),
        checkForm(kind, input, given),
        checkList(kind, [input, sample], given),
      ]) {
        assert.equal(report.ok, !report.problems.some(({ severity }) => severity === "error"));
        assert.ok(
          report.problems.every(({ rule, message, help }) => rule !== "internal" && message && help),
          inspect([input, given], { depth: 5 }),
        );
      }
      assert.ok(Array.isArray(suggest(kind, input, given)));
    }
    assert.equal(check(kind, sample, context).ok, true);
  });

  test(`${kind}: a value and its JSON text give the same problems`, () => {
    for (const record of spoiledRecords(kind, 200).filter(
      (record) => record?.constructor === Object && Object.keys(record).length > 0,
    )) {
      const [fromValue, fromText] = [record, JSON.stringify(record, null, 1)].map((input) =>
        check(kind, input, context),
      );
      const worded = (problem) => ({ ...essence(problem), message: problem.message });
      assert.deepEqual(fromText.problems.map(worded), fromValue.problems.map(worded), JSON.stringify(record));
      assert.deepEqual(fromText.value, fromValue.value);
    }
  });

  test(`${kind}: records give the same problems one by one, in bulk, and as a list in text`, () => {
    const records = spoiledRecords(kind, 200);
    const alone = { api: context.api, now: context.now };
    const oneByOne = records.flatMap((record, index) =>
      check(kind, record, alone).problems.map((problem) => essence({ ...problem, path: [index, ...problem.path] })),
    );
    for (const items of [records, JSON.stringify(records)]) {
      assert.deepEqual(checkList(kind, items, alone).problems.map(essence), oneByOne);
    }
  });

  // Lists of values have a quicker way in and out than text has.
  test(`${kind}: a list and its text give the same words, fixes and order, however its keys are ordered`, () => {
    const random = seeded(5);
    const rows = Array.from({ length: 600 }, (_, index) => [sample, spoiled(sample, random)][index % 2]);
    const items = rows
      .map((row, index) => (index % 3 === 0 ? spoiled(row, random) : row))
      .map((row) => shuffled(row, random));
    const [fromValues, fromText] = [items, JSON.stringify(items)].map((input) => checkList(kind, input, { now: 1e12 }));
    const placeless = (key, part) => (key === "range" || key === "within" ? undefined : part);
    assert.ok(fromValues.problems.length > 100);
    assert.deepEqual(JSON.parse(JSON.stringify(fromValues)), JSON.parse(JSON.stringify(fromText, placeless)));
  });

  test(`${kind}: a fix removes its problem, from the value and from its text alike`, () => {
    let fixes = 0;
    for (const record of spoiledRecords(kind, 300)) {
      for (const input of [record, JSON.stringify(record)]) {
        const before = check(kind, input, context);
        for (const problem of before.problems) {
          for (const fix of problem.fixes.filter(({ source }) => source === "input")) {
            const after = check(kind, edit(input, fix.edits), context);
            const remains =
              after.problems.some(({ message }) => message === problem.message) &&
              count(after, problem) >= count(before, problem);
            assert.ok(
              !remains && count(after, { rule: "input/syntax" }) === 0,
              `${fix.title} on ${JSON.stringify(input)}`,
            );
            fixes++;
          }
        }
      }
    }
    assert.ok(fixes > 0);
  });

  test(`${kind}: printed JSON reads back as the same value`, () => {
    const { value } = check(kind, sample, context);
    assert.deepEqual(check(kind, print(kind, value, "json"), context).value, value);
  });
}

test("a row that is no plain object reads in a list as it does alone", () => {
  const hidden = Object.defineProperty({ vCores: 1 }, "memory", { value: 1 });
  const rows = [
    hidden,
    Object.create({ memory: -1, vCores: 1 }),
    Object.assign([], { memory: 1, vCores: 1 }),
    { vCores: -1, memory: -2 },
    { memory: 5n, vCores: undefined },
    Object.defineProperty({ vCores: 1 }, "memory", { get: thrower, enumerable: true }),
    new Date(0),
  ];
  const alone = rows.flatMap((row, index) =>
    check("resource", row).problems.map((problem) => essence({ ...problem, path: [index, ...problem.path] })),
  );
  assert.equal(alone.length, 8);
  assert.deepEqual(checkList("resource", rows).problems.map(essence), alone);
});
