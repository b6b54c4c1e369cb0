import { call, factsOf, failed, orderedFactsOf, withClock } from "./call.js";
import { ROW_WRITERS } from "./generated/rows.js";
import { wasm } from "./instance.js";
import { Reply } from "./tape/read.js";
import type { Context, Fix, Input, Kind, ListReport, OrderedKind, Problem, Report } from "./types.js";

function listReport(address: number): ListReport {
  const reply = new Reply(address);
  const report = reply.report<ListReport>();
  report.order = reply.order();
  report.decidedBy = reply.decidedBy(report.decidedBy);
  return report;
}

function checkIn<K extends Kind>(form: boolean, kind: K, input: unknown, context: unknown): Report<K> {
  const facts = factsOf(kind);
  return call<Report<K>>(
    input,
    withClock(facts, context),
    () => new Reply(wasm.check(facts.index, form)).report(),
    failed,
  );
}

function suggestIn(form: boolean, kind: Kind, input: unknown, context: unknown): Fix[] {
  const facts = factsOf(kind);
  const run = () => new Reply(wasm.suggest(facts.index, form)).value<Fix[]>();
  return call(input, withClock(facts, context), run, () => []);
}

/** Every problem with a record, given as a value or as text. Bad input never throws. */
export function check<K extends Kind>(kind: K, input: Input<K> | string, context?: Context<K>): Report<K> {
  return checkIn(false, kind, input, context);
}

/** As `check`, for a form's values: strings may be numbers with units, blank is absent, other fields are left alone. */
export function checkForm<K extends Kind>(kind: K, values: unknown, context?: object): Report<K> {
  return checkIn(true, kind, values, context);
}

/** Every problem in a list of records, and their sorted order. Bad input never throws. */
export function checkList<K extends Kind>(
  kind: K,
  items: readonly Input<K>[] | string,
  context?: Context<K>,
): ListReport {
  const facts = factsOf(kind);
  const run = () => listReport(wasm.check_list(facts.index));
  const afterTrap = (problem: Problem) => ({ ...failed(problem), order: [], decidedBy: [] });
  return call(items, withClock(facts, context), run, afterTrap, ROW_WRITERS[kind]);
}

/** Fixes that take a simulation to prove. Too slow for each keystroke. */
export function suggest<K extends Kind>(kind: K, input: Input<K> | string, context?: Context<K>): Fix[] {
  return suggestIn(false, kind, input, context);
}

/** As `suggest`, for a form's values. */
export function suggestForm(kind: Kind, values: unknown, context?: object): Fix[] {
  return suggestIn(true, kind, values, context);
}

/** A new array of the same items in stable order, with unreadable ones last. */
export function sort<K extends OrderedKind, T extends Input<K>>(kind: K, items: readonly T[]): T[] {
  const { index } = orderedFactsOf(kind);
  if (!Array.isArray(items)) throw new TypeError("sort takes an array.");
  const reply = call(items, null, () => new Reply(wasm.check_list(index)), undefined, ROW_WRITERS[kind]);
  const order = reply.order();
  if (order.length !== items.length) throw new TypeError(reply.report().problems[0]?.message);
  const sorted = new Array<T>(order.length);
  for (let at = 0; at < order.length; at++) sorted[at] = items[order[at] as number];
  return sorted;
}

export function compare<K extends OrderedKind>(kind: K, a: Input<K>, b: Input<K>): -1 | 0 | 1 {
  const { index } = orderedFactsOf(kind);
  return call([a, b], null, () => wasm.compare(index) as -1 | 0 | 1);
}

export function equals<K extends OrderedKind>(kind: K, a: Input<K>, b: Input<K>): boolean {
  return compare(kind, a, b) === 0;
}

/** A 32-bit hash that agrees with `equals`. It is Java's wherever upstream has one. */
export function hashCode<K extends OrderedKind>(kind: K, record: Input<K>): number {
  const { index } = orderedFactsOf(kind);
  return call(record, null, () => wasm.hash_code(index));
}
