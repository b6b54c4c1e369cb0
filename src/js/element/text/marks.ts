import type { Problem } from "../../api.js";

/** A stretch of one of the texts. */
export type Place = Pick<Problem, "source" | "range">;

export interface Mark<About extends Place = Problem> {
  readonly from: number;
  readonly to: number;
  readonly problem: About;
}

/** Text as an editor holds it, with one character for each line break. */
export const asShown = (text: string): string => text.replace(/\r\n?/g, "\n");

/**
 * Where the problems of one text lie once it is shown, in order. Each is cut to its first line, since an underlined
 * block is hard to read. They may be a keystroke older than the text.
 */
export function marksOf<About extends Place>(problems: readonly About[], source: string, text: string): Mark<About>[] {
  const placed = problems.flatMap((problem) =>
    problem.source === source && problem.range && problem.range.end <= text.length
      ? [{ problem, ...problem.range }]
      : [],
  );
  let [passed, from] = [0, 0];
  return placed
    .sort((a, b) => a.start - b.start)
    .map(({ problem, start, end }) => {
      from += asShown(text.slice(passed, start)).length;
      passed = start;
      return { problem, from, to: from + text.slice(start, end).search(/[\r\n]|$/) };
    });
}
