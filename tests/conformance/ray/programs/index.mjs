// Runs generated programs on a real Ray, and compares our verdict on each with what it did.
import { writeFileSync } from "node:fs";
import { FULL_COUNT, programPlans } from "./generate.mjs";
import { explainHang, gradeProgram, isExplained, programFault, RECORDED } from "./judge.mjs";
import { runPlan } from "./run.mjs";

/** A program and its real runs, as a case to keep. */
function caseOf({ id, text, args, env }, nodes, runs) {
  const errors = [...new Set(runs.flatMap(({ error }) => error ?? []))];
  const expect = {
    ends: runs.map(({ end }) => end),
    ...(errors.length > 0 && { errors }),
    statuses: runs.find(({ statuses }) => statuses)?.statuses,
  };
  return { id, kind: "ray-job", input: text, context: { nodes, args, env }, expect };
}

const run = (plan) => runPlan(plan).map((program) => caseOf(program, plan.nodes, program.runs));

/** A run that was too slow, or whose process was killed, says nothing of the program. */
const hasVerdict = ({ expect }) => expect.ends.every((end) => ["finishes", "hangs", "raises"].includes(end));

/** Lists each case on which we do not agree, and gives the number of faults. */
function compare(cases) {
  const counts = { agrees: 0, undecided: 0, disagrees: 0 };
  let faults = 0;
  for (const testCase of cases) {
    const { status, grade } = gradeProgram(testCase);
    const fault = programFault(testCase);
    counts[grade]++;
    if (fault) {
      faults++;
      console.log(`${testCase.id}: ${fault}\n  ${JSON.stringify(testCase.context)}\n${testCase.input}`);
    } else if (grade === "undecided") {
      console.log(`${testCase.id} is undecided: it ${testCase.expect.ends.join(", then ")}, and we say ${status}`);
    }
  }
  const hangs = cases.flatMap(explainHang);
  console.log(`${counts.agrees} of ${cases.length} programs agree with Ray, and ${counts.undecided} are undecided`);
  console.log(`${hangs.filter(isExplained).length} of ${hangs.length} outputs of \`ray status\` are explained`);
  return faults;
}

export default function conformPrograms({ seed, count = FULL_COUNT, record }) {
  const all = programPlans(seed, count).flatMap(run);
  for (const { id, expect } of all.filter((testCase) => !hasVerdict(testCase))) {
    console.log(`${id} has no verdict from Ray: ${expect.ends.join(", ")}`);
  }
  const cases = all.filter(hasVerdict);
  if (record) writeFileSync(RECORDED, cases.map((testCase) => `${JSON.stringify(testCase)}\n`).join(""));
  return compare(cases);
}
