// docs/rules.md, from the rule table.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./tools.mjs";

export const ruleReference = join(root, "docs", "rules.md");

const AREAS = { input: "Any input", ray: "Ray", yarn: "YARN" };
const prose = (text) => text.replace(/`[^`]*`|[<*]|(?<=\/)_/g, (match) => (match.length > 1 ? match : `\\${match}`));

function example(title, { kind, input, context }) {
  const given = context === "{}" ? "" : `, given \`${context.replace(/\s*\n\s*/g, " ")}\``;
  return `${title} this \`${kind}\`${given}:\n\n\`\`\`text\n${input.trimEnd()}\n\`\`\``;
}

function section({ id, summary, explanation, upstream, bad, good }) {
  const about = prose(`${summary} ${explanation}${upstream ? ` Mirrors ${upstream}.` : ""}`);
  return [`### ${id}`, about, example("Fires on", bad), example("Passes", good)].join("\n\n");
}

export function writeRuleReference(rules) {
  const areas = Object.entries(AREAS).flatMap(([area, title]) => [
    `## ${title}`,
    ...rules.filter(({ id }) => id.startsWith(`${area}/`)).map(section),
  ]);
  const intro = "`npm run build` generates this page from the rule table. `willitfit --explain RULE` prints one entry.";
  writeFileSync(ruleReference, `${["# Rules", intro, ...areas].join("\n\n")}\n`);
}
