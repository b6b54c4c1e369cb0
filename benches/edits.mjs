// Many edits or safe fixes of one input, each at a usual size and at ten times that. The input grows with their number.
import { edit, fix, print } from "willitfit";

const SCHEDULER = "yarn.scheduler.capacity.";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const lines = (count, make) => times(count, make).join("\n");

/** A group of so many bundles, in each notation. */
const GROUPS = {
  value: (count) => ({ bundles: times(count, (index) => ({ CPU: index + 1 })), strategy: "PACK" }),
  JSON: (count) => JSON.stringify(GROUPS.value(count)),
  Python: (count) =>
    `placement_group([\n${lines(count, (index) => `    {"CPU": ${index + 1}},`)}\n], strategy="PACK")\n`,
  YAML: (count) => `strategy: PACK\nbundles:\n${lines(count, (index) => `  - CPU: ${index + 1}`)}\n`,
};

const GROUP_EDITS = {
  sets: (index) => ({ op: "set", path: ["bundles", index, "CPU"], value: 0.5 }),
  inserts: (index) => ({ op: "insert", path: ["bundles", 2 * index], value: { GPU: 1 } }),
  "inserts at the end": (index, count) => ({ op: "insert", path: ["bundles", count + index], value: { GPU: 1 } }),
};

function queueFile(count, format, capacity = "1w") {
  const capacities = times(count, (index) => [`${SCHEDULER}root.q${index}.capacity`, capacity]);
  const keys = Object.fromEntries([
    [`${SCHEDULER}root.queues`, `${times(count, (index) => `q${index}`)}`],
    ...capacities,
  ]);
  return format === "value" ? keys : print("capacity-scheduler", keys, format);
}

const KEY_EDITS = {
  "keys set": (index) => ({ op: "set", path: [`${SCHEDULER}root.q${index}.capacity`], value: "2w" }),
  "keys added": (index) => ({ op: "set", path: [`${SCHEDULER}root.q${index}.state`], value: "RUNNING" }),
};

const deployment = (index) =>
  `- name: d${index}\n  placement_group_bundles: [{CPU: 1}]\n  placement_group_strategy: pack`;

const FIXABLE = {
  "JSON, trailing commas": (count) => `[${times(count, () => '{"memory": 1024, "vCores": 1,}').join(",\n")}]`,
  "JSON, misspelt fields": (count) => JSON.stringify(times(count, (index) => ({ memory: 1024 + index, vcores: 1 }))),
  "Python, one in each call": (count) =>
    lines(count, (index) => `placement_group([{"CPU": ${index + 1}}], strategy="pack")`),
  "YAML, one in each deployment": (count) => `deployments:\n${lines(count, deployment)}\n`,
  "XML, percent signs": (count) => queueFile(count, "xml", "0%"),
  "properties, percent signs": (count) => queueFile(count, "properties", "0%"),
};

const SIZES = [500, 5000];

function editing(name, makeInput, makeEdit) {
  const size = (count) => ({ input: makeInput(count), context: times(count, (index) => makeEdit(index, count)) });
  return { name: `500 ${name}`, run: edit, sizes: SIZES.map(size) };
}

export const edits = () => [
  ...Object.entries(GROUPS).flatMap(([notation, group]) =>
    Object.entries(GROUP_EDITS).map(([name, makeEdit]) => editing(`${name}, ${notation}`, group, makeEdit)),
  ),
  ...["value", "xml", "properties", "json"].flatMap((format) =>
    Object.entries(KEY_EDITS).map(([name, makeEdit]) =>
      editing(`${name}, ${format}`, (count) => queueFile(count, format), makeEdit),
    ),
  ),
  ...Object.entries(FIXABLE).map(([name, makeInput]) => ({
    name: `500 safe fixes, ${name}`,
    run: fix,
    sizes: SIZES.map((count) => ({ input: makeInput(count) })),
  })),
];
