// Bundles the package into dist/ and the page into www/dist/.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { wasmFile } from "./compile.mjs";
import { inputSchema } from "./generate.mjs";
import { root } from "./tools.mjs";

const common = { absWorkingDir: root, bundle: true, target: "es2022", logLevel: "warning", legalComments: "none" };
const entry = (name) => `./src/js/entries/${name}.ts`;
const existing = (paths) => paths.filter((path) => existsSync(join(root, path)));

export async function bundlePackage(description) {
  const dist = join(root, "dist");
  rmSync(dist, { recursive: true, force: true });
  const names = existsSync(join(root, "src/js/element/index.ts"))
    ? ["index", "slim", "element", "element-slim"]
    : ["index", "slim"];
  const entryPoints = existing([...names, "command"].map(entry));
  await build({
    ...common,
    entryPoints,
    outdir: dist,
    format: "esm",
    splitting: true,
    minifySyntax: true,
    platform: "neutral",
    mainFields: ["module", "main"],
    external: ["lit", "node:*"],
  });
  mkdirSync(join(dist, "schemas"));
  for (const kind of Object.keys(description.kinds)) {
    writeFileSync(
      join(dist, "schemas", `${kind}.json`),
      `${JSON.stringify(inputSchema(description, kind), null, 2)}\n`,
    );
  }
  copyFileSync(wasmFile, join(dist, "willitfit.wasm"));
}

export async function bundlePage() {
  const [www, outdir] = [join(root, "www"), join(root, "www", "dist")];
  const entryPoints = existing(["www/main.ts", "www/worker.ts"]);
  if (entryPoints.length === 0) return;
  rmSync(outdir, { recursive: true, force: true });
  const alias = { "willitfit/slim": entry("slim"), "willitfit/element/slim": entry("element-slim") };
  const { metafile } = await build({
    ...common,
    entryPoints,
    outdir,
    alias,
    format: "esm",
    splitting: true,
    minify: true,
    metafile: true,
  });
  for (const name of readdirSync(www).filter((name) => /\.(html|css|svg)$/.test(name)))
    copyFileSync(join(www, name), join(outdir, name));
  copyFileSync(wasmFile, join(outdir, "willitfit.wasm"));
  return metafile;
}
