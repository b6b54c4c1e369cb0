// Builds the Python package, and installs it outside the checkout.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createVirtualEnvironment, pythonTool, root, run } from "./tools.mjs";

/**
 * Gives the paths of `python` and of the `command` in a new virtual environment, which is removed at exit.
 * `throughSdist` builds from a source distribution, which shows that it is whole. `packages` are installed beside it.
 */
export function installWheel({ release = false, throughSdist = false, packages = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "willitfit-python-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  const options = ["--profile", release ? "release" : "dev", "--out", folder, ...(throughSdist ? ["--sdist"] : [])];
  const env = { CARGO_TARGET_DIR: join(root, "target"), ...process.env };
  run(pythonTool("maturin"), ["build", ...options], { env });

  const wheel = readdirSync(folder).find((name) => name.endsWith(".whl"));
  const program = createVirtualEnvironment(join(folder, "venv"));
  const install = (...args) => run(program("python"), ["-m", "pip", "install", "--quiet", ...args]);
  install("--no-index", join(folder, wheel));
  if (packages.length > 0) install(...packages);
  return { python: program("python"), command: program("willitfit") };
}
