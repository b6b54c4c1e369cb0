// Limits and long runs. The wasm's memory is capped here, so that an input which asks for too much traps and fails.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { check, checkList, find } from "willitfit/slim";
import { seeded } from "../conformance/random.mjs";
import { PAST_A_LIMIT } from "./past-limits.mjs";
import { SAMPLES, spoiled } from "./samples.mjs";
import { startWatched } from "./watched.mjs";

const MEMORY_CAP_MB = 1024;
/** Of processor time, and many times what any refusal takes: it is there to catch one that does the work first. */
const TIME_CAP_SECONDS = 10;
setFlagsFromString(`--wasm-max-mem-pages=${MEMORY_CAP_MB * 16}`);

const memoryInUse = await startWatched();

test("a million mixed calls leave the instance right and its memory flat", () => {
  const random = seeded(11);
  const calls = Object.entries(SAMPLES).flatMap(([kind, [sample, context]]) =>
    Array.from({ length: 40 }, (_, index) => {
      const value = index % 2 === 0 ? sample : spoiled(sample, random);
      const input = index % 4 < 2 ? value : JSON.stringify(value).slice(0, index % 8 === 3 ? -3 : undefined);
      if (index % 7 === 0) return () => checkList(kind, [value, sample], { now: 1e12 });
      return () => check(kind, input, index % 10 === 0 ? context : { now: 1e12 });
    }),
  );
  const pass = () => calls.map((call) => call());
  const first = pass();
  for (let round = 0; round < 20; round++) pass();
  const settled = memoryInUse();
  for (let made = 0; made < 1_000_000; made += calls.length) pass();
  assert.deepEqual(pass(), first);
  assert.equal(memoryInUse(), settled);
});

for (const [name, [kind, input, words, context]] of Object.entries(PAST_A_LIMIT)) {
  test(`${name} is refused by name`, () => {
    const before = process.cpuUsage();
    assert.match(
      check(kind, input, context)
        .problems.map(({ message }) => message)
        .join("\n"),
      words,
    );
    if (typeof input === "string") assert.ok(find(input).length <= 1);
    assert.ok(process.cpuUsage(before).user < TIME_CAP_SECONDS * 1e6);
  });
}

test("a report stops at 100,000 problems, and says so", () => {
  const { ok, problems, order } = checkList("resource", Array(1_000_000).fill(null));
  assert.deepEqual([ok, problems.length, order.length], [false, 100_001, 1_000_000]);
  assert.match(problems.at(-1).message, /900000 more problems/);
});
