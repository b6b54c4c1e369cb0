// The licences of the packages and crates that are built into ours.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { output, root, WASM_TARGET } from "./tools.mjs";

export function notices(bundledInputs) {
  const packages = Object.keys(bundledInputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const tree = output("cargo", [
    "tree",
    "--quiet",
    "--target",
    WASM_TARGET,
    "--edges",
    "normal,no-proc-macro",
    "--prefix",
    "none",
  ]);
  const crates = JSON.parse(
    output("cargo", ["metadata", "--quiet", "--format-version", "1", "--filter-platform", WASM_TARGET]),
  )
    .packages.filter(({ name, version, source }) => source && tree.includes(`\n${name} v${version}`))
    .map(({ manifest_path }) => dirname(manifest_path));
  const namesByText = new Map();
  for (const folder of new Set([...packages.map((path) => join(root, path)), ...crates])) {
    const licences = readdirSync(folder, { withFileTypes: true }).filter(
      (file) => file.isFile() && /^licen[cs]e/i.test(file.name),
    );
    // Where there is a choice of licences, we take MIT.
    const chosen = licences.find(({ name }) => name.includes("MIT")) ?? licences[0];
    const text = chosen ? readFileSync(join(folder, chosen.name), "utf8").trim() : "See the package for its licence.";
    namesByText.set(text, [...(namesByText.get(text) ?? []), folder.split("node_modules/")[1] ?? basename(folder)]);
  }
  return [...namesByText].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text}\n`).join("\n");
}
