// Compares our answer with a verdict recorded from the real system.
import { check, checkAll, compare, equals, hashCode } from "willitfit";
import { programFault } from "./ray/programs/judge.mjs";

const CALLS = { compare, equals, hashCode };

/** JSON has no NaN or Infinity, so Ray's cases spell them as strings. */
export function parseCase(line) {
  const isRay = line.includes('"api"');
  return JSON.parse(line, (_, value) =>
    isRay && /^(NaN|-?Infinity)$/.test(value) && typeof value === "string" ? Number(value) : value,
  );
}

/** How we differ from the case, or undefined if we agree. */
export function disagreement({ call, args, kind, input, context, expect, promised }) {
  if (call) return mismatches(expect.result, CALLS[call](kind, ...args), "result").next().value;
  if (expect.ends) return programFault({ input, context, expect });
  const status = expect.status && checkAll(input, context).status;
  if (status && !expect.status.includes(status))
    return `it is really ${expect.status.join(" or ")}, but we say ${status}`;
  if (!kind) return status ? undefined : "the case expects nothing";
  const report = check(kind, input, context);
  const { ok, problems, outcome } = report;
  const said = (test) => problems.find(test)?.message;
  const [refusal, hang] = ["rejects", "hangs"].map((effect) => said((problem) => problem.effect === effect));
  const error = said((problem) => problem.severity === "error");
  const faults = [
    [ok === Boolean(error), "ok disagrees with the problems"],
    [expect.submit === "rejected" && !refusal, "it is refused, and we do not say so"],
    [expect.submit === "accepted" && refusal, `it is accepted, but we say: ${refusal}`],
    [expect.submit === "crashed" && ok, "it crashes, and we find no error"],
    [expect.then === "hangs" && ok, "it never runs, and we find no error"],
    [expect.then === "runs" && hang, `it runs, but we say: ${hang}`],
    [promised > 0 && !(expect.outcome.running?.[0] >= promised), `a suggestion promises ${promised}, and fewer run`],
    [expect.ok && error, `it works, but we say: ${error}`],
  ];
  const fault = faults.find(([applies]) => applies)?.[1];
  if (fault || !expect.outcome) return fault;
  if (kind === "application") return applicationFault(expect.outcome, report);
  return mismatches(expect.outcome, outcome, "outcome").next().value;
}

/** `running` is the least and most that were seen in a few orders of the nodes, so ours may be wider by one. */
function applicationFault({ running, ...exact }, { status, outcome }) {
  const [least, most] = running ?? [0, 0];
  const [ourLeast, ourMost] = running ? (outcome?.running ?? []) : [0, 0];
  if (!(ourLeast <= least && ourMost >= most && ourMost - ourLeast <= most - least + 1)) {
    return `outcome.running is really ${JSON.stringify(running)}, but we say ${JSON.stringify(outcome?.running)}`;
  }
  const isStuck = exact.start !== "runs" || (exact.asked > 0 && most === 0);
  // One that asks for nothing at first may still be bound to fail under load.
  const allowed = isStuck
    ? ["fails"]
    : exact.asked === 0
      ? ["fits", "waits", "fails"]
      : ourLeast < exact.asked
        ? ["waits"]
        : ["fits"];
  // A case that does not say how it starts states its status itself.
  if (exact.start && !allowed.includes(status))
    return `the status is really ${allowed.join(" or ")}, but we say ${status}`;
  return mismatches(exact, outcome, "outcome").next().value;
}

/** Our objects may hold more than the recorded ones. Fractions match to one part in a million. */
function* mismatches(real, ours, path) {
  if (real instanceof Object && ours instanceof Object && (!Array.isArray(real) || real.length === ours.length)) {
    for (const [key, part] of Object.entries(real)) yield* mismatches(part, ours[key], `${path}.${key}`);
    return;
  }
  const tolerance = typeof real === "number" && !Number.isInteger(real) ? Math.abs(real) * 1e-6 : -1;
  if (real !== ours && !(Math.abs(real - ours) <= tolerance)) {
    yield `${path} is really ${JSON.stringify(real)}, but we say ${JSON.stringify(ours)}`;
  }
}
