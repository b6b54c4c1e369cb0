// Changes that people make to a layout, some harmless and some fatal. The ResourceManager says which.
import { DOMINANT } from "./layouts.mjs";

const SCHEDULER = "org.apache.hadoop.yarn.server.resourcemanager.scheduler";
const WHOLE = ["5", " 5 ", "0", "-1", "0x10", "1.0", "ten", "3000000000", "+2"];
const FRACTIONAL = ["0.5", " 2 ", "1f", "5e1", "25", "10%", "0,5", "-1", "0", "0x1p2"];
const SHARES = [
  ...["0", "100", "50", "33.3", "101", "-1", "-5", "150", "50%", "50f", "5e1", " 40 ", "\n  40\n", "1.2.3"],
  ...["2w", "0w", "-1w", "-2w", "3 w", "3w ", "3W", "10001w", "w"],
  ...["[memory=4096,vcores=4]", "[memory=4096]", "[vcores=4]", "[memory=0,vcores=4]", "[memory-mb=2048, vcores=2]"],
  ...["[memory=4Gi,vcores=2]", "[memory=4G,vcores=2]", "[memory=4GB,vcores=2]", "[memory=1.5Gi,vcores=2]"],
  ...["[memory= 4096,vcores=2]", " [memory=4096,vcores=2]", "[memory=4096,cores=2]", "[memory=lots]", "[memory]", "[]"],
  ...["[memory=50%,vcores=50%]", "[memory=2w,vcores=2w]", "[memory=4096,vcores=1w]", "[memory=9999999,vcores=1]"],
  ...["[memory=1024,vcores=9999]", "[memory=-5,vcores=1]", "memory=4096,vcores=4"],
];
const FLAGS = ["true", "true", "TRUE", "false", "yes"];

const QUEUE_KEYS = {
  capacity: SHARES,
  "maximum-capacity": SHARES,
  "accessible-node-labels": ["gpu", "*", " ", "gpu,ssd", "ssd", "gpu, *"],
  "accessible-node-labels.gpu.capacity": SHARES,
  "accessible-node-labels.gpu.maximum-capacity": SHARES,
  "accessible-node-labels.gpu.maximum-am-resource-percent": FRACTIONAL,
  "accessible-node-labels.gpu": ["100"],
  "gone.accessible-node-labels.gpu.capacity": ["100"],
  "default-node-label-expression": ["gpu", " ", "gpu && ssd", "ssd"],
  state: ["STOPPED", "RUNNING", "stopped", "DRAINING", "RUNNING ", "PAUSED"],
  priority: WHOLE,
  "max-parallel-apps": WHOLE,
  "maximum-applications": WHOLE,
  "default-application-priority": WHOLE,
  "maximum-application-lifetime": [...WHOLE, "100"],
  "default-application-lifetime": [...WHOLE, "200"],
  "maximum-am-resource-percent": FRACTIONAL,
  "user-limit-factor": FRACTIONAL,
  "minimum-user-limit-percent": FRACTIONAL,
  "user-settings.ann.weight": [...FRACTIONAL, "1.5"],
  "maximum-allocation-mb": ["4096", "8192", "8193", "-1", "0", "4g"],
  "maximum-allocation-vcores": ["2", "4", "5", "-1", "two"],
  "maximum-allocation": [
    ...["memory=4G,vcores=2", "memory=4096,vcores=2", "memory-mb=4096, vcores=2", "memory=16g,vcores=2", "vcores=2"],
    ...["memory=4Gi,vcores=2", "memory=4 G,vcores=9", "[memory=4G]", "memory=4G,gpu=1", "memory = 4G", "4096"],
  ],
  "ordering-policy": [
    ...["fifo", "fair", " fair ", "FAIR", "drf", "utilization", "priority-utilization", "fifo-for-pending-apps"],
    `${SCHEDULER}.policy.FairOrderingPolicy`,
  ],
  acl_application_max_priority: [
    ...["*", "[user=ann max_priority=2]", "[user=ann group=ops max_priority=2 default_priority=1]", "[user=ann]"],
    ...["[max_priority=2]", "[user=ann max_priority=high]", "[name=ann max_priority=2]", "user=ann"],
  ],
  reservable: FLAGS,
  "allow-zero-capacity-sum": FLAGS,
  "auto-create-child-queue.enabled": FLAGS,
  "auto-queue-creation-v2.enabled": FLAGS,
  "auto-queue-creation-v2.maximum-queue-depth": WHOLE,
  "multi-node-sorting.policy": ["default", "spread"],
  capcity: ["10"],
};

const GLOBAL_KEYS = {
  "maximum-applications": WHOLE,
  "global-queue-max-application": WHOLE,
  "max-parallel-apps": WHOLE,
  "node-locality-delay": WHOLE,
  "rack-locality-additional-delay": WHOLE,
  "per-node-heartbeat.maximum-container-assignments": WHOLE,
  "schedule-asynchronously.maximum-pending-backlogs": WHOLE,
  "maximum-am-resource-percent": FRACTIONAL,
  "user-limit-factor": FRACTIONAL,
  "minimum-user-limit-percent": FRACTIONAL,
  "resource-calculator": [DOMINANT, ` ${DOMINANT}\n`, "DominantResourceCalculator", "dominant"],
  "legacy-queue-mode.enabled": ["false", "true", "no"],
  "mapping-rule-format": ["legacy", "json", "JSON"],
  "multi-node-sorting.policy.names": ["default", "spread"],
  "workflow-priority-mappings": ["nightly:root.etl:2", "nightly:root.etl", "nightly:root.etl:high"],
};

const SITE_KEYS = {
  "yarn.scheduler.minimum-allocation-mb": ["512", "0", "16384", "1g"],
  "yarn.scheduler.maximum-allocation-mb": ["4096", "32768", "512"],
  "yarn.scheduler.maximum-allocation-vcores": ["16", "0"],
  "yarn.resource-types": ["licence", "licence,licence", "9lives", "memory", "example.com/fpga"],
  "yarn.resource-types.memory-mb.maximum-allocation": ["2048", "65536"],
  "yarn.scheduler.queue-placement-rules": ["user-group", "user-group,user-group", "app-name", "user-group, app-name"],
};

function setAny(random, target, table, scope = "") {
  const key = random.pick(Object.keys(table));
  target[scope + key] = random.pick(table[key]);
}

function target(random, queues) {
  const { path, name } = random.pick(queues);
  const start = random.pick([path, path, name, "nowhere"]);
  return start + random.pick(["", "", "", ".%user", ".%primary_group.%user", ".new", ".new.%user", ".new.newer"]);
}

function jsonRule(random, queues) {
  const policy = random.pick(["user", "custom", "primaryGroupUser", "reject", "specified", "setDefaultQueue", "users"]);
  return {
    type: random.pick(["user", "user", "user", "group", "application", "host"]),
    matches: random.pick(["*", "ann", "ann", "ann", ""]),
    policy,
    ...(random.chance(0.6) && { parentQueue: random.pick(queues).path }),
    ...(random.chance(0.8) && { customPlacement: target(random, queues), value: "root.default" }),
    ...(random.chance(0.3) && { fallbackResult: random.pick(["skip", "placeDefault", "retry"]) }),
  };
}

const anyQueueKey = (random, { keys, queues }) => setAny(random, keys, QUEUE_KEYS, `${random.pick(queues).path}.`);

const SLIPS = [
  ...Array(8).fill(anyQueueKey),
  (random, { keys }) => setAny(random, keys, GLOBAL_KEYS),
  (random, { context }) => setAny(random, context.settings, SITE_KEYS),
  (random, { keys }) => delete keys[random.pick(Object.keys(keys))],
  ...Array(3).fill((random, { keys, queues }) => {
    keys[`${random.pick(queues).path}.${random.pick(["capacity", "maximum-capacity"])}`] = random.pick(SHARES);
  }),
  (random, { keys, queues }) => {
    const key = `${random.pick(queues).path}.capacity`;
    const nudged = Number(keys[key]) + random.pick([0.04, 0.05, 0.06, -0.05, -0.06, 10]);
    if (nudged >= 0) keys[key] = nudged.toFixed(2);
  },
  (random, { keys, queues }) => {
    const { path, children } = random.pick(queues.filter((queue) => queue.children.length > 0));
    const names = children.map((child) => child.name);
    keys[`${path}.queues`] = random.pick([
      names.join(" , "),
      `${names},`,
      `${names}, `,
      `${names},${names[0]}`,
      `${names},x`,
    ]);
  },
  (random, { keys, queues }) => {
    const { parent, path } = random.pick(queues.slice(1));
    const pair = ["state", "accessible-node-labels", "maximum-allocation-mb", "default-node-label-expression"];
    const key = random.pick(pair);
    for (const owner of [parent.path, path]) keys[`${owner}.${key}`] = random.pick(QUEUE_KEYS[key].slice(0, 3));
  },
  (random, { keys, queues }) => {
    const { path } = random.pick(queues.filter((queue) => queue.children.length === 0));
    keys[`${path}.${random.pick(["auto-create-child-queue", "auto-queue-creation-v2"])}.enabled`] = "true";
    const key = random.pick(["capacity", "maximum-capacity", "accessible-node-labels.gpu.capacity"]);
    keys[`${path}.leaf-queue-template.${key}`] = random.pick(SHARES);
    if (random.chance(0.5))
      keys["queue-mappings"] = `u:%user:${path}${random.pick([".%user", ".x", ".x.y", ".x.%user"])}`;
  },
  (random, { keys, queues }) => {
    keys["queue-mappings"] = `${random.pick(["u:ann", "g:ops", "u:%user", "x:ann", "ann"])}:${target(random, queues)}`;
  },
  (random, { keys, queues }) => {
    const json = JSON.stringify({ rules: [jsonRule(random, queues)] });
    keys["mapping-rule-format"] = "json";
    keys["mapping-rule-json"] = random.chance(0.9) ? json : json.slice(0, -1);
  },
];

/** Changes one thing in `layout`. */
export function slip(random, layout) {
  random.pick(SLIPS)(random, layout);
}
