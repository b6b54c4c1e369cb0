import type { Problem } from "../../api.js";

export interface Mark {
  readonly from: number;
  readonly to: number;
  readonly problem: Problem;
}

/** The problems of one text, in the order of their places. They may be a keystroke older than the text. */
export const marksOf = (problems: readonly Problem[], source: string, length: number): Mark[] =>
  problems
    .flatMap((problem) =>
      problem.source === source && problem.range && problem.range.end <= length
        ? [{ from: problem.range.start, to: problem.range.end, problem }]
        : [],
    )
    .sort((a, b) => a.from - b.from);
