// Results as text, JSON or GitHub annotations.
import { counted } from "../counted.js";
import { firstSight } from "../first-sight.js";
import { fieldName } from "../forms.js";
import type { Problem, Rule } from "../types.js";
import { excerpt } from "./excerpt.js";
import { type FileResult, isAutomatic } from "./inspect.js";
import type { Options, Source } from "./options.js";
import { headline, outcomeLines } from "./outcomes.js";
import type { Result } from "./requests.js";
import { inert, type Paint } from "./terminal.js";

/** Each problem with the file that it is in. Several files of one context key were joined, so ranges are moved back. */
function located({ report }: Result, file: Source, options: Options): [Problem, Source][] {
  return report.problems.map((problem) => {
    let { range } = problem;
    for (const source of problem.source === "input" ? [file] : (options.sources[problem.source] ?? [])) {
      if (!range || range.start <= source.text.length) return [{ ...problem, range }, source];
      const [length, lines] = [source.text.length + 1, `${source.text}\n`.split(/\r\n?|\n/).length - 1];
      range = { ...range, start: range.start - length, end: range.end - length, line: range.line - lines };
    }
    return [problem, { name: `--${problem.source}`, text: "" }];
  });
}

/** It never says that all is well without the context to tell, or past something unknown. */
function summary({ report: { problems, skipped, ok } }: Result): string {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const warnings = problems.length - errors;
  const counts = [ok ? "no error" : counted(errors, "error"), ...(warnings > 0 ? [counted(warnings, "warning")] : [])];
  const unknown = problems.some(({ effect }) => effect === "unknown") ? "; part of it cannot be judged" : "";
  const lacking =
    skipped.length > 0 ? `; not fully checked without ${skipped.map((key) => `--${key}`).join(", ")}` : "";
  return counts.join(", ") + unknown + lacking;
}

function problemLines(problem: Problem, { name, text }: Source, paint: Paint): string[] {
  const { severity, rule, message, help, range, path, fixes, effect } = problem;
  const colour = severity === "error" ? "red" : "yellow";
  const place = range ? `:${range.line}:${range.column}` : path.length > 0 ? ` at ${fieldName(path)}` : "";
  const margin = " ".repeat(String(range?.line ?? "").length + 1);
  const lines = [
    `${paint(["bold", colour], severity)}${paint("dim", ` [${rule}, ${effect}]`)}: ${paint("bold", inert(message))}`,
    `${margin}${paint("dim", "-->")} ${inert(name + place)}`,
  ];
  if (range) {
    const { line, indent, marks } = excerpt(text, range);
    lines.push(
      `${paint("dim", ` ${range.line} |`)} ${line}`,
      `${margin} ${paint("dim", "|")} ${indent}${paint(colour, marks)}`,
    );
  }
  const notes = [`help: ${help}`, ...fixes.map((fix) => `fix${isAutomatic(fix) ? " (with --fix)" : ""}: ${fix.title}`)];
  return [...lines, ...notes.map((note) => `${margin} ${paint("dim", "=")} ${inert(note)}`), ""];
}

function fixedLines({ name, applied }: FileResult, paint: Paint): string[] {
  const counts = new Map<string, number>();
  for (const title of [...applied.values()].flat()) counts.set(title, (counts.get(title) ?? 0) + 1);
  return [...counts].map(
    ([title, count]) =>
      `${paint("green", "fixed")} ${inert(`${name}: ${title}`)}${count > 1 ? ` (${counted(count, "time")})` : ""}`,
  );
}

/** Says why `--fix` has left fixes that are listed. */
function unfixedLines(file: FileResult, options: Options): string[] {
  const { length } = file.results
    .flatMap((result) => located(result, file, options))
    .filter(notYetShown())
    .filter(([{ fixes }]) => fixes.some(({ safe, source }) => !safe && source === "input"));
  if (length === 0) return [];
  const left = length === 1 ? "1 problem has a fix that was" : `${counted(length, "problem")} have fixes that were`;
  return [
    `${inert(file.name)}: ${left} not applied, because ${length === 1 ? "it" : "they"} could change what you meant.`,
    "",
  ];
}

function text(files: FileResult[], options: Options, paint: Paint): string[] {
  const isNew = notYetShown();
  return files.flatMap((file) => [
    ...fixedLines(file, paint),
    ...file.results.flatMap((result) => {
      const { kind, range, report, suggestions, together } = result;
      const place = inert(`${file.name}${file.results.length > 1 ? `:${range?.line}` : ""}`);
      const verdict = [...headline(result), summary(result)].join(", ");
      return [
        ...located(result, file, options)
          .filter(isNew)
          .flatMap(([problem, source]) => problemLines(problem, source, paint)),
        `${paint("bold", place)}${kind ? ` (${kind}${together ? ", with those before it" : ""})` : ""}: ${report.ok ? verdict : paint("red", verdict)}`,
        ...suggestions.map(({ title }) => `  would work: ${inert(title)}`),
        ...outcomeLines(result).map((line) => line && `  ${inert(line)}`),
        "",
      ];
    }),
    ...(options.fix ? unfixedLines(file, options) : []),
  ]);
}

/** Requests share their context and often a line, so the same problem may come up for each. */
function notYetShown(): (located: [Problem, Source]) => boolean {
  const isNew = firstSight<string>();
  return ([{ message, range, path }, { name }]) => isNew(JSON.stringify([name, message, range ?? path]));
}

function github(files: FileResult[], options: Options): string[] {
  const annotation = (level: string, properties: Record<string, string | number | undefined>, message: string) => {
    const given = Object.entries(properties).filter(([, value]) => value !== undefined);
    const list = given.map(([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
    return `::${level} ${list.join(",")}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
  };
  const isNew = notYetShown();
  return files.flatMap((file) =>
    file.results.flatMap((result) => {
      const lines = located(result, file, options)
        .filter(isNew)
        .map(([{ severity, rule, range, message, help }, { name }]) =>
          annotation(
            severity,
            { file: name, line: range?.line, col: range?.column, title: rule },
            `${message}\n${help}`,
          ),
        );
      const place = { file: file.name, line: result.range?.line, title: result.kind };
      return result.report.skipped.length > 0 ? [...lines, annotation("notice", place, summary(result))] : lines;
    }),
  );
}

function json(files: FileResult[]): string[] {
  const results = files.flatMap(({ name, results, applied }) =>
    results.map(({ report, ...request }) => ({
      file: name,
      ...request,
      ...report,
      applied: (!request.together && applied.get(request.index)) || [],
    })),
  );
  return [JSON.stringify(results, null, 2)];
}

export const RENDERERS = { text, json, github };

export function explanation({ id, summary, explanation, upstream, bad, good }: Rule): string[] {
  const example = (title: string, { kind, input, context }: Rule["bad"]) => [
    "",
    `${title} (${kind}${context === "{}" ? "" : `, given ${context}`}):`,
    input.replace(/^/gm, "  "),
  ];
  return [
    `${id}: ${summary}`,
    "",
    explanation,
    ...(upstream ? [`Mirrors ${upstream}.`] : []),
    ...example("Fires on", bad),
    ...example("Passes", good),
  ];
}
