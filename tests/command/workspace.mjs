import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The words that start each command. `npm run build` makes the first, and `cargo test` the second. */
export const COMMANDS = {
  node: [process.execPath, join(root, "dist", "command.js")],
  native: [resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug", "willitfit")],
};

export const NODES = '[{"resources": {"CPU": 4, "GPU": 1}, "name": "worker", "count": 2}]';

/** A folder with these files, and a way to run a command in it or in a folder `within` it. */
export function workspace(t, files = {}, [program, ...words] = COMMANDS.node) {
  const folder = mkdtempSync(join(tmpdir(), "willitfit-"));
  const path = (name) => join(folder, name);
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text.base64 ? Buffer.from(text.base64, "base64") : text, { mode: 0o640 });
  }
  const run = (args, { within = "", colour = "0", ...options } = {}) =>
    spawnSync(program, [...words, ...args], {
      cwd: path(within),
      encoding: "utf8",
      env: { FORCE_COLOR: colour },
      timeout: 120_000,
      ...options,
    });
  return { run, path };
}
