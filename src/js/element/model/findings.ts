// Problems as the form shows them: each at its field, and once for a repeated row.

import type { Fix, Kind, Problem } from "../../api.js";
import { type Analysis, edited } from "./analysis.js";
import { contextDraft, contextOf, type Draft, inputOf, withForm, withText } from "./draft.js";
import { runNow } from "./jobs.js";
import { type Path, slotName, valueAt, withValue } from "./paths.js";
import { contextShape, formShapes } from "./shapes.js";

export interface Finding {
  readonly problem: Problem;
  /** Its place in the draft, which starts with `form` or `context`. */
  readonly slot: Path;
  readonly fixes: readonly Fix[];
}

/** A source is a key of the context, and for one of several files then a dot and its index or name. */
function pathOf(source: string): Path {
  const [, key = source, file] = /^(\w+)\.(.+)$/s.exec(source) ?? [];
  if (file === undefined) return [key];
  return [key, key === "settings" ? Number(file) : file];
}

export class Findings {
  /** Errors first. */
  readonly all: Finding[] = [];
  readonly #under = new Map<string, Finding[]>();

  constructor(kind: Kind, { draft, report }: Analysis) {
    const firsts = new Map<string, { origin: string; fixes: Fix[] }>();
    const isError = (problem: Problem) => Number(problem.severity === "error");
    for (const problem of report.problems.toSorted((a, b) => isError(b) - isError(a))) {
      const slot =
        problem.source === "input"
          ? ["form", ...formShapes[kind].locate(draft.form, problem.path)]
          : ["context", ...contextShape.locate(draft.context, [...pathOf(problem.source), ...problem.path])];
      const key = `${problem.rule} ${slotName(slot)}`;
      const origin = problem.path.filter((step) => typeof step === "number").join();
      const first = firsts.get(key);
      if (first && first.origin !== origin && draft.lead === "form") {
        // Later copies are edited first, so that a removal does not shift the others.
        first.fixes.forEach((fix, index) => {
          first.fixes[index] = { ...fix, edits: [...(problem.fixes[index]?.edits ?? []), ...fix.edits] };
        });
        continue;
      }
      const finding = { problem, slot, fixes: [...problem.fixes] };
      firsts.set(key, { origin, fixes: finding.fixes });
      this.#add(finding);
    }
  }

  #add(finding: Finding): void {
    this.all.push(finding);
    for (let depth = 1; depth <= finding.slot.length; depth++) {
      const name = slotName(finding.slot.slice(0, depth));
      const known = this.#under.get(name);
      if (known) known.push(finding);
      else this.#under.set(name, [finding]);
    }
  }

  under(slot: Path): readonly Finding[] {
    return this.#under.get(slotName(slot)) ?? [];
  }

  at(slot: Path): readonly Finding[] {
    return this.under(slot).filter((finding) => finding.slot.length === slot.length);
  }
}

function withContextFix(draft: Draft, path: Path, edits: Fix["edits"]): Draft | undefined {
  const [key = "", file = 0] = path;
  const context = contextOf(draft, "form");
  const value = runNow(edited(valueAt(context, path) ?? {}, edits));
  if (value === undefined) return undefined;
  // A file of settings keeps its name.
  if (key === "settings" && typeof value === "string")
    return withValue(draft, ["context", key, file, "text"], value) as Draft;
  return withValue(draft, ["context", key], contextDraft(withValue(context, path, value))[key]) as Draft;
}

/** Gives `undefined` when the draft cannot take the fix. */
export function withFix(kind: Kind, draft: Draft, { source, edits }: Pick<Fix, "source" | "edits">): Draft | undefined {
  if (source !== "input") return withContextFix(draft, pathOf(source), edits);
  const input = runNow(edited(inputOf(kind, draft), edits));
  if (input === undefined) return undefined;
  return typeof input === "string" ? withText(draft, input) : withForm(draft, formShapes[kind].toForm(input));
}
