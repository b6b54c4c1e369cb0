// `npm run build`. With --dev it skips optimisation, for a quick turn-round.
import { ensurePackages, ensureWasmBindgen, ensureWasmTarget } from "./tools.mjs";

const dev = process.argv.includes("--dev");
ensurePackages();
ensureWasmTarget();
ensureWasmBindgen();

// These import packages, which may only just have been installed.
const { generate } = await import("./generate.mjs");
const { compile } = await import("./compile.mjs");
const { bundlePackage, bundlePage } = await import("./bundle.mjs");

const description = await generate();
compile({ dev });
await bundlePackage(description);
await bundlePage();
