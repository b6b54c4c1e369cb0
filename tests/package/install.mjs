// Installs the package into a new project outside the repo, as a user would.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { examplesIn } from "../examples.mjs";

export const repo = fileURLToPath(new URL("../..", import.meta.url));
export const [readme] = examplesIn("README.md");

export function newProject() {
  const folder = mkdtempSync(join(tmpdir(), "willitfit-user-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const run = (command, args, options) => {
    try {
      return execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: "pipe", ...options });
    } catch (error) {
      throw new Error(`${command} ${args.join(" ")} failed:\n${error.stdout}${error.stderr}`);
    }
  };
  /** Runs one of the repo's own development tools in the project. */
  const tool = (name, args) => run(join(repo, "node_modules", ".bin", name), args);
  write("package.json", '{"private": true}');
  return { folder, write, run, tool };
}

export const lines = (output) => output.trimEnd().split("\n");
