// Checking and sorting beside the peers. It runs unchanged in Node and in a browser.
import { check, checkList, sort } from "willitfit";
import { figure, medians } from "./measure.mjs";
import { peers } from "./peers.mjs";
import { KINDS, rows } from "./rows.mjs";

const REQUEST = "reservation-request";
/** A browser's clock is too coarse for one small call. */
const repeated = (times, task) => () => {
  for (let turn = 0; turn < times; turn++) task(turn);
};

function race(work, goal, tasks, times) {
  const batches = Object.entries(tasks).map(([name, task]) => [name, repeated(times, task)]);
  const { willitfit, ...others } = Object.fromEntries(
    Object.entries(medians(Object.fromEntries(batches))).map(([name, time]) => [name, time / times]),
  );
  return { work, goal, ratio: `${figure(Math.min(...Object.values(others)) / willitfit)}x`, willitfit, ...others };
}

/** Refuses to time contenders that do not find the same number of faults. */
function assertSameFaults(kind, list, checkers, expected) {
  const counts = [checkList(kind, list).problems.length, ...checkers.map(([, validate]) => validate(list).length)];
  if (counts.some((count) => count !== expected)) throw new Error(`${kind}: found ${counts} faults, not ${expected}`);
}

/** Short lists differ from turn to turn, or the processor would learn every branch of sorting the one list. */
function lists(work, goal, kind, count, { wrongEvery, asText, sameList } = {}) {
  const turns = count > 1000 ? 1 : 50;
  const all = Array.from({ length: turns }, (_, turn) =>
    rows(kind, count, { wrongEvery, seed: sameList ? 1 : turn + 1 }),
  );
  const checkers = peers(kind);
  assertSameFaults(kind, all[0], checkers, wrongEvery ? count / wrongEvery : 0);
  const inputs = asText ? all.map((list) => JSON.stringify(list)) : all;
  const tasks = checkers.map(([name, validate]) => [
    name,
    (turn) => {
      const parsed = asText ? JSON.parse(inputs[turn]) : inputs[turn];
      return [validate(parsed), parsed.toSorted(KINDS[kind].compare)];
    },
  ]);
  return race(work, goal, { willitfit: (turn) => checkList(kind, inputs[turn]), ...Object.fromEntries(tasks) }, turns);
}

function single(work, wrongEvery) {
  const list = rows(REQUEST, 1, { wrongEvery });
  const tasks = peers(REQUEST).map(([name, validate]) => [name, () => validate(list)]);
  return race(work, "", { willitfit: () => check(REQUEST, list[0]), ...Object.fromEntries(tasks) }, 5000);
}

function sorting(work, goal) {
  const list = rows(REQUEST, 100_000);
  const tasks = { willitfit: () => sort(REQUEST, list), toSorted: () => list.toSorted(KINDS[REQUEST].compare) };
  if (
    tasks.willitfit().some(
      (
        (expected) => (row, index) =>
          row !== expected[index]
      )(tasks.toSorted()),
    )
  )
    throw new Error("the orders differ");
  return race(work, goal, tasks, 1);
}

const WORK = {
  "100,000 requests": (work) => lists(work, "3x", REQUEST, 100_000),
  "1,000 requests": (work) => lists(work, "1.5x", REQUEST, 1000),
  "1,000 requests, the same list each time": (work) => lists(work, "", REQUEST, 1000, { sameList: true }),
  "100,000 requests, a tenth wrong": (work) => lists(work, "2x", REQUEST, 100_000, { wrongEvery: 10 }),
  "100,000 bundles, a tenth wrong": (work) => lists(work, "2x", "bundle", 100_000, { wrongEvery: 10 }),
  "100,000 sizings, a tenth wrong": (work) => lists(work, "2x", "resource-sizing", 100_000, { wrongEvery: 10 }),
  "100,000 requests from JSON text": (work) => lists(work, "2x", REQUEST, 100_000, { asText: true }),
  "sort of 100,000 requests": (work) => sorting(work, "3x"),
  "one valid request": (work) => single(work),
  "one wrong request": (work) => single(work, 1),
};

export const WORKS = Object.keys(WORK);

/** One row of the table. Run each in a new process or page, so that none inherits another's garbage. */
export const measure = (work) => WORK[work](work);
