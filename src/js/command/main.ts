import { isatty } from "node:tty";
import { rules } from "../rules.js";
import { print } from "../texts.js";
import type { Format } from "../types.js";
import { readText, replaceText, STANDARD_INPUT } from "./files.js";
import { type FileResult, inspect } from "./inspect.js";
import { type Options, parseOptions, USAGE } from "./options.js";
import { explanation, RENDERERS } from "./render.js";
import { inert, painter } from "./terminal.js";

enum Status {
  Clean,
  Failed,
  CouldNotRun,
}

/** Runs the command and gives its exit status. */
export function main(args: string[], version: string): Status {
  try {
    const options = parseOptions(args);
    if (options.help) console.log(USAGE);
    else if (options.version) console.log(version);
    else if (options.explain !== undefined) explain(options.explain);
    else return checkFiles(options);
    return Status.Clean;
  } catch (error) {
    return complain(error);
  }
}

function explain(id: string): void {
  const rule = rules().find((rule) => rule.id === id);
  if (!rule) throw new Error(`There is no rule called ${id}. Each problem names its rule, such as yarn/stage-gangs.`);
  console.log(explanation(rule).join("\n"));
}

function checkFiles(options: Options): Status {
  if (options.files.length === 0 && isatty(0)) throw new Error("Name a file, or pipe one in. See --help.");
  const names = options.files.length > 0 ? options.files : [STANDARD_INPUT];
  const files: FileResult[] = [];
  let status = Status.Clean;
  for (const name of names) {
    try {
      files.push(checkFile(name, options));
    } catch (error) {
      status = complain(error);
    }
  }
  const stream = options.print || (options.fix && names.includes(STANDARD_INPUT)) ? process.stderr : process.stdout;
  const lines = RENDERERS[options.format](files, options, painter(stream));
  if (lines.length > 0) stream.write(`${lines.join("\n").trimEnd()}\n`);
  const reports = files.flatMap(({ results }) => results.map(({ report }) => report));
  const fails = reports.some(
    ({ ok, problems, skipped }) => !ok || (options.strict && problems.length + skipped.length > 0),
  );
  if (options.print && !fails && status === Status.Clean) printRequests(files, options.print as Format);
  return Math.max(status, fails ? Status.Failed : Status.Clean);
}

function printRequests(files: FileResult[], format: Format): void {
  for (const { kind, report, together } of files.flatMap(({ results }) => results)) {
    if (together) continue;
    if (!kind || !("value" in report) || !report.value)
      throw new Error("--print needs single requests that are fully known.");
    process.stdout.write(`${print(kind, report.value, format).trimEnd()}\n`);
  }
}

function checkFile(name: string, options: Options): FileResult {
  const isPiped = name === STANDARD_INPUT;
  const original = readText(name);
  let text = original;
  try {
    const result = inspect({ name: isPiped ? "<stdin>" : name, text }, options);
    text = result.text;
    if (!isPiped && text !== original) replaceText(name, original, text);
    return result;
  } finally {
    // An editor that filters its buffer through --fix must get it back, whatever happens.
    if (isPiped && options.fix && !options.print) process.stdout.write(text);
  }
}

function complain(error: unknown): Status {
  console.error(`willitfit: ${inert(error instanceof Error ? error.message : String(error))}`);
  return Status.CouldNotRun;
}
