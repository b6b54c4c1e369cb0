// Installs what is missing, and builds the package and the page.
import { ensurePackages, ensureWasmBindgen, ensureWasmTarget } from "./tools.mjs";

/** With --dev the wasm is not optimised and `willitfit/core` is left out, for a quick turn-round. */
export const dev = process.argv.includes("--dev");

ensurePackages();
ensureWasmTarget();
ensureWasmBindgen();

// These import packages, which may only just have been installed.
const { generate } = await import("./generate.mjs");
const { compile } = await import("./compile.mjs");
const { bundleCore, bundlePackage, bundlePage } = await import("./bundle.mjs");

export const description = await generate();
export const wasmFile = compile({ dev });
await bundlePackage(description, wasmFile);
export const coreWasmFile = dev ? undefined : compile({ core: true });
if (coreWasmFile) await bundleCore();
export const firstView = await bundlePage();
