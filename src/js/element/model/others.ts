// The other requests of a text, since a script runs only if they all do.

import type { Kind, Problem, Report, read } from "../../api.js";
import { firstSight } from "../../first-sight.js";
import type { Analysis } from "./analysis.js";
import { contextOf } from "./draft.js";
import { ask, type Job } from "./jobs.js";

/** `unknown`: it may have an error. `unchecked`: the text is past the budget. */
export type State = "ok" | "warning" | "error" | "unknown" | "unchecked";

/** What the checker makes of a request that is not the one shown. */
export interface OtherRequest {
  readonly kind: Kind;
  /** Its place in what `find` gives. */
  readonly index: number;
  readonly line: number;
  readonly state: State;
  /** Its first error, or what is unknown about it. */
  readonly problem?: Problem;
}

/** Each check reads the whole text, so a long one has fewer of its requests checked. */
const BUDGET = { characters: 30_000_000, least: 8, most: 1000 };

export function shownIndex(kind: Kind, { draft, found }: Analysis): number {
  return Number(draft.context.index ?? found.findIndex((request) => request.kind === kind));
}

export function countOthers(kind: Kind, analysis: Analysis): number {
  const { length } = analysis.found;
  return length < 2 ? 0 : length - Number(shownIndex(kind, analysis) >= 0);
}

export function stateOf({ problems, value }: Report<Kind>): Pick<OtherRequest, "state" | "problem"> {
  const errors = problems.filter(({ severity }) => severity === "error");
  const error = errors.find(({ source }) => source === "input");
  if (error) return { state: "error", problem: error };
  // An error in the cluster is not the request's, but keeps it from being judged.
  const doubt = errors[0] ?? problems.find(({ effect }) => effect === "unknown");
  if (doubt || value === undefined) return { state: "unknown", problem: doubt };
  return { state: problems.length > 0 ? "warning" : "ok" };
}

/** Checks each as it would be if it were picked. `adopts`: the text then says whether a call is a task or an actor. */
export function* checkOthers(shown: Kind, analysis: Analysis, size: number, adopts: boolean): Job<OtherRequest[]> {
  const { draft, found } = analysis;
  const [skipped, shared] = [shownIndex(shown, analysis), contextOf(draft, "text")];
  const most = Math.min(Math.max(BUDGET.characters / size, BUDGET.least), BUDGET.most);
  const others: OtherRequest[] = [];
  for (const [index, { kind, range, list }] of found.entries()) {
    if (index === skipped) continue;
    const request = { kind, index, line: range.line };
    if (list || others.length >= most) {
      others.push({ ...request, state: "unchecked" });
      continue;
    }
    let { target } = shared;
    if (adopts && target !== undefined && kind === "call-options") {
      target = (yield* ask<ReturnType<typeof read>>("read", kind, draft.text, { index })).implied.target ?? target;
    }
    const report = yield* ask<Report<Kind>>("checkForm", kind, draft.text, { ...shared, target, index });
    others.push({ ...request, ...stateOf(report) });
  }
  return others;
}

/** Requests that share a variable have its problems in one place, which is underlined once. */
export function withErrorsOf(others: readonly OtherRequest[], own: readonly Problem[]): readonly Problem[] {
  const isNewPlace = firstSight(own.map(({ range }) => range?.start));
  const errors = others.flatMap(({ state, problem }) => (state === "error" && problem ? [problem] : []));
  return [...own, ...errors.filter(({ range }) => isNewPlace(range?.start))];
}
