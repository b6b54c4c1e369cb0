// Seeded sizings, in groups that share a ResourceManager's settings.
import { DOMINANT } from "./reservations.mjs";

const GPU = "yarn.io/gpu";
const GROUP = 10;

function randomSettings({ pick, chance }) {
  const settings = {};
  const sometimes = (odds, key, values) => chance(odds) && Object.assign(settings, { [key]: `${pick(values)}` });
  const handlers = ["scheduler", "scheduler", "placement-processor", "placement-processor", "disabled"];
  sometimes(0.95, "yarn.resourcemanager.placement-constraints.handler", handlers);
  sometimes(0.6, "yarn.scheduler.minimum-allocation-mb", [128, 512, 1536]);
  sometimes(0.6, "yarn.scheduler.maximum-allocation-mb", [10_000, 57_344]);
  sometimes(0.4, "yarn.scheduler.minimum-allocation-vcores", [1, 2]);
  sometimes(0.5, "yarn.scheduler.maximum-allocation-vcores", [7, 32]);
  sometimes(0.1, "yarn.resource-types.memory-mb.maximum-allocation", [12_288]);
  if (chance(0.5)) {
    Object.assign(settings, DOMINANT);
    if (sometimes(0.4, "yarn.resource-types", [GPU])) {
      sometimes(0.5, `yarn.resource-types.${GPU}.maximum-allocation`, [2, 4]);
    }
  }
  if (sometimes(0.35, "yarn.scheduler.capacity.root.queues", ["default"])) {
    settings["yarn.scheduler.capacity.root.default.capacity"] = "100";
    sometimes(0.8, "yarn.scheduler.capacity.root.default.maximum-allocation-mb", [4096, 5000]);
    sometimes(0.5, "yarn.scheduler.capacity.root.default.maximum-allocation-vcores", [2, 3]);
  }
  return settings;
}

export function sizingCases(random, count) {
  const { int, pick, chance } = random;
  let settings;
  return Array.from({ length: count }, (_, index) => {
    if (index % GROUP === 0) settings = randomSettings(random);
    const resources = {
      memory: pick([-1, 0, 1, 1024, 1025, 4096, 4999, 8192, 8196, 70_000, int(1, 12_000), int(1, 5000)]),
      vCores: pick([-1, 0, 1, 1, 1, 2, 3, 4, 5, 40]),
    };
    if (settings["yarn.resource-types"] && chance(0.6)) resources[GPU] = pick([1, 2, 3, 8]);
    const input = { numAllocations: pick([1, 1, 3]), resources };
    return { id: `sizing-${index}`, kind: "resource-sizing", input, context: { settings } };
  });
}
