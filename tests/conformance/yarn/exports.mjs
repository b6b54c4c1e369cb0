// Submits what `print` writes to the real ResourceManager, and compares what arrives with what `check` foretold.
import { isDeepStrictEqual } from "node:util";
import { check, print } from "willitfit";
import { DOMINANT, inFirstOccurrence, pipeline } from "./reservations.mjs";

const NAMES = [
  "nightly",
  `it's "quoted" & <b>bold</b> ]]>`,
  "two\nlines\r\n\tand a tab",
  "$(echo run) `echo run` $HOME !1 %s \\",
  '\\u0022); int broken = ("',
  "größe 日本語 🙂 \u2028",
];

/** Posts a body as it is. */
const post = (xml) =>
  `curl -fsS -H 'Content-Type: application/xml' --data-binary @- "$RM/ws/v1/cluster/reservation/submit" <<'END'\n${xml}END\n`;

const RUNNERS = {
  java: (text) => ["java", text],
  curl: (text) => ["shell", text],
  xml: (text) => ["shell", post(text)],
};

export async function runExports(hadoop, complain) {
  let count = 0;
  const compare = (id, arrived, foretold) => {
    count++;
    if (!isDeepStrictEqual(arrived, foretold))
      complain(id, `${JSON.stringify(arrived)}, not ${JSON.stringify(foretold)}`);
  };
  for (const [index, name] of NAMES.entries()) {
    const testCase = pipeline(3, ["R_ORDER", "R_ALL", "R_ANY", "R_ORDER_NO_GAP"][index % 4]);
    const { kind, input, context } = testCase;
    Object.assign(input, {
      name,
      deadline: input.arrival + 6 * 3_600_000,
      recurrence: index % 2 === 0 ? "86400000" : "0",
    });
    const { allocation } = check(kind, input, context).outcome;
    for (const [format, runner] of Object.entries(RUNNERS)) {
      const arrived = await hadoop.runExport(testCase, ...runner(print(kind, input, format)));
      const spans = arrived.allocation ? inFirstOccurrence(input, arrived.allocation) : arrived.printed;
      compare(`reservation ${index} as ${format}`, { name: arrived.name, allocation: spans }, { name, allocation });
    }
  }
  const handler = { "yarn.resourcemanager.placement-constraints.handler": "scheduler" };
  const context = { settings: { ...handler, ...DOMINANT, "yarn.resource-types": "yarn.io/gpu" } };
  for (const resources of [
    { memory: 1500, vCores: 2 },
    { memory: 4096, vCores: 1, "yarn.io/gpu": 2 },
  ]) {
    const [kind, input] = ["resource-sizing", { numAllocations: 3, resources }];
    const arrived = await hadoop.runExport({ kind, input, context }, "java", print(kind, input, "java"));
    const held = Object.entries(check(kind, input, context).outcome.granted).filter(([, amount]) => amount > 0);
    compare("sizing as java", arrived, { numAllocations: 3, granted: Object.fromEntries(held) });
  }
  console.log(`exports: ${count} were submitted as Java, curl and XML`);
}
