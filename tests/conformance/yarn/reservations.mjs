// Seeded reservations, in groups that share a ResourceManager's settings.
const SYSTEM = "yarn.resourcemanager.reservation-system.";
const SCHEDULER = "yarn.scheduler.capacity.";
const RESERVATION_CLASSES = "org.apache.hadoop.yarn.server.resourcemanager.reservation.";
export const DOMINANT = {
  [`${SCHEDULER}resource-calculator`]: "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
};
const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
// The ResourceManager reads the real clock, so every window is far ahead of it.
const NOW = Date.UTC(2027, 0, 1);
const MIDNIGHT = Date.UTC(2060, 0, 1);
const GROUP = 15;

function plainSettings(share = 50) {
  return {
    [`${SYSTEM}enable`]: "true",
    [`${SCHEDULER}root.queues`]: "batch,r",
    [`${SCHEDULER}root.batch.capacity`]: `${100 - share}`,
    [`${SCHEDULER}root.r.capacity`]: `${share}`,
    [`${SCHEDULER}root.r.reservable`]: "true",
  };
}

function randomContext({ pick, chance }) {
  const cluster = {
    ...pick(
      [
        [102_400, 100],
        [262_144, 96],
        [65_536, 128],
        [1_048_576, 512],
      ].map(toResource),
    ),
  };
  const settings = plainSettings(pick([30, 50, 70, 33.5]));
  const sometimes = (odds, key, values) => chance(odds) && Object.assign(settings, { [key]: `${pick(values)}` });
  if (chance(0.4)) {
    Object.assign(settings, DOMINANT);
    if (sometimes(0.3, "yarn.resource-types", ["yarn.io/gpu"])) cluster["yarn.io/gpu"] = pick([16, 64]);
  }
  sometimes(0.3, `${SYSTEM}favor-early-allocation`, [false]);
  sometimes(0.15, `${SYSTEM}smoothness-factor`, [1, 3, 100]);
  sometimes(0.2, `${SYSTEM}planfollower.time-step`, [250, "5s", 60_000]);
  sometimes(0.15, `${SYSTEM}max-periodicity`, [7 * DAY, 12 * HOUR]);
  sometimes(0.1, "yarn.scheduler.maximum-allocation-mb", [4096, 32_768]);
  sometimes(0.25, `${SCHEDULER}root.r.reservation-agent`, [`${RESERVATION_CLASSES}planning.GreedyReservationAgent`]);
  sometimes(0.1, `${SCHEDULER}root.r.reservation-policy`, [`${RESERVATION_CLASSES}NoOverCommitPolicy`]);
  sometimes(0.3, `${SCHEDULER}root.r.instantaneous-max-capacity`, [40, 60, 85.5, 150]);
  sometimes(0.3, `${SCHEDULER}root.r.average-capacity`, [1, 5, 10, 30]);
  sometimes(0.3, `${SCHEDULER}root.r.reservation-window`, [20 * MINUTE, HOUR, 6 * HOUR]);
  return { now: NOW, cluster, settings };
}

const toResource = ([memory, vCores]) => ({ memory, vCores });

function randomStage({ int, pick, chance }, { cluster }, window) {
  const capability = { memory: pick([512, 1024, 1024, 1536, 2048, 4096]), vCores: pick([1, 1, 1, 2, 3]) };
  if (cluster["yarn.io/gpu"] && chance(0.4)) capability["yarn.io/gpu"] = 1;
  const concurrency = pick([1, 1, 2, 3, 5, 8, 12]) * (cluster.vCores > 500 ? 4 : 1);
  const duration = pick([45_500, 5 * MINUTE, 10 * MINUTE, 25 * MINUTE, int(1000, window / 2), window / 4]);
  const gangs = pick([1, 1, 2, 3, 6, int(1, 20), int(1, Math.min(2000, Math.ceil((4 * window) / duration)))]);
  return { capability, numContainers: gangs * concurrency, concurrency, duration };
}

function randomReservation(random, context, mostStages) {
  const { int, pick, chance } = random;
  const window = pick([HOUR, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, chance(0.3) ? 4 * DAY : HOUR]);
  const arrival = MIDNIGHT + pick([0, 0, 20, 30, 67, -30, -90]) * MINUTE + (chance(0.25) ? int(1, 59_999) : 0);
  const reservation = {
    queue: pick(["r", "r", "root.r"]),
    arrival,
    deadline: arrival + window - (chance(0.15) ? int(1, 9999) : 0),
    interpreter: pick(["R_ANY", "R_ALL", "R_ORDER", "R_ORDER_NO_GAP"]),
    requests: Array.from({ length: int(1, mostStages) }, () => randomStage(random, context, window)),
  };
  if (chance(0.2)) reservation.recurrence = `${pick([window, 12 * HOUR, DAY, DAY])}`;
  return reservation;
}

/** Mistakes, each of which Hadoop may refuse, crash on or take. */
const SLIPS = [
  ({ pick }, input, stage) => {
    stage.duration = pick([-1, 0, -1998, -1999, -5000, 1]);
    // What a negative duration does to a recurring reservation's allocation is not modelled.
    delete input.recurrence;
  },
  ({ pick }, _, stage) => Object.assign(stage, { concurrency: pick([0, -1, 7, 1000]) }),
  ({ pick }, _, stage) => Object.assign(stage, { numContainers: pick([0, -4, 7, 100_000]) }),
  ({ pick }, _, stage) =>
    Object.assign(stage.capability, pick([{ memory: 8193 }, { vCores: 5 }, { vCores: 0 }, { vCores: -1 }])),
  (_, { arrival, deadline }, stage) => Object.assign(stage, { duration: deadline - arrival + 1 }),
  ({ pick }, input) => Object.assign(input, { recurrence: pick(["-1", "+0", " 0", "1d", "7000000", `${7 * DAY}`]) }),
  ({ pick }, input) => Object.assign(input, { queue: pick(["batch", "root", "", "missing"]) }),
  ({ pick }, input) => Object.assign(input, { deadline: pick([input.arrival, input.arrival - HOUR, NOW - DAY]) }),
  (_, input) => Object.assign(input, { requests: [] }),
];
// Walking backwards, Hadoop would cut all the time since 1970 into slots for such a stage.
const FORWARD_SLIPS = [
  ({ pick }, _, stage) => Object.assign(stage.capability, { memory: pick([0, 0, -1024]), vCores: pick([0, 1]) }),
];

export function reservationCases(random, count) {
  let shared;
  return Array.from({ length: count }, (_, index) => {
    if (index % GROUP === 0) shared = randomContext(random);
    const input = randomReservation(random, shared, 4);
    if (random.chance(0.15)) {
      const slips = `${SYSTEM}favor-early-allocation` in shared.settings ? SLIPS : [...SLIPS, ...FORWARD_SLIPS];
      random.pick(slips)(random, input, random.pick(input.requests));
    }
    const existing = Array.from({ length: random.pick([0, 0, 1, 2, 4]) }, () => randomReservation(random, shared, 2));
    // One that reserves nothing, beside recurring and one-off ones, can run the ResourceManager out of memory.
    const context =
      existing.length > 0 && input.requests.every(({ duration }) => duration > 0) ? { ...shared, existing } : shared;
    return { id: `reservation-${index}`, kind: "reservation", input, context };
  });
}

/** Hadoop lists a recurring reservation by offsets into its period, and we by the times of its first occurrence. */
export function inFirstOccurrence({ arrival, recurrence }, spans) {
  const period = Number(recurrence ?? 0);
  if (period === 0 || spans.length === 0) return spans;
  const origin = Math.ceil((arrival - spans[0].start) / period) * period;
  return spans.map((span) => ({ ...span, start: origin + span.start, end: origin + span.end }));
}

/** A reservation of so many unlike stages, each of 50 gangs, on an empty plan. */
export function pipeline(stages, interpreter = "R_ALL") {
  const requests = Array.from({ length: stages }, (_, index) => ({
    capability: { memory: 1024 + 128 * index, vCores: 1 + (index % 2) },
    numContainers: 100,
    concurrency: 2,
    duration: (10 + (index % 7)) * MINUTE,
  }));
  const input = { queue: "r", arrival: MIDNIGHT, deadline: MIDNIGHT + DAY, interpreter, requests };
  const context = { now: NOW, cluster: { memory: 4_194_304, vCores: 2048 }, settings: plainSettings() };
  return { name: `${stages} stages`, kind: "reservation", input, context };
}
