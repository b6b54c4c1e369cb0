// The same texts, small and large, through everything that users call.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkAll } from "willitfit";
import { serve } from "../scripts/serve.mjs";
import { root } from "../scripts/tools.mjs";
import { launch } from "../tests/browser.mjs";
import { workloads } from "./by-kind.mjs";
import { wheel } from "./folder.mjs";
import { jobs } from "./jobs.mjs";
import { medians } from "./measure.mjs";

const TURNS = 5;

/** For work that is too slow to repeat many times. */
async function median(timeOf) {
  const times = [];
  for (let turn = 0; turn < TURNS; turn++) times.push(await timeOf(turn));
  return times.toSorted((a, b) => a - b)[TURNS >> 1];
}

/** The clock is each interface's own. */
function texts() {
  const sound = workloads().filter(({ name, list, kind }) => !/value|wrong/.test(name) && (!list || kind === "bundle"));
  return [...sound, ...jobs()].flatMap(({ name, kind, list, sizes }) =>
    sizes.map(({ input, context: { now, ...context } }, index) => ({
      work: index === 0 ? name : "ten times that",
      tab: list ? undefined : kind,
      input,
      context,
    })),
  );
}

/** Runs a program that reads the cases as JSON, and prints a time for each. */
function timedBy(command, args, cases) {
  const input = JSON.stringify(cases.map(({ input, context }) => [input, context]));
  return execFileSync(command, args, { cwd: root, input, encoding: "utf8" }).trim().split("\n").map(Number);
}

/** Start to exit, with the text and its context in files. */
function throughCommand([command, ...start], { input, context }, folder) {
  const file = (name, content) => {
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
    return name;
  };
  const options = Object.entries(context).flatMap(([key, value]) => [
    `--${key}`,
    key === "api" ? value : file(key, value),
  ]);
  const args = [...start, file("input", input), ...options];
  return median(() => {
    const began = performance.now();
    const { status, stderr } = spawnSync(command, args, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
    if (status !== 0 && status !== 1) throw new Error(`${command} could not run: ${stderr}`);
    return performance.now() - began;
  });
}

/** From giving the editor the text until its verdict is drawn. Each turn's text differs, so that it is checked anew. */
async function throughPage(browser, url, { tab, input, context }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${url}#${tab}`);
  const time = await median((turn) =>
    page.locator("will-it-fit:visible").evaluate(
      async (editor, given) => {
        await editor.updateComplete;
        const start = performance.now();
        await Object.assign(editor, given).updateComplete;
        await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        return performance.now() - start;
      },
      { context, value: input + "\n".repeat(turn) },
    ),
  );
  await page.close();
  return time;
}

export async function interfaces() {
  const cases = texts();
  const { python, command } = wheel();
  // In a folder of its own, since it would write over the extension module that the wheel was built from.
  const rust = timedBy("cargo", ["bench", "--quiet", "--bench", "native", "--target-dir", "target/bench"], cases);
  const inPython = timedBy(python, ["benches/in_python.py"], cases);
  const folder = mkdtempSync(join(tmpdir(), "willitfit-bench-"));
  const [browser, server, rows] = [await launch(), await serve(join(root, "www", "dist")), []];
  for (const [index, one] of cases.entries()) {
    rows.push({
      work: one.work,
      Rust: rust[index],
      Python: inPython[index],
      ...medians({ package: () => checkAll(one.input, one.context) }),
      page: one.tab ? await throughPage(browser, server.url, one) : "",
      "native command": await throughCommand([command], one, folder),
      "Node command": await throughCommand([process.execPath, join(root, "dist", "command.js")], one, folder),
    });
  }
  await Promise.all([browser.close(), server.close()]);
  rmSync(folder, { recursive: true });
  return rows;
}
