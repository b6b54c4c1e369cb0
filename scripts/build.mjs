// `npm run build`: also rewrites the rule reference, and prints what users download.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { description, dev, firstView, wasmFile } from "./assemble.mjs";
import { coreWasmFile } from "./assemble-core.mjs";
import { writeRuleReference } from "./rule-reference.mjs";

function printSize(name, paths) {
  const bytes = paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  console.error(`${name}: ${(bytes / 1000).toFixed(1)} kB gzipped`);
}

if (!dev) {
  writeRuleReference(description.rules);
  printSize("The wasm", [wasmFile]);
  printSize("The wasm of willitfit/core", [coreWasmFile]);
  printSize("The page's first view", firstView);
}
