// Limits and long runs. The wasm's memory is capped here, so that an input which asks for too much traps and fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { check, checkList, find, init } from "willitfit/slim";
import { seeded } from "../conformance/random.mjs";
import { SAMPLES, spoiled } from "./samples.mjs";

const MEMORY_CAP_MB = 1024;
setFlagsFromString(`--wasm-max-mem-pages=${MEMORY_CAP_MB * 16}`);

let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const result = await instantiate(...args);
  if (result.instance?.exports.check) ({ memory } = result.instance.exports);
  return result;
};
await init(readFileSync(new URL(import.meta.resolve("willitfit/willitfit.wasm"))));

test("a million mixed calls leave the instance right and its memory flat", () => {
  const random = seeded(11);
  const calls = Object.entries(SAMPLES).flatMap(([kind, [sample, context]]) =>
    Array.from({ length: 40 }, (_, index) => {
      const value = index % 2 === 0 ? sample : spoiled(sample, random);
      const input = index % 4 < 2 ? value : JSON.stringify(value).slice(0, index % 8 === 3 ? -3 : undefined);
      return () => check(kind, input, index % 10 === 0 ? context : { now: 1e12 });
    }),
  );
  const pass = () => calls.map((call) => call());
  const first = pass();
  for (let round = 0; round < 20; round++) pass();
  const settled = memory.buffer.byteLength;
  for (let made = 0; made < 1_000_000; made += calls.length) pass();
  assert.deepEqual(pass(), first);
  assert.equal(memory.buffer.byteLength, settled);
});

const levels = (count, line) => Array.from({ length: count }, (_, level) => line(level + 1, level)).join("\n");
const cycle = {};
cycle.self = cycle;
const group = { bundles: [{ CPU: 1 }], strategy: "PACK" };

const PAST_A_LIMIT = {
  "17 MiB of text": ["resource", " ".repeat(17 << 20), /16 MiB/],
  "17 MiB of text in 6 million characters": ["resource", "€".repeat(6e6), /16 MiB/],
  "one long string many times": ["resource", Array(1000).fill("x".repeat(1 << 20)), /16 MiB/],
  "a value that contains itself": ["resource", cycle, /128 levels/],
  "a value that doubles 60 times": [
    "resource",
    Array.from({ length: 60 }).reduce((half) => [half, half], 1),
    /1,000,000 items/,
  ],
  "an object that doubles 60 times": [
    "resource",
    Array.from({ length: 60 }).reduce((a) => ({ a, b: a }), 1),
    /8,000,000 values/,
  ],
  "a sparse array": ["placement-group", { bundles: new Array(2 ** 32 - 1) }, /1,000,000 items/],
  "deep JSON": ["reservation", "[".repeat(1e6), /128 levels/],
  "deep Python": ["placement-group", `placement_group(${"[".repeat(1e6)}`, /128 levels/],
  "deep YAML": ["placement-group", `applications:\n${"- ".repeat(1e5)}x`, /128 levels/],
  "deep XML": ["capacity-scheduler", "<a>".repeat(1e6), /128 levels/],
  "a repeat of 10**12": ["placement-group", "placement_group([{'CPU': 1}] * 10**12)", /1,000,000 items/],
  "a comprehension of 10**12": [
    "placement-group",
    "placement_group([{'CPU': 1} for _ in range(10**12)])",
    /1,000,000 items/,
  ],
  "a list that doubles 60 times": [
    "placement-group",
    `a0 = [{'CPU': 1}]\n${levels(60, (a, b) => `a${a} = a${b} + a${b}`)}\nplacement_group(a60)`,
    /1,000,000 items/,
  ],
  "YAML aliases": [
    "placement-group",
    `a0: &a0 [x]\n${levels(40, (a, b) => `a${a}: &a${a} [*a${b}, *a${b}]`)}\nbundles: *a40`,
    /limit/,
  ],
  "XML entities": [
    "capacity-scheduler",
    `<!DOCTYPE c [<!ENTITY a0 "x">${levels(40, (a, b) => `<!ENTITY a${a} "&a${b};&a${b};">`)}]><configuration><property><name>a</name><value>&a40;</value></property></configuration>`,
    /entit/i,
  ],
  "a node count of 10**9": [
    "placement-group",
    group,
    /1,000,000 items/,
    { nodes: [{ resources: { CPU: 1 }, count: 1e9 }] },
  ],
  "10**9 copies": ["placement-group", group, /1,000,000 items/, { nodes: [{ resources: { CPU: 1 } }], copies: 1e9 }],
};

for (const [name, [kind, input, words, context]] of Object.entries(PAST_A_LIMIT)) {
  test(`${name} is refused by name`, () => {
    assert.match(
      check(kind, input, context)
        .problems.map(({ message }) => message)
        .join("\n"),
      words,
    );
    if (typeof input === "string") assert.ok(find(input).length <= 1);
  });
}

test("a report stops at 100,000 problems, and says so", () => {
  const { ok, problems, order } = checkList("resource", Array(1_000_000).fill(null));
  assert.deepEqual([ok, problems.length, order.length], [false, 100_001, 1_000_000]);
  assert.match(problems.at(-1).message, /900000 more problems/);
});
