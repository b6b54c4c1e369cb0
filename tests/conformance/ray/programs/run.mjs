// Runs the programs of a plan on one real cluster.
import { drive } from "../drive.mjs";

/** Each program with its `runs`. See runner.py for the shapes of a plan and a run. */
export function runPlan(plan, variables = {}) {
  console.error(`Starting a cluster for ${plan.programs[0].id} and ${plan.programs.length - 1} more`);
  const answers = drive("programs/runner.py", plan, { libraries: plan.imports.length > 0, variables });
  const lines = answers.trimEnd().split("\n");
  return plan.programs.map((program, index) => ({ ...program, runs: JSON.parse(lines[index]).runs }));
}
