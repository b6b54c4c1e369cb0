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
  const tried = new Set<string>();
  for (;;) {
    const results = checkAll({ name, text }, options);
    const fixes = options.fix ? results.flatMap(({ report }) => report.problems).flatMap(({ fixes }) => fixes) : [];
    const fix = fixes.find((fix) => fix.safe && fix.source === "input" && !tried.has(JSON.stringify(fix)));
    if (!fix) return { name, text, applied, results: results.map((result) => withSuggestions(result, text, options)) };
    // One fix at a time, since it may move or mend what the others refer to. One that changes nothing is not retried.
    const changed = edit(text, fix.edits);
    if (changed === text) tried.add(JSON.stringify(fix));
    else applied.push(fix.title);
    text = changed;
  }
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
