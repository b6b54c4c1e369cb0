// `npm run bench [-- SECTION...]`: prints the tables of docs/benchmarks.md. Times are medians, in milliseconds.
import { execFileSync, spawnSync } from "node:child_process";
import { build } from "esbuild";
import { check, checkAll, checkList, suggest } from "willitfit";
import { root } from "../scripts/tools.mjs";
import { PAST_A_LIMIT } from "../tests/api/past-limits.mjs";
import { launch } from "../tests/browser.mjs";
import { WORKS } from "./against-peers.mjs";
import { placements, workloads } from "./by-kind.mjs";
import { edits } from "./edits.mjs";
import { folders } from "./folder.mjs";
import { interfaces } from "./interfaces.mjs";
import { jobs } from "./jobs.mjs";
import { figure, medians, table } from "./measure.mjs";
import { firstCall, refusal } from "./memory.mjs";
import { manyCalls, suggestions } from "./suggestions.mjs";

/** Times `run`, which is by default the check of the kind, at a size and at ten times that. */
function growth({ name, kind, list, sizes, run }) {
  const call = run ?? ((input, context) => (list ? checkList : check)(kind, input, context));
  const timed = ({ input, context }) => call.bind(null, input, context);
  const { usual, tenfold } = medians({ usual: timed(sizes[0]), tenfold: timed(sizes[1]) });
  const row = { work: name, package: usual, "ten times the size": tenfold, growth: `${figure(tenfold / usual)}x` };
  return run ? row : { ...row, MB: sizes.map((size) => figure(firstCall(kind, list, size).MB)).join(" → ") };
}

const node = (args, input) => () =>
  spawnSync(process.execPath, args, { cwd: root, input, stdio: ["pipe", "ignore", "ignore"] });

const SECTIONS = {
  node() {
    const program =
      'import { measure } from "./benches/against-peers.mjs"; console.log(JSON.stringify(measure(process.argv[1])))';
    const run = (work) =>
      execFileSync(process.execPath, ["--input-type=module", "--eval", program, work], { cwd: root });
    return table(WORKS.map((work) => JSON.parse(run(work))));
  },

  async chromium() {
    const bundle = {
      entryPoints: ["benches/against-peers.mjs"],
      absWorkingDir: root,
      bundle: true,
      write: false,
      globalName: "bench",
    };
    const [browser, { outputFiles }, rows] = [await launch(), await build(bundle), []];
    for (const work of WORKS) {
      const page = await browser.newPage();
      await page.addScriptTag({ content: outputFiles[0].text });
      rows.push(await page.evaluate((work) => bench.measure(work), work));
      await page.close();
    }
    await browser.close();
    return table(rows);
  },

  "first-verdict"() {
    const program = (code) => node(["--input-type=module", "--eval", code]);
    const { empty, ...others } = medians({
      empty: program(""),
      willitfit: program('import { check } from "willitfit"; check("resource", { memory: 1, vCores: 1 })'),
      Ajv: program(
        'import Ajv from "ajv"; new Ajv().compile({ type: "object", properties: { memory: { type: "integer" } } })({ memory: 1 })',
      ),
      ArkType: program('import { type } from "arktype"; type({ memory: "number.integer" })({ memory: 1 })'),
      Valibot: program(
        'import * as v from "valibot"; v.safeParse(v.strictObject({ memory: v.number() }), { memory: 1 })',
      ),
      Zod: program('import * as z from "zod"; z.strictObject({ memory: z.int() }).safeParse({ memory: 1 })'),
    });
    return table([Object.fromEntries(Object.entries(others).map(([name, time]) => [name, time - empty]))]);
  },

  placement: () => table(placements().map(growth)),

  jobs: () => table(jobs().map(growth)),

  kinds: () => table(workloads().map(growth)),

  calls: () => table(manyCalls().map((work) => growth({ ...work, run: checkAll }))),

  suggestions: () => table(suggestions().map((work) => growth({ ...work, run: suggest.bind(null, work.kind) }))),

  edits: () => table(edits().map(growth)),

  folder: () => table(folders()),

  interfaces: async () => table(await interfaces()),

  limits: () => table(Object.keys(PAST_A_LIMIT).map((input) => ({ input, ...refusal(input) }))),

  keystroke: () => execFileSync(process.execPath, ["benches/keystroke.mjs"], { cwd: root, encoding: "utf8" }),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) {
  console.log(`## ${name}\n\n${await SECTIONS[name]()}`);
}
