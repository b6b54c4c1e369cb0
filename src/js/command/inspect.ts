// Checks one text, and applies the safe fixes.
import { firstSight } from "../first-sight.js";
import { edit } from "../texts.js";
import type { Edit, Fix, Problem } from "../types.js";
import type { Options, Source } from "./options.js";
import { checkAll, type Result } from "./requests.js";

export interface FileResult extends Source {
  results: Result[];
  /** The titles of the fixes that were applied, under the index of their request. */
  applied: Map<number | undefined, string[]>;
}

interface Choice {
  index?: number;
  problem: Problem;
  fix: Fix;
}

/** Whether `--fix` applies it. A context's file is never changed. */
export const isAutomatic = ({ safe, source }: Fix): boolean => safe && source === "input";

export function inspect({ name, text }: Source, options: Options): FileResult {
  const applied: FileResult["applied"] = new Map();
  for (const seen = new Set([text]); options.fix; seen.add(text)) {
    const results = checkAll({ name, text }, options, false);
    const choices = nextFixes(results);
    const edits = choices.flatMap(({ fix }) => fix.edits);
    const changed = edit(text, edits);
    if (seen.has(changed)) {
      if (results.every(({ report }) => report.ok)) return { name, text, applied, results };
      break;
    }
    for (const { index, fix } of choices) {
      if (!applied.has(index)) applied.set(index, []);
      applied.get(index)?.push(fix.title);
    }
    text = changed;
  }
  return { name, text, applied, results: checkAll({ name, text }, options, true) };
}

/** As many safe fixes as cannot get in each other's way. The others come up again in the next round. */
function nextFixes(results: Result[]): Choice[] {
  // Requests that share a variable each have its problems.
  const isNewPlace = firstSight<string>();
  const safe = results.flatMap(({ index, report, together }) =>
    report.problems.flatMap((problem) => {
      const fix = problem.fixes.find(isAutomatic);
      const isNew = fix && !together && isNewPlace(`${problem.range?.start} ${fix.title}`);
      return isNew ? [{ index, problem, fix }] : [];
    }),
  );
  const splices = lastFirst(safe);
  return splices.length > 0 ? splices : onSeparatePaths(safe);
}

/** The splices that do not overlap, from the end of the text, so that each leaves the offsets of the rest alone. */
function lastFirst(choices: Choice[]): Choice[] {
  const splices = choices.flatMap((choice) => {
    const [first] = choice.fix.edits;
    return first?.op === "splice" ? [{ ...choice, start: first.start, end: first.start + first.was.length }] : [];
  });
  // Two keys of one call may be slips for the same name.
  const isNewAim = firstSight<string>();
  const distinct = splices.filter(
    ({ index, problem, fix }) =>
      problem.rule === "input/syntax" || isNewAim(JSON.stringify([index, problem.path, fix.title])),
  );
  const kept: typeof splices = [];
  for (const splice of distinct.sort((a, b) => b.start - a.start)) {
    if (splice.end <= (kept.at(-1)?.start ?? splice.end)) kept.push(splice);
  }
  return kept;
}

/** The fixes of which none changes anything on the path of another. */
function onSeparatePaths(choices: Choice[]): Choice[] {
  const [changed, passed] = [new Set<string>(), new Set<string>()];
  return choices.filter(({ index, fix }) => {
    const paths = fix.edits.flatMap(changedBy).map((path) => [index, ...path]);
    const ends = paths.map((path) => JSON.stringify(path));
    const steps = paths.flatMap((path) => path.map((_, depth) => JSON.stringify(path.slice(0, depth + 1))));
    if (ends.some((end) => passed.has(end)) || steps.some((step) => changed.has(step))) return false;
    for (const end of ends) changed.add(end);
    for (const step of steps) passed.add(step);
    return true;
  });
}

/** Whatever comes or goes changes its whole container. */
function changedBy(change: Edit): Edit["path"][] {
  const container = change.path.slice(0, -1);
  if (change.op === "rename") return [change.path, [...container, change.to]];
  return [change.op === "set" ? change.path : container];
}
