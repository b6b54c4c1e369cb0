// Compares our verdicts on a whole program, and on the `ray status` of its hang, with what a real Ray did.
import { check, checkAll } from "willitfit";

export const RECORDED = new URL("../../../recorded/ray-programs.jsonl", import.meta.url);

/** A program is judged only by what all of its runs did, and `waits` is right only if they differ. */
function rightStatus(ends) {
  const finished = ends.filter((end) => end === "finishes").length;
  if (finished === ends.length) return "fits";
  return finished === 0 ? "fails" : "waits";
}

const SURE = ["fits", "fails"];

/** Our status for the program, and whether it `agrees`, `disagrees` or is `undecided`. */
export function gradeProgram({ input, context, expect }) {
  const { status } = check("ray-job", input, context);
  if (status === rightStatus(expect.ends)) return { status, grade: "agrees" };
  return { status, grade: SURE.includes(status) ? "disagrees" : "undecided" };
}

/** Our status for each `ray status` of the program's hang. */
export const explainHang = ({ expect }) => (expect.statuses ?? []).map((text) => checkAll(text).status);

export const isExplained = (status) => status === "fails" || status === "waits";

/** How we contradict the real runs, or undefined if we do not. */
export function programFault(testCase) {
  const { status, grade } = gradeProgram(testCase);
  if (grade === "disagrees") return `it ${testCase.expect.ends.join(", then ")}, but we say ${status}`;
  const calm = explainHang(testCase).find((status) => !isExplained(status) && status !== "unknown");
  return calm && `it hangs, but we call its \`ray status\` ${calm}`;
}
