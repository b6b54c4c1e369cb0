// Runs plans on a real Ray, in a network namespace that has only loopback.
// Needs Linux, Python 3 with venv, Java 17 and iproute2.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onLoopback } from "../loopback.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const VENV = here("../../../.cache/ray-2.61.0");
const PYTHON = join(VENV, "bin", "python");

function install() {
  if (existsSync(join(VENV, "bin", "ray"))) return;
  execFileSync("python3", ["-m", "venv", VENV], { stdio: "inherit" });
  execFileSync(PYTHON, ["-m", "pip", "install", "--quiet", "ray==2.61.0"], { stdio: "inherit" });
}

/** One answer for each plan. See driver.py for their shapes. */
export function askRay(plans) {
  install();
  const folder = mkdtempSync(join(tmpdir(), "ray-"));
  const [asked, answered] = [join(folder, "plans.json"), join(folder, "answers.json")];
  const env = {
    ...process.env,
    PATH: [join(VENV, "bin"), process.env.PATH].join(delimiter),
    PYTHONDONTWRITEBYTECODE: "1",
    RAY_TMPDIR: folder,
    RAY_USAGE_STATS_ENABLED: "0",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER: "0",
    RAY_enable_worker_prestart: "0",
    RAY_prestart_worker_first_driver: "0",
  };
  try {
    writeFileSync(asked, JSON.stringify(plans));
    // Ray logs much that is no fault, so its output is shown only with the error if the driver fails.
    const options = { env, stdio: "pipe", encoding: "utf8", maxBuffer: 2 ** 28 };
    execFileSync(...onLoopback(PYTHON, here("driver.py"), asked, answered), options);
    return JSON.parse(readFileSync(answered, "utf8"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
