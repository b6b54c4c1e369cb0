// Builds the Python package as pip does for a user, and installs it outside the checkout.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createVirtualEnvironment, pythonTool, root, run } from "./tools.mjs";

function buildSdist(folder) {
  // Its files would otherwise bear a date in the past, and cargo would take an earlier build for current.
  const env = { ...process.env, SOURCE_DATE_EPOCH: `${Math.floor(Date.now() / 1000)}` };
  run(pythonTool("maturin"), ["sdist", "--out", folder], { env });
  const name = readdirSync(folder).find((name) => name.endsWith(".tar.gz"));
  return join(folder, name);
}

/**
 * Gives the paths of `python` and of the `command` in a new virtual environment, which is removed at exit.
 * `throughSdist` builds from a source distribution, which shows that it is whole. `packages` are installed beside it.
 */
export function installWheel({ release = false, throughSdist = false, packages = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "willitfit-python-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const source = throughSdist ? buildSdist(folder) : ".";
  const program = createVirtualEnvironment(join(folder, "venv"));
  const profile = `--profile ${release ? "release" : "dev"}`;
  const env = { CARGO_TARGET_DIR: join(root, "target"), ...process.env, MATURIN_PEP517_ARGS: profile };
  run(program("python"), ["-m", "pip", "install", "--quiet", "--no-cache-dir", source, ...packages], { env });
  return { python: program("python"), command: program("willitfit") };
}
