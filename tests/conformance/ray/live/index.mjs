// Runs `require` and `explain` of the Python package on a real Ray, beside what Ray then does.
import { output } from "../../../../scripts/tools.mjs";
import { installWheel } from "../../../../scripts/wheel.mjs";
import { FULL_COUNT } from "../programs/generate.mjs";
import { runPlan } from "../programs/run.mjs";
import { livePlans } from "./generate.mjs";

function isRightRequirement({ waits, grows }, { end, note }) {
  if (note.raised !== (note.status === "fails")) return false;
  // The first run has to wait for its node, and the second finds it there.
  if (end === "finishes") return note.status === "fits" || (grows && note.status === "waits");
  return end === "hangs" && note.status === (waits ? "waits" : "fails");
}

/** Replicas that are too many together each wait for the others to end, so `waits` is always an explanation. */
function isRightExplanation({ waits, says = "" }, { explanation: { status, text } }) {
  return (status === "waits" || (status === "fails" && !waits)) && text.includes(says);
}

/** Lists each run whose `answer` is wrong, and gives their number. */
function compare(programs, name, answer, isRight) {
  const runs = programs.flatMap((program) => program.runs.filter((run) => run[answer]).map((run) => [program, run]));
  const wrong = runs.filter(([program, run]) => !isRight(program, run));
  for (const [{ id }, { end, [answer]: given }] of wrong) {
    console.log(`${id} ${end}, but ${name} says ${given.status}:\n${given.text}\n`);
  }
  console.log(`${name} agrees with Ray on ${runs.length - wrong.length} of ${runs.length} runs`);
  return wrong.length;
}

export default function conformLive({ seed, count = FULL_COUNT }) {
  const { python } = installWheel();
  const PYTHONPATH = output(python, ["-c", "import sysconfig; print(sysconfig.get_path('platlib'))"]).trim();
  const programs = livePlans(seed, count).flatMap((plan) => runPlan(plan, { PYTHONPATH, ...plan.variables }));

  const broken = programs.filter(({ runs }) => runs.some(({ end }) => end !== "finishes" && end !== "hangs"));
  for (const { id, runs } of broken) console.log(`${id} has no verdict from Ray: ${JSON.stringify(runs)}`);
  const judged = programs.filter((program) => !broken.includes(program));
  return (
    broken.length +
    compare(judged, "require", "note", isRightRequirement) +
    compare(judged, "explain", "explanation", isRightExplanation)
  );
}
