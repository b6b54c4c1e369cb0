// The other requests of a text, since a script runs only if they all do.

import type { Kind, Problem, Report, TextReport } from "../../api.js";
import { firstSight } from "../../first-sight.js";
import type { Analysis } from "./analysis.js";
import { contextOf } from "./draft.js";
import { ask, type Job } from "./jobs.js";

/** `unknown`: it may have an error. */
export type State = "ok" | "warning" | "error" | "unknown";

/** What the checker makes of a request that is not the one shown. */
export interface OtherRequest {
  readonly kind: Kind;
  /** Its place in what `find` gives. A job, which that leaves out, comes after them all. */
  readonly index: number;
  readonly line: number;
  readonly state: State;
  /** Its first error, what is unknown about it, or why it waits. */
  readonly problem?: Problem;
}

export function shownIndex(kind: Kind, { draft, found }: Analysis): number {
  return Number(draft.context.index ?? found.findIndex((request) => request.kind === kind));
}

/** A text that someone wrote may hold other requests, and may be a job that fails though each of them fits. */
export const mayHaveOthers = ({ draft, found }: Analysis): boolean => found.length > 0 && !draft.printed;

export function stateOf({
  status,
  problems,
}: Pick<Report, "status" | "problems">): Pick<OtherRequest, "state" | "problem"> {
  const errors = problems.filter(({ severity }) => severity === "error");
  const own = errors.find(({ source }) => source === "input");
  if (own) return { state: "error", problem: own };
  // An error in the cluster is not the request's, but keeps it from being judged.
  if (status === "fails") return { state: "unknown", problem: errors[0] };
  if (status === "unknown") return { state: "unknown", problem: problems.find(({ effect }) => effect === "unknown") };
  if (status === "waits") return { state: "warning", problem: problems[0] };
  return { state: problems.length > 0 ? "warning" : "ok" };
}

/** `adopts`: the text then says of each call whether it is a task or an actor. */
export function* checkOthers(shown: Kind, analysis: Analysis, adopts: boolean): Job<OtherRequest[]> {
  const { draft, found } = analysis;
  const skipped = shownIndex(shown, analysis);
  const { target, index: _, ...context } = contextOf(draft, "text");
  const all = yield* ask<TextReport>("checkAllForm", draft.text, adopts ? context : { ...context, target });
  // The report on many requests together follows that of the last, and takes its place only with an error.
  const own = new Map(all.reports.filter(({ together, ok }) => !together || !ok).map((it) => [it.index, it]));
  // A request has no report of its own where its job, which comes last, answers for it.
  const job = all.reports.at(-1) ?? { status: all.status, problems: [] };
  const requests = found
    .map(({ kind, range }, index) => ({ kind, index, line: range.line, ...stateOf(own.get(index) ?? job) }))
    .filter(({ index }) => index !== skipped);
  // The job is listed only if it is what makes the text worse than its requests are.
  const isSettled = [analysis.report, ...found.map((_, index) => own.get(index) ?? job)].some(
    ({ status }) => status === all.status,
  );
  const worst = all.reports.find(({ status }) => status === all.status);
  if (isSettled || !worst?.kind || !stateOf(worst).problem) return requests;
  const verdict = stateOf(worst);
  return [...requests, { kind: worst.kind, index: found.length, line: verdict.problem?.range?.line ?? 1, ...verdict }];
}

/** Requests that share a variable have its problems in one place, which is underlined once. */
export function withErrorsOf(others: readonly OtherRequest[], own: readonly Problem[]): readonly Problem[] {
  const isNewPlace = firstSight(own.map(({ range }) => range?.start));
  const errors = others.flatMap(({ state, problem }) => (state === "error" && problem ? [problem] : []));
  return [...own, ...errors.filter(({ range }) => isNewPlace(range?.start))];
}
