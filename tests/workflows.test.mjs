import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

const { error, status, stdout, stderr } = spawnSync("actionlint", {
  cwd: new URL("..", import.meta.url),
  encoding: "utf8",
});
const skip = error?.code === "ENOENT" && "actionlint is not on the PATH; .ci/run installs it";

test("actionlint finds nothing in the workflows", { skip }, () => {
  assert.equal(status, 0, stdout + stderr);
});
