// Compiles the crate to wasm, with its glue, in the folder of generated sources.
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { generated } from "./generate.mjs";
import { output, run, WASM_TARGET } from "./tools.mjs";

/** A library's panics name its source files in full, which would tell where the wasm was built. */
const REMAP = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;

/** Gives the wasm's path. With `core`, it has no reader but JSON's, and goes in a folder of that name. */
export function compile({ dev, core }) {
  const [profile, folder] = core ? ["wasm-core", join(generated, "core")] : [dev ? "dev" : "wasm", generated];
  // Built as a cdylib alone, since link-time optimisation is skipped when an rlib is wanted too.
  const cargo = ["rustc", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET, "--profile", profile];
  const rustFlags = [...(process.env.RUSTFLAGS?.match(/\S+/g) ?? []), REMAP];
  const env = dev ? process.env : { ...process.env, CARGO_ENCODED_RUSTFLAGS: rustFlags.join("\x1f") };
  run("cargo", core ? [...cargo, "--no-default-features"] : cargo, { env });

  const { target_directory } = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version", "1"]));
  const built = join(target_directory, WASM_TARGET, dev ? "debug" : profile, "willitfit.wasm");
  const flags = ["--target", "web", "--experimental-reset-state-function", "--omit-default-module-path"];
  run("wasm-bindgen", [built, ...flags, "--out-dir", folder, "--out-name", "wasm"]);

  const wasmFile = join(folder, "wasm_bg.wasm");
  if (!dev) run("wasm-opt", [core ? "-Oz" : "-O2", "--strip-producers", wasmFile, "-o", wasmFile]);
  const base64 = readFileSync(wasmFile).toString("base64");
  writeFileSync(join(folder, "wasm-base64.js"), `export default "${base64}";\n`);
  writeFileSync(join(folder, "wasm-base64.d.ts"), "declare const base64: string;\nexport default base64;\n");
  return wasmFile;
}
