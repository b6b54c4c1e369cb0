import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import webpack from "webpack";
import { serve } from "../../scripts/serve.mjs";
import { launch } from "../browser.mjs";
import { lines, newProject, readme, repo } from "./install.mjs";

const { folder, write, run, tool } = newProject();
run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], { cwd: repo });
const tarball = readdirSync(folder).find((name) => name.endsWith(".tgz"));
run("npm", ["install", "--prefer-offline", `./${tarball}`]);

const [browser, server] = await Promise.all([launch(), serve(folder)]);
after(() => Promise.all([browser.close(), server.close()]));

const ENTRIES = ["willitfit", "willitfit/core", "willitfit/slim", "willitfit/element", "willitfit/element/slim"];
const importing = (from) => readme.code.replace(/import (\{.*\}) from "willitfit";/, from);
const ELEMENT = '<will-it-fit kind="resource-sizing"></will-it-fit>';
const html = (script) => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">${ELEMENT}${script}`;
write("example.mjs", readme.code);
write("app.mjs", `import "willitfit/element";\n${readme.code}`);

/** Opens a page, and checks that it prints what the README says, and that its element works if it defines one. */
async function assertRuns(path, { element = true } = {}) {
  const page = await browser.newPage();
  const printed = [];
  page.on("pageerror", (error) => printed.push(error.message));
  const done = new Promise((resolve) =>
    page.on(
      "console",
      (message) => message.type() === "log" && printed.push(message.text()) === readme.printed.length && resolve(),
    ),
  );
  await page.goto(server.url + path);
  await Promise.race([done, page.waitForEvent("pageerror")]);
  assert.deepEqual(printed, readme.printed);
  if (element) {
    await page.evaluate(() =>
      Object.assign(document.querySelector("will-it-fit"), { value: { resources: { memory: 1025, vCores: 1 } } }),
    );
    await page.waitForFunction(() => document.querySelector("will-it-fit").report?.outcome?.granted.memory === 2048);
  }
  await page.close();
}

test("the README's example runs in Node, with import and with require", () => {
  write("example.cjs", importing('const $1 = require("willitfit");'));
  assert.deepEqual(lines(run("node", ["example.mjs"])), readme.printed);
  assert.deepEqual(lines(run("node", ["--no-experimental-require-module", "example.cjs"])), readme.printed);
});

test("every entry can be imported and required on a server", () => {
  const program = `for (const entry of ${JSON.stringify(ENTRIES)}) import(entry).then(({ check }) => console.log(typeof check, typeof require(entry).check))`;
  assert.deepEqual(
    lines(run("node", ["--eval", program])),
    ENTRIES.map(() => "function function"),
  );
});

test("the core entry runs the README's example, reads JSON, and says that it reads nothing else", async () => {
  write("core.mjs", importing('import $1 from "willitfit/core";'));
  write("core.cjs", importing('const $1 = require("willitfit/core");'));
  for (const name of ["core.mjs", "core.cjs"]) assert.deepEqual(lines(run("node", [name])), readme.printed);
  const dist = "./node_modules/willitfit/dist";
  write("core.html", html(`<script type="module">${importing(`import $1 from "${dist}/core.js";`)}</script>`));
  await assertRuns("core.html", { element: false });

  const { check } = await import(pathToFileURL(join(folder, dist, "core.js")));
  const [json, nodes] = ['{"bundles": [{"GPU": 2}], "strategy": "PACK"}', '[{"resources": {"GPU": 2}}]'];
  assert.equal(check("placement-group", json, { nodes }).status, "fits");
  for (const report of [
    check("placement-group", 'placement_group([{"GPU": 2}])'),
    check("placement-group", json, { nodes: "kind: RayCluster" }),
  ]) {
    assert.equal(report.status, "fails");
    assert.match(report.problems[0].message, /willitfit\/core reads only JSON/);
  }
  const size = (name) => statSync(join(folder, dist, name)).size;
  assert.ok(size("core.js") < size("willitfit.wasm"));
});

test("npx runs the command", () => {
  assert.match(run("npx", ["--no-install", "willitfit"], { input: '{"memory": 1, "vCores": 1}' }), /no error/);
});

test("it runs through Vite with no setting", async () => {
  write("index.html", html('<script type="module" src="./app.mjs"></script>'));
  tool("vite", ["build", "--base", "./", "--outDir", "vite"]);
  await assertRuns("vite/index.html");
});

test("it runs through webpack with no setting", async () => {
  const config = { mode: "production", context: folder, entry: "./app.mjs", output: { path: join(folder, "webpack") } };
  const stats = await new Promise((resolve, reject) =>
    webpack(config, (error, stats) => (error ? reject(error) : resolve(stats))),
  );
  assert.deepEqual(stats.toJson().errors, []);
  write("webpack.html", html('<script src="webpack/main.js"></script>'));
  await assertRuns("webpack.html");
});

test("it runs in a Web Worker", async () => {
  write("worker.js", importing('import $1 from "./node_modules/willitfit/dist/index.js";'));
  write("worker.html", html('<script>new Worker("worker.js", { type: "module" })</script>'));
  await assertRuns("worker.html", { element: false });
});

test("it runs from a bare script tag, classic or module", async () => {
  const dist = "./node_modules/willitfit/dist";
  write(
    "classic.html",
    html(`<script src="${dist}/willitfit.global.js"></script><script>${importing("const $1 = willitfit;")}</script>`),
  );
  write("module.html", html(`<script type="module">${importing(`import $1 from "${dist}/element.js";`)}</script>`));
  await assertRuns("classic.html");
  await assertRuns("module.html");
});

test("the element can be imported where storage is denied", async () => {
  const deny = 'Object.defineProperty(window, "localStorage", { enumerable: true, get() { throw Error("denied"); } })';
  const program = importing('import $1 from "./node_modules/willitfit/dist/element.js";');
  write("denied.html", html(`<script>${deny}</script><script type="module">${program}</script>`));
  await assertRuns("denied.html");
});

test("the library entry pulls in neither the element nor the editor", async () => {
  const bundled = async (name) =>
    (await build({ entryPoints: [join(folder, name)], bundle: true, write: false })).outputFiles[0].text;
  const marks = (code) => ["customElements", "cm-editor"].map((mark) => code.includes(mark));
  assert.deepEqual(marks(await bundled("example.mjs")), [false, false]);
  assert.deepEqual(marks(await bundled("app.mjs")), [true, true]);
});

test("TypeScript infers the input, context and outcome from the kind", () => {
  for (const name of ["typed.mts", "typed.cts"])
    copyFileSync(new URL("fixtures/typed.ts", import.meta.url), join(folder, name));
  assert.equal(tool("tsc", ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.mts"]), "");
  assert.equal(tool("tsc", ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.cts"]), "");
});

test("publint and attw find nothing", () => {
  assert.match(tool("publint", ["run", tarball, "--strict"]), /All good/);
  assert.match(tool("attw", [tarball]), /No problems found/);
  assert.match(readFileSync(join(folder, "node_modules/willitfit/dist/NOTICES.txt"), "utf8"), /lit-html/);
});
