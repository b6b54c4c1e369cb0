// Turns what Rust describes into TypeScript types and constants, JSON Schemas and the rule reference.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { rowWriters } from "./row-writers.mjs";
import { output, root } from "./tools.mjs";

export const generated = join(root, "src", "js", "generated");

export async function generate() {
  const description = JSON.parse(output("cargo", ["run", "--quiet", "--features", "schema", "--example", "describe"]));
  mkdirSync(generated, { recursive: true });
  const write = (name, text) => writeFileSync(join(generated, name), text);
  write("given.ts", await types(description.given));
  write("returned.ts", await types(description.returned));
  write("kinds.ts", kindTable(description));
  write("tape.ts", tapeLayout(description));
  const ordered = Object.keys(description.kinds).filter((kind) => description.kinds[kind].ordered);
  write("rows.ts", rowWriters(ordered.map((kind) => inputSchema(description, kind))));
  write("rules.ts", `export const RULES: string = ${JSON.stringify(JSON.stringify(description.rules))};\n`);
  return description;
}

const closed = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

function types({ kinds, definitions }) {
  const byKind = Object.fromEntries(Object.entries(kinds).map(([kind, parts]) => [kind, closed(parts)]));
  // A description beside a reference would have the type declared again under a new name.
  const schema = JSON.parse(JSON.stringify({ ...closed(byKind), definitions }), (_, value) =>
    value?.allOf?.length === 1 ? value.allOf[0] : value,
  );
  const options = { additionalProperties: false, unreachableDefinitions: true, bannerComment: "", format: false };
  return compile(schema, "Kinds", { ...options, ignoreMinAndMaxItems: true });
}

/** The JSON Schema of one kind's input, with only the definitions that it uses. */
export function inputSchema({ given: { kinds, definitions } }, kind) {
  const used = {};
  const collect = (schema) => {
    for (const [, name] of JSON.stringify(schema).matchAll(/"#\/definitions\/([^"]+)"/g)) {
      if (name in used) continue;
      used[name] = definitions[name];
      collect(definitions[name]);
    }
  };
  const { $ref, ...inline } = kinds[kind].input;
  const schema = $ref ? definitions[$ref.split("/").pop()] : inline;
  collect(schema);
  return { $schema: "http://json-schema.org/draft-07/schema#", title: kind, ...schema, definitions: used };
}

function kindTable(description) {
  const rows = Object.entries(description.kinds).map(([kind, { formats, ordered, contextKeys }], index) => {
    const fields = Object.keys(inputSchema(description, kind).properties ?? {});
    return [kind, { index, ordered, formats, fields, contextKeys, needsClock: contextKeys.includes("now") }];
  });
  const ordered = rows.filter(([, facts]) => facts.ordered).map(([kind]) => JSON.stringify(kind));
  return `export const KINDS = ${JSON.stringify(Object.fromEntries(rows))} as const;
export type OrderedKind = ${ordered.join(" | ")};\n`;
}

function tapeLayout({ tape: { tags, limits, ...numbers }, returned: { definitions } }) {
  const names = (schema) => JSON.stringify(schema.enum ?? schema.oneOf.map((variant) => variant.const));
  const constants = { ...numbers, EFFECTS: names(definitions.Effect), SEVERITIES: names(definitions.Severity) };
  const lines = Object.entries(constants).map(([name, value]) => `export const ${name} = ${value};`);
  return [`export enum Tag { ${tags} }`, `export enum Limit { ${limits} }`, ...lines, ""].join("\n");
}
