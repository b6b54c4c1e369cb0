// `npm run build`. With --dev it skips optimisation, for a quick turn-round.
import { enforceBudget } from "./budget.mjs";
import { writeRuleReference } from "./rule-reference.mjs";
import { ensurePackages, ensureWasmBindgen, ensureWasmTarget } from "./tools.mjs";

const dev = process.argv.includes("--dev");
ensurePackages();
ensureWasmTarget();
ensureWasmBindgen();

// These import packages, which may only just have been installed.
const { generate } = await import("./generate.mjs");
const { compile, wasmFile } = await import("./compile.mjs");
const { bundlePackage, bundlePage } = await import("./bundle.mjs");

const description = await generate();
if (!dev) writeRuleReference(description.rules);
await compile({ dev });
await bundlePackage(description);
const firstView = await bundlePage();
if (!dev) {
  enforceBudget("The wasm", [wasmFile], 400);
  enforceBudget("The page's first view", firstView, 470);
}
