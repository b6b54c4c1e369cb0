// The sorted order or the outcome of a request, as a small table.
import { runsText } from "../runs.js";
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

const UNITS = [
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
] as const;

function duration(milliseconds: number): string {
  const [name, size] = UNITS.find(([, size]) => milliseconds % size === 0) ?? ["ms", 1];
  return `${milliseconds / size} ${name}`;
}

/** The items by their key, in the order in which each key first comes. */
function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<unknown, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** With `describe`, tied neighbours that are described alike share a row. */
function sorted(noun: string, { order, decidedBy }: Order, describe?: (index: number) => string): string[] {
  const runs: { rank: number; indexes: number[]; about?: string }[] = [];
  order.forEach((index, rank) => {
    const [last, about] = [runs.at(-1), describe?.(index)];
    if (about && last?.about === about && !decidedBy[rank - 1]) last.indexes.push(index);
    else runs.push({ rank, indexes: [index], about });
  });
  const rows = runs.map(({ rank, indexes, about = "" }) => [
    runsText(indexes.map((_, offset) => rank + offset + 1)),
    `${runsText(indexes)} ${about}`.trim(),
    rank === 0 ? "" : (decidedBy[rank - 1] ?? "tie"),
  ]);
  return order.length < 2 ? [] : table(["order", noun, "decided by"], rows);
}

function stageRow(spans: readonly (Resource & { start: number; end: number })[], index: number): (string | number)[] {
  const [first, last] = [spans[0], spans.at(-1)];
  if (!first || !last) return [index, "not placed", "", ""];
  const peak = spans.reduce((most, span) => (span.memory > most.memory ? span : most));
  return [index, time(first.start), time(last.end), size(peak)];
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
        grouped(outcome.order, (index) => `${assignment[index]} ${bundle(index)}`).map((indexes) => [
          runsText(indexes),
          bundle(indexes[0]),
          node(assignment[indexes[0]]),
        ]),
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
  reservation: (outcome, { value }) => {
    if (!outcome.allocation) return sorted("stage", outcome);
    const period = Number(value?.recurrence);
    return [
      ...table(["stage", "from", "to", "at most"], (outcome.stages ?? []).map(stageRow)),
      "",
      ...table(
        ["from", "to", "reserved"],
        outcome.allocation.map((span) => [time(span.start), time(span.end), size(span)]),
      ),
      ...(period > 0 ? [`Repeats every ${duration(period)}; the times are those of the first run.`] : []),
    ];
  },
  "resource-sizing": ({ asked, granted, waste }) =>
    table(["asked", "granted", "wasted in all"], [[size(asked), size(granted), size(waste)]]),
  "capacity-scheduler": ({ queues, tree, changes }) => {
    const stopped = new Set(tree.filter((queue) => queue.stopped).map(({ path }) => path));
    const named = (path: string, label: string) => (label ? `${path} [${label}]` : path);
    const share = (fraction: number, resource?: Resource | null) =>
      `${percent(fraction)} ${resource?.memory ? `(${size(resource)})` : ""}`;
    const rows = Object.entries(queues).flatMap(([path, labels]) =>
      Object.entries(labels).map(([label, queue]) => [
        named(path, label) + (stopped.has(path) ? " (stopped)" : ""),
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
