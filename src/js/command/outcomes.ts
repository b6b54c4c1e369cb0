// The sorted order or the outcome of a request, as a small table.
import type { Kind, Outcome, Report } from "../types.js";
import type { Result } from "./requests.js";
import { table } from "./terminal.js";

type Order = { order: number[]; decidedBy: (string | null)[] };
type Resource = { memory: number; vCores: number };

const amounts = (map: object = {}) =>
  Object.entries(map)
    .map(([name, amount]) => `${name} ${amount}`)
    .join(", ");
const size = (resource?: Resource | null) => (resource ? `${resource.memory} MB, ${resource.vCores} vcores` : "");
const percent = (fraction: number) => (Number.isNaN(fraction) ? "" : `${Number((100 * fraction).toFixed(2))}%`);
const time = (epoch: number) => new Date(epoch).toJSON()?.replace(".000Z", "Z") ?? epoch;

function sorted(noun: string, { order, decidedBy }: Order, describe: (index: number) => string = () => ""): string[] {
  const reason = (rank: number) => (rank === 0 ? "" : (decidedBy[rank - 1] ?? "tie"));
  const rows = order.map((index, rank) => [rank + 1, `${index} ${describe(index)}`.trim(), reason(rank)]);
  return order.length < 2 ? [] : table(["order", noun, "decided by"], rows);
}

const TABLES: { [K in Kind]?: (outcome: Outcome<K>, report: Report<K>) => string[] } = {
  "placement-group": (outcome, { value }) => {
    const { assignment, nodes = [], copiesThatFit, moreMayFit, stranded, growth = [] } = outcome;
    const bundle = (index: number) => amounts(value?.bundles[index]);
    if (!assignment || outcome.placement === "missed")
      return sorted("bundle", outcome, (index) => `(${bundle(index)})`);
    const names = new Map(nodes?.map(({ index, name }) => [index, name]));
    const node = (index = 0) => `${index} ${names.get(index) ?? ""}`;
    const left = amounts(stranded ?? {});
    return [
      ...table(
        ["bundle", "asks for", "node"],
        outcome.order.map((index) => [index, bundle(index), node(assignment[index])]),
      ),
      ...(growth ?? []).map(
        ({ entry, name, from, to }) => `${name ?? `Node type ${entry}`} has to grow from ${from} to ${to}.`,
      ),
      ...(copiesThatFit
        ? [`Copies that fit: ${moreMayFit ? "at least " : ""}${copiesThatFit}${left && `, leaving ${left}`}.`]
        : []),
    ];
  },
  "call-options": ({ demand }) => [`Needs ${amounts(demand) || "no resource"}.`],
  reservation: (outcome) =>
    outcome.allocation
      ? table(
          ["from", "to", "reserved"],
          outcome.allocation.map((span) => [time(span.start), time(span.end), size(span)]),
        )
      : sorted("stage", outcome),
  "resource-sizing": ({ asked, granted, waste }) =>
    table(["asked", "granted", "wasted in all"], [[size(asked), size(granted), size(waste)]]),
  "capacity-scheduler": ({ queues, changes }) => {
    const named = (path: string, label: string) => (label ? `${path} [${label}]` : path);
    const share = (fraction: number, resource?: Resource | null) =>
      `${percent(fraction)} ${resource?.memory ? `(${size(resource)})` : ""}`;
    const rows = Object.entries(queues).flatMap(([path, labels]) =>
      Object.entries(labels).map(([label, queue]) => [
        named(path, label),
        share(queue.absoluteCapacity, queue.effectiveMinCapacity),
        share(queue.absoluteMaxCapacity, queue.effectiveMaxCapacity),
      ]),
    );
    const moves = (changes ?? []).map(({ path, label, change, before, after }) => [
      named(path, label),
      change,
      ...[before, after].map((queue) =>
        queue ? `${percent(queue.absoluteCapacity)} to ${percent(queue.absoluteMaxCapacity)}` : "",
      ),
    ]);
    return [
      ...table(["queue", "guaranteed", "at most"], rows),
      ...(moves.length > 0 ? [""] : []),
      ...table(["queue", "refresh", "before", "after"], moves),
    ];
  },
};

export function outcomeLines({ kind, report, together }: Result): string[] {
  if ("order" in report) return together ? [] : sorted("item", report);
  return kind && report.outcome ? tableOf(kind, report.outcome, report) : [];
}

const tableOf = <K extends Kind>(kind: K, outcome: Outcome<K>, report: Report<K>) =>
  TABLES[kind]?.(outcome, report) ?? [];

/** Ray's placement or Hadoop's admission, in a word. */
export function headline({ report }: Result): string[] {
  const outcome = ("outcome" in report && report.outcome) || {};
  const word = "placement" in outcome ? outcome.placement : "admission" in outcome && outcome.admission;
  return typeof word === "string" ? [word] : [];
}
