// `npm run conformance -- ray|yarn`: runs new cases on the real system and lists each disagreement.
import { parseArgs } from "node:util";

const options = {
  seed: { type: "string", default: "1" },
  count: { type: "string" },
  only: { type: "string" },
  record: { type: "boolean" },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [system] = positionals;
if (system !== "ray" && system !== "yarn") {
  console.error("Usage: npm run conformance -- ray|yarn [--seed N] [--count N] [--only FAMILY] [--record]");
  process.exit(2);
}
const { default: conform } = await import(`./${system}/index.mjs`);
const count = values.count === undefined ? undefined : Number(values.count);
const disagreements = await conform({
  seed: Number(values.seed),
  count,
  only: values.only,
  record: values.record ?? false,
});
process.exit(disagreements === 0 ? 0 : 1);
