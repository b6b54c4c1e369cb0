import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import {
  check,
  checkForm,
  checkList,
  compare,
  edit,
  equals,
  fieldName,
  find,
  hashCode,
  print,
  rules,
  schema,
  sort,
} from "willitfit";
import { SAMPLES } from "./samples.mjs";

const stage = (numContainers, more) => ({ capability: { memory: 1024, vCores: 1 }, numContainers, ...more });

test("a problem has the whole public shape", () => {
  assert.deepEqual(check("resource", '{"memory": 1,\n "vcores": 1}').problems, [
    {
      rule: "input/unknown-key",
      severity: "error",
      effect: "rejects",
      source: "input",
      path: ["vcores"],
      range: { start: 15, end: 23, line: 2, column: 2 },
      message: "vcores is not a field of a resource.",
      help: "Did you mean vCores?",
      fixes: [
        {
          title: "Rename to vCores",
          safe: true,
          source: "input",
          edits: [{ op: "rename", to: "vCores", path: ["vcores"], within: { kind: "resource" } }],
        },
      ],
    },
  ]);
});

test("sort gives the same items in a new array, stably, with unreadable ones last", () => {
  const items = Object.freeze([stage(2, { duration: 9 }), null, stage(1), stage(2, { duration: 1 })]);
  assert.deepEqual(
    sort("reservation-request", items).map((item) => items.indexOf(item)),
    [2, 0, 3, 1],
  );
  assert.deepEqual(checkList("reservation-request", items).decidedBy, ["numContainers", null, null]);
  assert.equal(equals("reservation-request", items[0], items[3]), true);
  assert.equal(hashCode("reservation-request", items[0]), hashCode("reservation-request", items[3]));
});

test("only a caller's mistake throws, as a TypeError", () => {
  const mistakes = [
    () => check("toString", {}),
    () => sort("placement-group", []),
    () => sort("resource", "[]"),
    () => compare("resource", {}, {}),
    () => print("resource", { memory: 1, vCores: 1 }, "curl"),
    () => edit("{", [{ op: "remove", path: ["a"] }]),
    () => edit("{}", [{ op: "paint", path: [] }]),
    () => edit([], [{ op: "rename", path: ["a"], to: "b" }]),
  ];
  for (const mistake of mistakes) assert.throws(mistake, TypeError);
});

test("edit leaves its input alone, keeps what it does not touch, and agrees with editing text", () => {
  const input = { a: [1, 2, 3], b: { c: 1, d: 2 }, kept: { at: "noon" } };
  const edits = [
    { op: "move", path: ["a", 0], to: 2 },
    { op: "insert", path: ["a", 1], value: 9 },
    { op: "remove", path: ["a", 0] },
    { op: "rename", path: ["b", "c"], to: "__proto__" },
    { op: "set", path: ["e", "f"], value: null },
  ];
  const before = JSON.stringify(input);
  const expected = '{"a":[9,3,1],"b":{"__proto__":1,"d":2},"kept":{"at":"noon"},"e":{"f":null}}';
  assert.equal(JSON.stringify(edit(input, edits)), expected);
  assert.equal(edit(before, edits).replaceAll(" ", ""), expected);
  assert.equal(edit(input, edits).kept, input.kept);
  assert.equal(JSON.stringify(input), before);
});

test("a key called __proto__ stays a key", () => {
  const { value } = check("bundle", '{"__proto__": 1}', { api: "java" });
  assert.deepEqual(Object.entries(value), [["__proto__", 1]]);
});

test("index counts the requests that find lists, whatever their kinds", () => {
  const script =
    "import ray\nf.options(num_cpus=2).remote()\nplacement_group([{'CPU': 3}])\nplacement_group([{'CPU': 4}])\n";
  const values = find(script).map(({ kind }, index) => check(kind, script, { index }).value);
  assert.deepEqual(
    values.map((value) => value.resources ?? value.bundles[0]),
    [{ CPU: 2 }, { CPU: 3 }, { CPU: 4 }],
  );
  assert.match(
    check("call-options", script, { index: 1 }).problems[0].message,
    /is a placement-group, not a call-options/,
  );
  assert.match(check("placement-group", script, { index: 3 }).problems[0].message, /holds 3 requests/);
});

test("only forms read strings as numbers, take blank for absent, and leave other fields alone", () => {
  const values = {
    capability: { memory: "8 GiB", vCores: "2" },
    numContainers: " 4 ",
    concurrency: "",
    duration: "1h 30m",
    owner: "ml",
  };
  const clean = { capability: { memory: 8192, vCores: 2 }, numContainers: 4, concurrency: 1, duration: 5_400_000 };
  assert.equal(check("reservation-request", values).problems.length, 6);
  assert.deepEqual(checkForm("reservation-request", values).value, clean);
  assert.deepEqual(schema("reservation-request")["~standard"].validate(values), { value: { ...clean, owner: "ml" } });
});

test("later edits change neither the input nor a value that an earlier edit put in", () => {
  const [input, bundle] = [{ bundles: [] }, { CPU: 1 }];
  const edits = [
    { op: "insert", path: ["bundles", 0], value: bundle },
    { op: "insert", path: ["bundles", 1], value: bundle },
    { op: "set", path: ["bundles", 0, "__proto__"], value: 2 },
    { op: "remove", path: ["bundles", 1, "CPU"] },
  ];
  assert.equal(JSON.stringify(edit(input, edits)), '{"bundles":[{"CPU":1,"__proto__":2},{}]}');
  assert.deepEqual([input, bundle], [{ bundles: [] }, { CPU: 1 }]);
});

test("a percentage is offered as a fraction, but not where only a whole number will do", () => {
  const titles = (kind, values) =>
    checkForm(kind, values).problems.flatMap(({ fixes }) => fixes.map((fix) => fix.title));
  assert.deepEqual(titles("bundle", { GPU: "70%" }), ["Change to 0.7"]);
  assert.deepEqual(titles("resource", { memory: "1024", vCores: "70%" }), []);
});

test("a blank field of a bundle is left out of a schema's output", () => {
  assert.deepEqual(schema("bundle")["~standard"].validate({ CPU: "2", GPU: "" }), { value: { CPU: 2 } });
});

test("a moved item takes the comment on its line along", () => {
  const script = "placement_group([\n    {'CPU': 1},  # driver\n    {'GPU': 4}\n])";
  const moved = edit(script, [{ op: "move", path: ["bundles", 0], to: 1 }]);
  assert.equal(moved, "placement_group([\n    {'GPU': 4},\n    {'CPU': 1}  # driver\n])");
});

test("every issue of a schema has a path", () => {
  const paths = (values, context) =>
    schema("placement-group", context)
      ["~standard"].validate(values)
      .issues.map(({ path }) => path);
  assert.deepEqual(paths(null), [["root"]]);
  assert.deepEqual(paths(SAMPLES["placement-group"][0], { nodes: 5 }), [["root"]]);
  assert.equal(fieldName(["bundles", 0, "node:10.0.0.1"]), 'bundles.0["node:10.0.0.1"]');
});

test("now defaults to the clock", () => {
  const ending = (deadline) => check("reservation", { ...SAMPLES.reservation[0], arrival: 0, deadline }).ok;
  assert.deepEqual([ending(Date.now() - 60_000), ending(Date.now() + 60_000)], [false, true]);
});

test("each rule's bad example fires through the package", () => {
  const silent = rules().filter(
    ({ id, bad }) => !check(bad.kind, bad.input, JSON.parse(bad.context)).problems.some(({ rule }) => rule === id),
  );
  assert.deepEqual(
    silent.map(({ id }) => id),
    [],
  );
  assert.ok(rules().length > 0);
});

test("each kind's JSON Schema takes its sample and refuses a list in place of a field", () => {
  for (const [kind, [sample]] of Object.entries(SAMPLES)) {
    const text = readFileSync(new URL(import.meta.resolve(`willitfit/schemas/${kind}.json`)), "utf8");
    const validate = new Ajv({ validateFormats: false, strictTypes: false }).compile(JSON.parse(text));
    assert.ok(validate(sample), `${kind}: ${JSON.stringify(validate.errors)}`);
    assert.ok(!validate({ ...sample, [Object.keys(sample)[0]]: [0] }), kind);
  }
});

test("the slim entry asks for init, and then gives the same answers", () => {
  const program = `import { check, init } from "willitfit/slim"; import { readFileSync } from "node:fs";
    try { check("resource", {}) } catch (error) { console.log(error.message) }
    await init(readFileSync(new URL(import.meta.resolve("willitfit/willitfit.wasm"))));
    console.log(check("resource", { memory: 1 }).problems[0].message)`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", program], { encoding: "utf8" });
  assert.match(printed, /needs `await init.*\nvCores is missing.\n$/);
});
