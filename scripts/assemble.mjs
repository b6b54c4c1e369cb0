// Installs what is missing, and builds the page, with the entries of the package that it needs.
import { ensurePackages, ensureWasmBindgen, ensureWasmTarget } from "./tools.mjs";

/** With --dev the wasm is not optimised, for a quick turn-round. */
export const dev = process.argv.includes("--dev");

ensurePackages();
ensureWasmTarget();
ensureWasmBindgen();

// These import packages, which may only just have been installed.
const { generate } = await import("./generate.mjs");
const { compile } = await import("./compile.mjs");
const { bundlePackage, bundlePage } = await import("./bundle.mjs");

export const description = await generate();
export const wasmFile = compile({ dev });
await bundlePackage(description, wasmFile);
export const firstView = await bundlePage();
