// Runs new cases, exports and timings on a real Hadoop ResourceManager.
import { writeFileSync } from "node:fs";
import { print } from "willitfit";
import { disagreement } from "../judge.mjs";
import { seeded } from "../random.mjs";
import { remembering } from "./answers.mjs";
import { applicationCases } from "./applications.mjs";
import { runExports } from "./exports.mjs";
import { startHadoop } from "./hadoop.mjs";
import { editedCases } from "./queues/edited.mjs";
import { queueCases } from "./queues/index.mjs";
import { inFirstOccurrence, reservationCases } from "./reservations.mjs";
import { sizingCases } from "./sizings.mjs";
import { suggestedCases } from "./suggested.mjs";
import { printTimings } from "./timings.mjs";

/** How many cases each family has for each one of `count`, and how many of them are recorded. */
const FAMILIES = [
  { name: "queues", generate: queueCases, share: 0.4, recorded: 160 },
  { name: "reservations", generate: reservationCases, share: 0.5, recorded: 210 },
  { name: "sizings", generate: sizingCases, share: 0.1, recorded: 50 },
  { name: "applications", generate: applicationCases, share: 0.3, recorded: 450 },
];
const PRINTED_LAYOUTS = 20;
/** How many suggestions are carried out, for each application. */
const SUGGESTED_SHARE = 1 / 3;

export default async function conform({ seed, count = 1500, only, record }) {
  const hadoop = startHadoop();
  let faults = 0;
  const complain = (id, fault) => {
    console.log(`${id}: ${fault}`);
    faults++;
  };
  const answer = remembering(hadoop);
  async function compare(name, cases, recorded) {
    const before = faults;
    // Only applications take long enough for their answers to be worth keeping.
    for (const testCase of cases)
      await judge(testCase.kind === "application" ? answer : hadoop.expect, testCase, complain);
    const accepted = cases.filter(
      ({ expect }) => expect.submit === "accepted" || expect.outcome?.start === "runs",
    ).length;
    console.log(`${name}: ${cases.length - (faults - before)} of ${cases.length} agree; Hadoop accepts ${accepted}`);
    if (record) write(name, cases, recorded);
  }
  try {
    for (const { name, generate, share, recorded } of FAMILIES.filter(({ name }) => name === (only ?? name))) {
      const cases = generate(seeded(seed), Math.ceil(count * share));
      await compare(name, cases, recorded);
      if (name === "queues") {
        await loadPrintedLayouts(hadoop, cases, complain);
        await loadEditedFiles(hadoop, seeded(seed), cases, complain);
      }
      if (name === "applications") {
        await compare(
          "suggestions",
          spread(cases.flatMap(suggestedCases), Math.ceil(cases.length * SUGGESTED_SHARE)),
          recorded,
        );
      }
    }
    if ((only ?? "exports") === "exports") await runExports(hadoop, complain);
    if ((only ?? "timings") === "timings") await printTimings(hadoop);
  } finally {
    await hadoop.stop();
  }
  console.log(`${faults} disagreements with Hadoop`);
  return faults;
}

/** Gives the case its `expect`, and compares ours. */
async function judge(ask, testCase, complain) {
  const { reason, ...expect } = await ask(testCase);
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

/** An edited file may be refused, as when its shares no longer add up, but then we must say so too. */
async function loadEditedFiles(hadoop, random, cases, complain) {
  const loadable = cases.filter(({ context, expect }) => expect.submit === "accepted" && !context.previous);
  const asText = ({ input, ...rest }) => ({
    ...rest,
    input: typeof input === "string" ? input : print(rest.kind, input, "xml"),
  });
  const written = loadable.filter(({ input }) => typeof input === "string");
  const originals = [...written, ...written, ...spread(loadable, PRINTED_LAYOUTS)].map(asText);
  const files = originals.flatMap((original) => editedCases(random, original));
  for (const file of files) {
    await judge(hadoop.expect, file, complain);
    const { outcome } = file.expect;
    if (outcome && !file.isMade(Object.keys(outcome.queues))) complain(file.id, "Hadoop does not see the change");
  }
  console.log(
    `edits: Hadoop loads ${files.filter(({ expect }) => expect.outcome).length} of ${files.length} edited files`,
  );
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
