// Runs a Python driver on a real Ray, in a network namespace that has only loopback.
// Needs Linux, Python 3 with venv, Java 17 and iproute2.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onLoopback } from "../loopback.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CACHE = here("../../../.cache");

/** The libraries are installed apart, because their dependencies slow the start of every worker. */
function install(libraries) {
  const venv = join(CACHE, libraries ? "ray-2.61.0-libraries" : "ray-2.61.0");
  const bin = join(venv, "bin");
  if (existsSync(join(bin, "ray"))) return bin;
  const wanted = libraries ? "ray[serve,train,tune,data]==2.61.0" : "ray==2.61.0";
  execFileSync("python3", ["-m", "venv", venv], { stdio: "inherit" });
  execFileSync(join(bin, "python"), ["-m", "pip", "install", "--quiet", wanted], { stdio: "inherit" });
  return bin;
}

/** Hands `question` to a driver as a file of JSON, and gives the text of the file that it writes. */
export function drive(driver, question, { libraries = false, variables = {} } = {}) {
  const bin = install(libraries);
  const folder = mkdtempSync(join(tmpdir(), "ray-"));
  const [asked, answered] = [join(folder, "question"), join(folder, "answer")];
  const env = {
    ...process.env,
    PATH: [bin, process.env.PATH].join(delimiter),
    // Without bytecode, each worker takes four times as long to start.
    PYTHONDONTWRITEBYTECODE: "",
    PYTHONPYCACHEPREFIX: join(CACHE, "bytecode"),
    RAY_TMPDIR: folder,
    RAY_USAGE_STATS_ENABLED: "0",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER: "0",
    RAY_enable_worker_prestart: "0",
    RAY_prestart_worker_first_driver: "0",
    // Keeps `ray status` fresh.
    AUTOSCALER_UPDATE_INTERVAL_S: "1",
    ...variables,
  };
  try {
    writeFileSync(asked, JSON.stringify(question));
    // Ray logs much that is no fault, so its output is shown only with the error if the driver fails.
    const options = { env, stdio: "pipe", encoding: "utf8", maxBuffer: 2 ** 28 };
    execFileSync(...onLoopback(join(bin, "python"), here(driver), asked, answered), options);
    return readFileSync(answered, "utf8");
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** One answer for each plan. See driver.py for their shapes. */
export const askRay = (plans) => JSON.parse(drive("driver.py", plans));
