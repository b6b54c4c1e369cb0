// Bundles the package into dist/ and the page into www/dist/.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, transformSync } from "esbuild";
import { generated, inputSchema } from "./generate.mjs";
import { notices } from "./notices.mjs";
import { root, run } from "./tools.mjs";

const dist = join(root, "dist");
export const site = join(root, "www", "dist");

const common = {
  absWorkingDir: root,
  bundle: true,
  target: "es2022",
  logLevel: "warning",
  legalComments: "none",
  metafile: true,
};
/** Lit's stand-in for `window` copies every global on import, and reading `localStorage` throws where it is denied. */
const withoutCopiedGlobals = {
  name: "without-copied-globals",
  setup: (bundler) =>
    bundler.onLoad({ filter: /ssr-dom-shim[/\\]index\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("Object.assign(this, globalThis, ", "Object.assign(this, "),
    })),
};
// Lit's build for Node also runs in a browser, and is the one that a server can import.
const portable = {
  ...common,
  platform: "neutral",
  mainFields: ["module", "main"],
  conditions: ["node"],
  minifySyntax: true,
  plugins: [withoutCopiedGlobals],
};
const entry = (name) => `./src/js/entries/${name}.ts`;
const filesIn = (folder, pattern) => readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name));

export async function bundlePackage(description, wasmFile) {
  rmSync(dist, { recursive: true, force: true });
  const entryPoints = ["index", "slim", "element", "element-slim"].map(entry);
  const library = await build({ ...portable, entryPoints, outdir: dist, format: "esm", splitting: true });
  run("tsc", ["--project", "tsconfig.types.json"], { stdout: 2 });
  addCommonJsTwins();
  const command = await build({
    ...common,
    entryPoints: [entry("command")],
    outdir: dist,
    format: "esm",
    platform: "node",
  });
  await build({
    ...common,
    entryPoints: [entry("element")],
    outfile: join(dist, "willitfit.global.js"),
    globalName: "willitfit",
    minify: true,
  });

  mkdirSync(join(dist, "schemas"));
  for (const kind of Object.keys(description.kinds)) {
    writeFileSync(
      join(dist, "schemas", `${kind}.json`),
      `${JSON.stringify(inputSchema(description, kind), null, 2)}\n`,
    );
  }
  copyFileSync(wasmFile, join(dist, "willitfit.wasm"));
  writeFileSync(join(dist, "NOTICES.txt"), notices({ ...library.metafile.inputs, ...command.metafile.inputs }));
}

/** The default entry again, over the smaller wasm. */
export async function bundleCore() {
  const smallerWasm = {
    name: "core",
    setup: (bundler) =>
      bundler.onResolve({ filter: /\/generated\/wasm[^/]*$/ }, ({ path }) => ({
        path: join(generated, "core", basename(path)),
      })),
  };
  for (const [format, name] of Object.entries({ esm: "core.js", cjs: "core.cjs" })) {
    const outfile = join(dist, name);
    await build({ ...portable, entryPoints: [entry("index")], outfile, format, plugins: [smallerWasm] });
  }
}

/** Converts file by file, so that the entries share one instance under `require` as they do under `import`. */
function addCommonJsTwins() {
  for (const name of filesIn(dist, /\.(js|d\.ts)$/)) {
    const source = readFileSync(join(dist, name), "utf8").replace(
      /((?:from |import |import\()"\.\.?\/[^"]+)\.js"/g,
      '$1.cjs"',
    );
    const options = { format: "cjs", supported: { "dynamic-import": false } };
    const twin = name.endsWith(".js") ? transformSync(source, options).code : source;
    writeFileSync(join(dist, name.replace(/\.([jt]s)$/, ".c$1")), twin);
  }
}

/** Gives the files that the page loads before its first view. */
export async function bundlePage() {
  rmSync(site, { recursive: true, force: true });
  const alias = { "willitfit/slim": entry("slim"), "willitfit/element/slim": entry("element-slim") };
  const entryPoints = ["www/main.ts", "www/worker.ts"];
  const { metafile } = await build({
    ...common,
    entryPoints,
    outdir: site,
    alias,
    format: "esm",
    splitting: true,
    minify: true,
  });
  const assets = filesIn(join(root, "www"), /^[^/\\]+\.(html|css|svg)$/);
  for (const name of assets) copyFileSync(join(root, "www", name), join(site, name));
  for (const name of ["willitfit.wasm", "NOTICES.txt"]) copyFileSync(join(dist, name), join(site, name));

  const scripts = new Set(["www/dist/main.js"]);
  for (const script of scripts) {
    for (const { path, kind } of metafile.outputs[script].imports) if (kind === "import-statement") scripts.add(path);
  }
  return [
    ...[...scripts].map((path) => join(root, path)),
    ...[...assets, "willitfit.wasm"].map((name) => join(site, name)),
  ];
}
