import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { lines, newProject, readme, repo } from "./install.mjs";

test("the last commit installs from a git URL, building itself on the way", () => {
  const { write, run } = newProject();
  // Keeping the compiled dependencies between runs changes only how long this takes.
  const env = { ...process.env, CARGO_TARGET_DIR: join(repo, "target", "from-git") };
  run("npm", ["install", "--prefer-offline", `git+${pathToFileURL(repo)}`], { env });
  write("example.mjs", readme.code);
  assert.deepEqual(lines(run("node", ["example.mjs"])), readme.printed);
});
