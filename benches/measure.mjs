import { Bench } from "tinybench";

const ROUNDS = 3;

/** The median milliseconds of each task. Tasks take turns, so that a slow spell of the machine falls on all of them. */
export function medians(tasks) {
  const samples = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    const bench = new Bench({
      time: 150,
      iterations: 3,
      warmupTime: 50,
      warmupIterations: round === 0 ? 2 : 0,
      throws: true,
    });
    for (const [name, task] of Object.entries(tasks)) bench.add(name, task, { async: false });
    for (const { name, result } of bench.runSync()) samples[name].push(result.latency.p50);
  }
  const middle = (times) => times.toSorted((a, b) => a - b)[ROUNDS >> 1];
  return Object.fromEntries(Object.entries(samples).map(([name, times]) => [name, middle(times)]));
}

export const figure = (number) => Number(number.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 });

export function table(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value = "") => (typeof value === "number" ? figure(value) : value);
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  return `${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`;
}
