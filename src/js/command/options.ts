import { parseArgs } from "node:util";
import { factsOf } from "../call.js";
import type { Kind } from "../types.js";
import { readText } from "./files.js";

export const USAGE = `Usage: willitfit [FILE...] [options]

Checks the Ray and YARN requests in each file, or in standard input.

  --kind K         the kind of request, where the content does not tell
  --nodes F        Ray's nodes: a KubeRay manifest, ray.nodes(), ray list nodes or ray status -v
  --api A          whose rules Ray requests follow: python or java
  --target T       what call options are for: task or actor
  --copies N       how many of a placement group run together
  --cluster F      YARN's total: a resource, or a /cluster/metrics or /cluster/nodes reply
  --partitions F   the total of each node label, as JSON
  --settings F     Hadoop keys; repeat it for yarn-site.xml and then capacity-scheduler.xml
  --previous F     the scheduler file that is running now, to judge a refresh
  --existing F     reservations that were granted before: a REST list
  --format F       text, json or github
  --print F        print each request as python, java, curl, xml, properties or json, unless there is an error
  --fix            apply the safe fixes in place; from standard input, print the fixed text
  --strict         also fail on a warning, or on a check that was skipped
  --explain RULE   describe a rule
  --help, --version

Exit status: 0 with no error, 1 with one, 2 when it could not run.`;

const CONTEXT_FILES = ["nodes", "cluster", "partitions", "settings", "previous", "existing"] as const;
const FORMATS = ["text", "json", "github"] as const;

/** A file and its text. */
export interface Source {
  name: string;
  text: string;
}

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(args: string[]) {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const paths = { type: "string", multiple: true } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...{ nodes: paths, cluster: paths, partitions: paths, settings: paths, previous: paths, existing: paths },
      ...{ kind: text, api: text, target: text, copies: text, format: text, explain: text, print: text },
      ...{ fix: flag, strict: flag, version: flag, help: { ...flag, short: "h" } },
    },
  });
  const format = FORMATS.find((name) => name === (values.format ?? "text"));
  if (!format) throw new Error(`--format takes ${FORMATS.join(", ")}, not ${values.format}.`);
  const kind = values.kind as Kind | undefined;
  if (kind !== undefined) factsOf(kind);

  const sources: Record<string, Source[]> = {};
  const context: Record<string, unknown> = { api: values.api, target: values.target };
  if (values.copies !== undefined) context.copies = Number(values.copies);
  for (const key of CONTEXT_FILES) {
    const files = values[key]?.map((name) => ({ name, text: readText(name) }));
    if (!files) continue;
    const empty = files.find(({ text }) => text.trim() === "");
    if (empty) throw new Error(`${empty.name}, given for --${key}, is empty.`);
    if (files.length > 1 && key !== "settings") throw new Error(`--${key} takes one file.`);
    const text = files.map(({ text }) => text).join("\n");
    sources[key] = files;
    context[key] = key === "partitions" ? JSON.parse(text) : text;
  }
  return { ...values, files: positionals, format, kind, context, sources };
}
