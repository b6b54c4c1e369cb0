// Inputs past each limit: the kind, the input, the words that the refusal must have, and any context.
const levels = (count, line) => Array.from({ length: count }, (_, level) => line(level + 1, level)).join("\n");
const cycle = {};
cycle.self = cycle;
const longKey = "k".repeat(1 << 20);
const group = { bundles: [{ CPU: 1 }], strategy: "PACK" };

export const PAST_A_LIMIT = {
  "17 MiB of text": ["resource", " ".repeat(17 << 20), /16 MiB/],
  "17 MiB of text in 6 million characters": ["resource", "€".repeat(6e6), /16 MiB/],
  "one long string many times": ["resource", Array(1000).fill("x".repeat(1 << 20)), /16 MiB/],
  "one long key many times": ["placement-group", { bundles: Array(20_000).fill({ [longKey]: 1 }) }, /16 MiB/],
  "many faults under one long key": ["resource", `{"${longKey}": {${Array(20_000).fill('"a": 1')}}}`, /16 MiB/],
  "a long name for many nodes": [
    "placement-group",
    { bundles: Array(20_000).fill({ CPU: 1 }), strategy: "SPREAD" },
    /320 bytes/,
    { nodes: [{ name: longKey, resources: { CPU: 1 }, count: 20_000 }] },
  ],
  "a long resource name in many copies": [
    "placement-group",
    { bundles: [{ [longKey]: 1 }] },
    /320 bytes/,
    { copies: 1e5 },
  ],
  "a long resource type": ["capacity-scheduler", {}, /320 bytes/, { settings: { "yarn.resource-types": longKey } }],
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
  "deep XML": ["capacity-scheduler", "<a>".repeat(1e6) + "</a>".repeat(1e6), /128 levels/],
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
