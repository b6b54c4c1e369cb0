// Checks every request in one text.
import { call } from "../call.js";
import { check, listReport, suggest } from "../checks.js";
import { wasm } from "../instance.js";
import { Reply } from "../tape/read.js";
import type { Context, Fix, Found, Kind, ListReport, Range, Report } from "../types.js";
import type { Options, Source } from "./options.js";

export interface Result {
  /** Absent when the text is too broken to tell. */
  kind?: Kind;
  /** Its place among the requests that the text holds. */
  index?: number;
  range?: Range;
  /** It judges together the requests up to this one, which are too many to judge each beside the others. */
  together?: true;
  report: Report | ListReport;
  suggestions: Fix[];
}

export function checkAll({ name, text }: Source, options: Options, suggesting: boolean): Result[] {
  const { kind } = options;
  const results = checkFound(text, options, suggesting);
  if (results.length > 0) return results;
  if (kind) {
    // What the user typed is checked at run time, like any other input.
    const context = options.context as Context<Kind>;
    const report = check(kind, text, context);
    return [{ kind, report, suggestions: suggesting && !report.ok ? suggest(kind, text, context) : [] }];
  }
  // JSON that is cut short, mistyped or commented tells no kind, and its syntax error is the useful answer.
  const report = /^(\s*\/\/[^\n]*\n)*\s*[[{]/.test(text) && check("resource", text);
  if (report && /^input\/(syntax|limit)$/.test(report.problems[0]?.rule ?? "")) return [{ report, suggestions: [] }];
  throw new Error(
    `${name} holds no request that willitfit knows. If it is one, name it with --kind; a cluster goes with --nodes or --cluster.`,
  );
}

/** wasm/each.rs calls the listener. */
function checkFound(text: string, options: Options, suggesting: boolean): Result[] {
  const results: Result[] = [];
  let [index, found] = [-1, {} as Found & { kind: Kind }];
  const add = (report: Result["report"], more?: Pick<Result, "together">) =>
    results.push({ kind: found.kind, index, range: found.range, ...more, report, suggestions: [] });
  const listener = {
    wants(next: typeof found) {
      [index, found] = [index + 1, next];
      return next.kind === (options.kind ?? next.kind);
    },
    report(address: number) {
      const report = new Reply(address).report<Report>();
      add(report);
      return suggesting && !report.ok;
    },
    suggestions: (address: number) => results.at(-1)?.suggestions.push(...new Reply(address).value<Fix[]>()),
    list: (address: number) => add(listReport(address), found.list ? {} : { together: true }),
  };
  call<unknown>(
    text,
    { ...options.context, now: Date.now() },
    () => wasm.check_each(listener),
    (problem) => add({ status: "fails", ok: false, problems: [problem], skipped: [] }),
  );
  return results;
}
