// Checks every request in one text, and applies the safe fixes.
import { check, checkList, suggest } from "../checks.js";
import { edit, find } from "../texts.js";
import type { Context, Fix, Kind, ListReport, Range, Report } from "../types.js";
import type { Options, Source } from "./options.js";

export interface Result {
  /** Absent when the text is too broken to tell. */
  kind?: Kind;
  /** Its place among the requests that the text holds. */
  index?: number;
  range?: Range;
  report: Report | ListReport;
  suggestions: Fix[];
}

export interface FileResult extends Source {
  results: Result[];
  /** The titles of the fixes that were applied. */
  applied: string[];
}

export function inspect({ name, text }: Source, options: Options): FileResult {
  const applied: string[] = [];
  const seen = new Set([text]);
  for (;;) {
    const results = checkAll({ name, text }, options);
    const fixes = options.fix ? nextFixes(results) : [];
    const edits = fixes.flatMap(({ edits }) => edits);
    const changed = edits.length > 0 ? edit(text, edits) : text;
    if (seen.has(changed)) {
      return { name, text, applied, results: results.map((result) => withSuggestions(result, text, options)) };
    }
    for (const { title } of fixes) applied.push(title);
    text = changed;
    seen.add(text);
  }
}

/** Fixes that only set values go together. Any other may move what the rest refer to, so it goes alone. */
function nextFixes(results: Result[]): Fix[] {
  const problems = results.flatMap(({ report }) => report.problems);
  const safe = problems.flatMap(({ fixes }) => fixes.find((fix) => fix.safe && fix.source === "input") ?? []);
  const settings = safe.filter(({ edits }) => edits.every(({ op }) => op === "set"));
  return settings.length > 0 ? settings : safe.slice(0, 1);
}

function checkAll({ name, text }: Source, options: Options): Result[] {
  const found = find(text)
    .map((request, index) => ({ ...request, index }))
    .filter(({ kind }) => kind === (options.kind ?? kind));
  if (found.length > 0) {
    return found.map(({ kind, index, range, list }) => {
      const report = (list ? checkList : check)(kind, text, contextOf(options, index));
      return { kind, index, range, report, suggestions: [] };
    });
  }
  if (options.kind)
    return [{ kind: options.kind, report: check(options.kind, text, contextOf(options)), suggestions: [] }];
  // JSON that is cut short or mistyped tells no kind, and its syntax error is the useful answer.
  const report = /^\s*[[{]/.test(text) && check("resource", text);
  if (report && /^input\/(syntax|limit)$/.test(report.problems[0]?.rule ?? "")) return [{ report, suggestions: [] }];
  throw new Error(
    `${name} holds no request that willitfit knows. If it is one, name it with --kind; a cluster goes with --nodes or --cluster.`,
  );
}

function withSuggestions(result: Result, text: string, options: Options): Result {
  const { kind, index, report } = result;
  if (!kind || report.ok || "order" in report) return result;
  return { ...result, suggestions: suggest(kind, text, contextOf(options, index)) };
}

/** What the user typed is checked at run time, like any other input. */
const contextOf = (options: Options, index?: number) => ({ ...options.context, index }) as Context<Kind>;
