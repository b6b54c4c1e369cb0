// Times `check`, boundary included, beside Hadoop's refresh of the same XML and beside its planner. Both are warm.
import { Bench } from "tinybench";
import { check } from "willitfit";
import { queueTimings } from "./queues/index.mjs";
import { pipeline } from "./reservations.mjs";

function ourMedian({ name, kind, input, context }) {
  if (!check(kind, input, context).ok) throw new Error(`The timing input of ${name} has an error.`);
  const [task] = new Bench({ time: 1500, warmupTime: 1500 }).add(name, () => check(kind, input, context)).runSync();
  return task.result.latency.p50;
}

export async function printTimings(hadoop) {
  const rows = {};
  for (const work of [...queueTimings(), pipeline(3), pipeline(50)]) {
    const [theirs, ours] = [await hadoop.time(work), ourMedian(work)];
    const rounded = (number) => Number(number.toPrecision(3));
    rows[work.name] = { "Hadoop ms": rounded(theirs), "check ms": rounded(ours), ratio: rounded(theirs / ours) };
  }
  console.table(rows);
}
