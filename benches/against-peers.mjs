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
function lists(work, goal, kind, count, { wrongEvery, asText, fewTies } = {}) {
  const turns = count > 1000 ? 1 : 50;
  const all = Array.from({ length: turns }, (_, turn) => rows(kind, count, { wrongEvery, fewTies, seed: turn + 1 }));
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

function sorting(work, goal, fewTies) {
  const list = rows(REQUEST, 100_000, { fewTies });
  const tasks = { willitfit: () => sort(REQUEST, list), toSorted: () => list.toSorted(KINDS[REQUEST].compare) };
  const expected = tasks.toSorted();
  if (tasks.willitfit().some((row, index) => row !== expected[index])) throw new Error("the orders differ");
  return race(work, goal, tasks, 1);
}

/** The work on requests, for lists with many ties or with few. */
function onRequests(ties, fewTies) {
  const requests = (goal, count, options) => (work) => lists(work, goal, REQUEST, count, { fewTies, ...options });
  return {
    [`100,000 requests, ${ties}`]: requests("4x", 100_000),
    [`1,000 requests, ${ties}`]: requests("2x", 1000),
    [`100,000 with a tenth wrong, ${ties}`]: requests("2.5x", 100_000, { wrongEvery: 10 }),
    [`100,000 from JSON text, ${ties}`]: requests("4x", 100_000, { asText: true }),
    [`sort of 100,000, ${ties}`]: (work) => sorting(work, "4x", fewTies),
  };
}

const WORK = {
  ...onRequests("few ties", true),
  ...onRequests("many ties", false),
  "100,000 bundles, a tenth wrong": (work) => lists(work, "2x", "bundle", 100_000, { wrongEvery: 10 }),
  "100,000 sizings, a tenth wrong": (work) => lists(work, "2x", "resource-sizing", 100_000, { wrongEvery: 10 }),
  "one valid request": (work) => single(work),
  "one wrong request": (work) => single(work, 1),
};

export const WORKS = Object.keys(WORK);

/** One row of the table. Run each in a new process or page, so that none inherits another's garbage. */
export const measure = (work) => WORK[work](work);
