// Compares our verdicts with a real Ray's on new groups and calls, runs our exports on it, and times both.
import { writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { check, print } from "willitfit";
import { disagreement } from "../judge.mjs";
import { seeded } from "../random.mjs";
import { askRay } from "./drive.mjs";
import { randomPlans } from "./generate.mjs";
import { Oracle } from "./oracle.mjs";

const NODES = ["a", "b"].map((zone) => ({ resources: { CPU: 8, GPU: 2, disk: 2, memory: 4e9 }, labels: { zone } }));
const TIMED = { bundles: Array(4).fill({ CPU: 2, GPU: 1 }), strategy: "SPREAD" };
const PAIR = { bundles: [{ CPU: 1 }, { CPU: 2, GPU: 0.5 }], strategy: "STRICT_PACK" };
const EXPORTED = [
  ["placement-group", { name: 'a "b" \\ é\n', bundles: Array(3).fill({ CPU: 0.5, memory: 1e9 }), strategy: "SPREAD" }],
  ["placement-group", { bundles: [{ GPU: 2 }, { CPU: 1, disk: 1.5 }], strategy: "STRICT_SPREAD" }],
  ["placement-group", { ...PAIR, lifetime: "detached", bundleLabelSelector: [{ zone: "in(b,c)" }, {}] }],
  ["placement-group", { bundles: PAIR.bundles, topologyStrategy: { zone: "STRICT_PACK", "ray.io/node-id": "SPREAD" } }],
  ["call-options", { name: "job", resources: { CPU: 2, GPU: 0.5, disk: 1, memory: 1e6 } }],
  ["call-options", { resources: { CPU: 2 }, group: PAIR, bundleIndex: 1 }],
  ["call-options", { resources: { CPU: 1 }, labelSelector: { zone: "!a" } }],
  ["call-options", { resources: { CPU: 1 }, group: PAIR, bundleIndex: 0, captureChildTasks: true }],
  ["call-options", { target: "actor", name: "keeper", lifetime: "detached", resources: { CPU: 1, GPU: 0.5 } }],
  ["call-options", { target: "actor", maxRestarts: 2, resources: { CPU: 2 }, group: PAIR, bundleIndex: 1 }],
];

/**
 * What to expect of a case, from what Ray did with it. Ray tells only placed from pending, so brute force names the
 * placement. Where a tie decides, either is right.
 */
function expectation({ kind, input, context }, { assignment, ...real }) {
  const expect = { ...real, ...(real.then === "runs" && { ok: true }) };
  if (kind !== "placement-group" || real.submit !== "accepted") return { expect };
  const { placement, assignments } = new Oracle(input, context).verdict();
  const allowed = assignment ? assignments.includes(`${assignment}`) : placement !== "placed";
  const fault = allowed ? undefined : `Ray's answer, ${assignment ?? "pending"}, follows from no tie-break`;
  const outcome = { placement, ...(assignment && assignments.length === 1 && { assignment }) };
  const onlyWarns = placement === "after-retries" || placement === "busy";
  return { fault, expect: onlyWarns ? { submit: real.submit, ok: true, outcome } : { ...expect, outcome } };
}

function exportFaults(format, answers) {
  const stored = ({ name = "", bundles, strategy, topologyStrategy }) => ({
    name,
    strategy: strategy ?? topologyStrategy["ray.io/node-id"],
    bundles,
  });
  return EXPORTED.flatMap(([kind, value], index) => {
    const { group, resources } = kind === "call-options" ? value : { group: value };
    const wanted = { ...(group && { group: stored(group) }), ...(resources && { resources }) };
    const answer = answers[index];
    return isDeepStrictEqual(answer, wanted) ? [] : [`${format} export ${index}: Ray has ${JSON.stringify(answer)}`];
  });
}

function medianMilliseconds(work) {
  const samples = Array.from({ length: 60 }, () => {
    const start = performance.now();
    for (let round = 0; round < 200; round++) work();
    return (performance.now() - start) / 200;
  });
  return samples.sort((a, b) => a - b)[samples.length / 2];
}

export default function conformRequests({ seed, count = 320, record }) {
  const plans = randomPlans(seeded(seed), seed, count);
  const printed = (format) => EXPORTED.map(([kind, value]) => print(kind, value, format));
  const answers = askRay([{ nodes: NODES, timed: TIMED, python: printed("python"), java: printed("java") }, ...plans]);
  const { milliseconds, python, java } = answers.shift();

  const [cases, faults] = [[], []];
  for (const [index, real] of answers.flat().entries()) {
    const asked = plans.flatMap((plan) => plan.cases)[index];
    const plan = plans.find((plan) => plan.cases.includes(asked));
    let judged = expectation(asked, real);
    // A sped-up retry can overtake the nodes' reports, so Ray's own pace settles an answer that no tie-break explains.
    if (judged.fault) {
      console.log(`${asked.id} is run again at Ray's own pace`);
      judged = expectation(asked, askRay([{ nodes: plan.nodes, cases: [asked], unhurried: true }])[0][0]);
    }
    const { expect, fault = disagreement({ ...asked, expect }) } = judged;
    cases.push({ ...asked, expect });
    if (fault) faults.push(`${asked.id}: ${fault}\n  ${JSON.stringify(asked)}`);
  }
  const badExports = [...exportFaults("Python", python), ...exportFaults("Java", java)];
  for (const fault of [...faults, ...badExports]) console.log(fault);
  console.log(`${cases.length - faults.length} of ${cases.length} cases agree with Ray`);
  console.log(`${2 * EXPORTED.length - badExports.length} of ${2 * EXPORTED.length} exports run as meant`);

  const ours = medianMilliseconds(() => check("placement-group", TIMED, { api: "python", nodes: NODES }));
  const times = `Ray ${milliseconds.toFixed(2)} ms, willitfit ${ours.toFixed(4)} ms`;
  console.log(`A verdict on 4 bundles and 2 nodes: ${times}, ${Math.round(milliseconds / ours)}x sooner`);

  if (record) {
    const lines = cases.map((testCase) => `${JSON.stringify(testCase)}\n`);
    writeFileSync(new URL("../../recorded/ray-generated.jsonl", import.meta.url), lines.join(""));
  }
  return faults.length + badExports.length;
}
