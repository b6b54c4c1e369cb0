// Compiles the crate to wasm, with its glue, in the folder of generated sources.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generated } from "./generate.mjs";
import { output, run, WASM_TARGET } from "./tools.mjs";

const wasmFile = join(generated, "wasm_bg.wasm");

export function compile({ dev }) {
  const profile = dev ? "dev" : "wasm";
  // Built as a cdylib alone, since link-time optimisation is skipped when an rlib is wanted too.
  run("cargo", [
    "rustc",
    "--lib",
    "--crate-type",
    "cdylib",
    "--target",
    WASM_TARGET,
    "--profile",
    profile,
  ]);
  const { target_directory } = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const built = join(target_directory, WASM_TARGET, dev ? "debug" : profile, "willitfit.wasm");
  const flags = ["--target", "web", "--experimental-reset-state-function", "--omit-default-module-path"];
  run("wasm-bindgen", [built, ...flags, "--out-dir", generated, "--out-name", "wasm"]);
  if (!dev) run("wasm-opt", ["-O2", "--strip-producers", wasmFile, "-o", wasmFile]);
  const base64 = readFileSync(wasmFile).toString("base64");
  writeFileSync(join(generated, "wasm-base64.js"), `export default "${base64}";\n`);
  writeFileSync(join(generated, "wasm-base64.d.ts"), "declare const base64: string;\nexport default base64;\n");
  return wasmFile;
}
