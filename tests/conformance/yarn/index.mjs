// Runs new cases, exports and timings on a real Hadoop ResourceManager.
import { writeFileSync } from "node:fs";
import { print } from "willitfit";
import { disagreement } from "../judge.mjs";
import { seeded } from "../random.mjs";
import { runExports } from "./exports.mjs";
import { startHadoop } from "./hadoop.mjs";
import { queueCases } from "./queues/index.mjs";
import { inFirstOccurrence, reservationCases } from "./reservations.mjs";
import { sizingCases } from "./sizings.mjs";
import { printTimings } from "./timings.mjs";

/** Each family's part of the cases, and how many of them are recorded. */
const FAMILIES = [
  { name: "queues", generate: queueCases, share: 0.4, recorded: 160 },
  { name: "reservations", generate: reservationCases, share: 0.5, recorded: 210 },
  { name: "sizings", generate: sizingCases, share: 0.1, recorded: 50 },
];
const PRINTED_LAYOUTS = 20;

export default async function conform({ seed, count = 1500, record }) {
  const hadoop = startHadoop();
  let faults = 0;
  const complain = (id, fault) => {
    console.log(`${id}: ${fault}`);
    faults++;
  };
  try {
    for (const { name, generate, share, recorded } of FAMILIES) {
      const cases = generate(seeded(seed), Math.ceil(count * share));
      const before = faults;
      for (const testCase of cases) await judge(hadoop, testCase, complain);
      const accepted = cases.filter(({ expect }) => expect.submit === "accepted").length;
      console.log(`${name}: ${cases.length - (faults - before)} of ${cases.length} agree; Hadoop accepts ${accepted}`);
      if (record) write(name, cases, recorded);
      if (name === "queues") await loadPrintedLayouts(hadoop, cases, complain);
    }
    await runExports(hadoop, complain);
    await printTimings(hadoop);
  } finally {
    await hadoop.stop();
  }
  console.log(`${faults} disagreements with Hadoop`);
  return faults;
}

/** Gives the case its `expect`, and compares ours. */
async function judge(hadoop, testCase, complain) {
  const { reason, ...expect } = await hadoop.expect(testCase);
  if (expect.outcome?.allocation) {
    expect.outcome.allocation = inFirstOccurrence(testCase.input, expect.outcome.allocation);
  }
  testCase.expect = expect;
  const fault = disagreement(testCase);
  if (fault) complain(testCase.id, `${fault}${reason ? ` (${reason})` : ""}\n  ${JSON.stringify(testCase)}`);
}

async function loadPrintedLayouts(hadoop, cases, complain) {
  const loadable = cases.filter(({ input, expect }) => expect.submit === "accepted" && typeof input !== "string");
  const layouts = spread(loadable, PRINTED_LAYOUTS);
  for (const layout of layouts) {
    const { outcome } = await hadoop.expect({ ...layout, input: print(layout.kind, layout.input, "xml") });
    const fault = outcome ? disagreement({ ...layout, expect: { outcome } }) : "Hadoop refuses it";
    if (fault) complain(`${layout.id} as XML`, fault);
  }
  console.log(`exports: ${layouts.length} layouts were loaded from their printed XML`);
}

/** At most `count` of the items, evenly spaced. */
function spread(items, count) {
  const taken = Math.min(count, items.length);
  return Array.from({ length: taken }, (_, index) => items[Math.floor((index * items.length) / taken)]);
}

function write(name, cases, count) {
  const lines = spread(cases, count).map((testCase) => `${JSON.stringify(testCase)}\n`);
  writeFileSync(new URL(`../../recorded/yarn-${name}.jsonl`, import.meta.url), lines.join(""));
}
