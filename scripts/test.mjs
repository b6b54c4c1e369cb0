// `npm test`: the linters, then the native, wasm, package, Python and page tests.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ruleReference } from "./rule-reference.mjs";
import { ensureCargoTool, ensureRustLinters, pythonTool, root, run, WASM_TARGET } from "./tools.mjs";
import { installWheel } from "./wheel.mjs";

const referenceBefore = readFileSync(ruleReference, "utf8");
await import("./build.mjs");
if (readFileSync(ruleReference, "utf8") !== referenceBefore)
  throw new Error("docs/rules.md was stale. Commit the new one.");

ensureRustLinters();
for (const manifest of ["Cargo.toml", "tests/fuzz/Cargo.toml"])
  run("cargo", ["fmt", "--check", "--manifest-path", manifest]);
run("cargo", ["clippy", "--all-targets", "--all-features", "--", "-D", "warnings"]);
run("cargo", ["clippy", "--lib", "--tests", "--target", WASM_TARGET, "--", "-D", "warnings"]);
run("biome", ["check", "--error-on-warnings"]);
run("tsc", []);
run(pythonTool("ruff"), ["check"]);
run(pythonTool("ruff"), ["format", "--check"]);
run(pythonTool("mypy"), []);

run("cargo", ["test"]);

const { python } = installWheel({ throughSdist: true, packages: ["pytest", "numpy"] });
run(python, ["-B", "-m", "pytest"]);

ensureCargoTool("wasm-pack", "wasm-pack", "0.15.0");
// Without a driver on the PATH, wasm-pack fetches one.
const mode = spawnSync("chromedriver", ["--version"]).status === 0 ? "no-install" : "normal";
run("wasm-pack", ["test", "--mode", mode, "--headless", "--chrome", "--test", "wasm"]);

const tests = readdirSync(join(root, "tests"), { recursive: true }).filter((name) => name.endsWith(".test.mjs"));
run("node", ["--test", "--test-reporter", "spec", ...tests.sort().map((name) => join("tests", name))]);
