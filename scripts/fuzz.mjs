// `npm run fuzz -- READER [SECONDS]`: fuzzes one reader with cargo-fuzz, which needs nightly Rust. Build first.
// A find is added to tests/fuzz/finds.jsonl, which `cargo test` replays.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rules } from "willitfit";
import { root, run } from "./tools.mjs";

/** Which seed texts suit each reader. */
const SEEDS = {
  json: /^\s*[[{]\s*["{]/,
  python: /placement_group\(|\.options\(|import ray|ray\.remote|ScalingConfig|^\[?\{'/,
  notebook: /"cells"/,
  yaml: /^\w+:\s/m,
  logs: /Usage:|Demands:|pending placement|resource request/,
  xml: /^\s*</,
  properties: /^yarn\..*=/m,
  shell: /^\s*(spark-submit|hadoop|python3?|ray job|serve|vllm) /m,
  paste: /\n/,
  edit: /./,
  fix: /./,
};

/** The line that these readers take before a text. */
const FIRST_LINES = {
  edit: (index) => `${index}01\n`,
  paste: (index) => ["2035-01-31T22:00:00.000Z ", "head-1  | ", "(raylet) ", "[pod/ray/head] "][index % 4].concat("\n"),
};

const [reader, seconds = "600"] = process.argv.slice(2);
if (!Object.hasOwn(SEEDS, reader)) throw new Error(`Name a reader: ${Object.keys(SEEDS).join(", ")}.`);
const [corpus, finds] = ["corpus", "finds"].map((name) => join(root, ".cache", "fuzz", name, reader, "/"));
rmSync(finds, { recursive: true, force: true });
for (const folder of [corpus, finds]) mkdirSync(folder, { recursive: true });

const read = (folder) => readdirSync(join(root, folder)).map((name) => readFileSync(join(root, folder, name), "utf8"));
const recorded = read("tests/recorded").flatMap((file) =>
  file.split("\n").filter(Boolean).slice(0, 60).map(JSON.parse),
);
const examples = rules().flatMap(({ bad, good }) =>
  [bad, good].map(({ input, context }) => ({ input, context: JSON.parse(context) })),
);
const fixtures = readdirSync(join(root, "tests/native"), { recursive: true }).filter((name) =>
  /fixtures.+\./.test(name),
);
const texts = [
  ...[...recorded, ...examples].flatMap(({ input, context, files }) => [
    input,
    ...Object.values({ ...context, ...files }),
  ]),
  ...fixtures.map((name) => readFileSync(join(root, "tests/native", name), "utf8")),
];
texts
  .filter((text) => typeof text === "string" && SEEDS[reader].test(text))
  .forEach(
    (text, index) => void writeFileSync(join(corpus, `seed-${index}`), (FIRST_LINES[reader]?.(index) ?? "") + text),
  );

if (spawnSync("cargo", ["fuzz", "--version"]).status !== 0)
  run("cargo", ["install", "--locked", "--root", ".cache/tools", "cargo-fuzz"]);
const fuzzer = [
  "+nightly",
  "fuzz",
  "run",
  "--fuzz-dir",
  "tests/fuzz",
  "--sanitizer",
  "none",
  "--codegen-units",
  "16",
  "text",
  corpus,
];
const limits = [
  `-max_total_time=${seconds}`,
  "-max_len=3000",
  "-timeout=20",
  // Or the few inputs that use up a budget of steps would take nearly all of the time.
  "-entropic_scale_per_exec_time=1",
  "-rss_limit_mb=3072",
  `-artifact_prefix=${finds}`,
];
const { status } = spawnSync("cargo", [...fuzzer, "--", ...limits], {
  cwd: root,
  stdio: "inherit",
  env: { ...process.env, WILLITFIT_FUZZ: reader },
});
for (const name of readdirSync(finds).filter((name) => !name.startsWith("slow-unit"))) {
  appendFileSync(
    join(root, "tests/fuzz/finds.jsonl"),
    `${JSON.stringify([reader, readFileSync(join(finds, name), "utf8")])}\n`,
  );
}
process.exit(status ?? 1);
