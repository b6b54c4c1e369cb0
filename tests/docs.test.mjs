import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { examplesIn } from "./examples.mjs";

const root = new URL("..", import.meta.url);
const guides = readdirSync(new URL("docs", root)).filter((name) => name.endsWith(".md"));
const ON_ONE_LINE =
  'import { inspect as _ } from "node:util"; Object.assign(_.defaultOptions, { breakLength: Infinity, compact: true });';

function leadsSomewhere(url) {
  if (!url.hash || !existsSync(url)) return existsSync(url);
  const anchor = ([, heading]) =>
    `#${heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")}`;
  return [...readFileSync(url, "utf8").matchAll(/^#+ (.+)/gm)].map(anchor).includes(url.hash);
}

for (const file of ["README.md", "CHANGELOG.md", ...guides.map((name) => `docs/${name}`)]) {
  examplesIn(file).forEach(({ code, printed }, index) => {
    test(`${file}: example ${index + 1} prints what it says`, () => {
      const output = execFileSync(process.execPath, ["--input-type=module"], {
        cwd: root,
        input: ON_ONE_LINE + code,
        encoding: "utf8",
      });
      assert.ok(printed.length > 0, "an example shows its result");
      assert.deepEqual(output.trimEnd().split("\n"), printed);
    });
  });

  test(`${file}: every link to a file or a heading leads somewhere`, () => {
    const url = new URL(file, root);
    const targets = [...readFileSync(url, "utf8").matchAll(/\]\((?!https?:)([^)\s]+)/g)].map(([, target]) => target);
    assert.deepEqual(
      targets.filter((target) => !leadsSomewhere(new URL(target, url))),
      [],
    );
  });
}
