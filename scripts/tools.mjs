// Running other programs, and installing the ones that are missing.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const WASM_TARGET = "wasm32-unknown-unknown";
const isWindows = process.platform === "win32";

// Tools go in the project's cache, so that a version that another project needs is never replaced.
const toolRoot = join(root, ".cache", "tools");
process.env.PATH = [join(toolRoot, "bin"), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);

/** Runs a command in the project's root, and exits if it fails. Its output goes to `stdout`, a file descriptor. */
export function run(command, args, { stdout = 1, ...options } = {}) {
  const defaults = { cwd: root, stdio: ["ignore", stdout, 2], shell: isWindows };
  const { status, error } = spawnSync(command, args, { ...defaults, ...options });
  if (status === 0) return;
  console.error(`${command} ${args.join(" ")} failed${error ? `: ${error.message}` : ""}`);
  process.exit(status ?? 1);
}

export function output(command, args) {
  return execFileSync(command, args, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", 2], maxBuffer: 2 ** 28 });
}

/** Runs a set-up step. It prints to stderr, since `npm pack --json` may be reading stdout. */
const setUp = (command, args) => run(command, args, { stdout: 2 });

export function ensurePackages() {
  const stamp = join(root, "node_modules", ".package-lock.json");
  const lock = join(root, "package-lock.json");
  const isCurrent =
    existsSync(stamp) && (!existsSync(lock) || statSync(stamp).mtimeMs + 5000 >= statSync(lock).mtimeMs);
  if (isCurrent) return;
  setUp("npm", ["install", "--ignore-scripts", "--include=dev"]);
  utimesSync(stamp, new Date(), new Date());
}

export function ensureWasmTarget() {
  if (!existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]).trim())) {
    setUp("rustup", ["target", "add", WASM_TARGET]);
  }
}

export function ensureRustLinters() {
  const works = (name) => spawnSync("cargo", [name, "--version"]).status === 0;
  if (!works("fmt") || !works("clippy")) setUp("rustup", ["component", "add", "rustfmt", "clippy"]);
}

export function ensureCargoTool(crate, command, version) {
  if (spawnSync(command, ["--version"], { encoding: "utf8" }).stdout?.trim().endsWith(` ${version}`)) return;
  setUp("cargo", ["install", "--locked", "--force", "--root", toolRoot, crate, "--version", version]);
}

/** Gives a function from the name of one of its programs to the path. */
export function createVirtualEnvironment(folder) {
  const program = (name) => join(folder, isWindows ? "Scripts" : "bin", name + (isWindows ? ".exe" : ""));
  if (!existsSync(program("pip"))) setUp(isWindows ? "python" : "python3", ["-m", "venv", folder]);
  return program;
}

const PYTHON_TOOLS = { maturin: "1.17.3", mypy: "2.5.0", ruff: "0.17.8" };

/** The path of one of the tools that come from PyPI. */
export function pythonTool(name) {
  const program = createVirtualEnvironment(join(root, ".cache", "python-tools"));
  const version = spawnSync(program(name), ["--version"], { encoding: "utf8" }).stdout?.split(/\s/)[1];
  if (version !== PYTHON_TOOLS[name]) setUp(program("pip"), ["install", "--quiet", `${name}==${PYTHON_TOOLS[name]}`]);
  return program(name);
}

export function ensureWasmBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(
    /name = "wasm-bindgen"\r?\nversion = "(.+)"/,
  );
  ensureCargoTool("wasm-bindgen-cli", "wasm-bindgen", version);
}
