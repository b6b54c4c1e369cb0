// The report in one line. It never says "fits" without a cluster, or past an unknown.

import { html, nothing, type TemplateResult } from "lit";
import type { Kind, Report } from "../../api.js";
import { counted } from "../../counted.js";
import { asFields } from "../model/paths.js";
import { icon } from "./icons.js";
import { EDITORS } from "./request.js";
import type { View } from "./view.js";
import { CONTEXT_NAMES } from "./wording.js";

export type Tone = "good" | "warning" | "error" | "neutral";

export const PLACEMENTS: Readonly<Record<string, { tone: Tone; short: string; long: string }>> = {
  placed: { tone: "good", short: "Fits", long: "It fits" },
  "after-retries": { tone: "warning", short: "After retries", long: "It fits, though Ray may need retries" },
  busy: { tone: "warning", short: "Waits", long: "It fits once the cluster is freed" },
  missed: { tone: "error", short: "Missed", long: "It could fit, but Ray never finds how" },
  impossible: { tone: "error", short: "Cannot fit", long: "It cannot fit" },
  unplaced: { tone: "error", short: "Not placed", long: "Ray does not place it" },
};

function verdictOf(kind: Kind, { ok, problems, value, outcome }: Report<Kind>): readonly [Tone, string] {
  const system = EDITORS[kind].isRay ? "Ray" : "YARN";
  const { placement, admission, granted } = asFields(outcome);
  const placed = PLACEMENTS[String(placement)];
  const has = (effect: string) => problems.some((problem) => problem.effect === effect && problem.source === "input");
  if (has("rejects") && value === undefined) return ["error", "This cannot be read yet"];
  if (has("rejects")) return ["error", `${system} would refuse this`];
  if (has("crashes")) return ["error", `${system} would take this, then crash`];
  if (!ok && placed?.tone === "error") return ["error", placed.long];
  if (has("hangs")) return ["error", `${system} would take this, and never run it`];
  if (!ok) return ["error", "The cluster’s details have an error"];
  if (value === undefined) return ["warning", "Too little is known to check this"];
  if (problems.some(({ effect }) => effect === "unknown")) return ["warning", "No error found, but part is unknown"];
  if (placed) return [placed.tone, placed.long];
  const tone = problems.length > 0 ? "warning" : "good";
  if (admission === "admitted") return [tone, "YARN would admit this"];
  if (granted) return [tone, has("changes") ? "YARN would grant something else" : "YARN would grant this"];
  if (kind === "capacity-scheduler") return [tone, "YARN would load this"];
  return problems.length > 0 ? ["warning", "No errors"] : ["good", "No problems found"];
}

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

function summary({ kind, session: { analysis, findings } }: View) {
  if (!analysis) return { tone: "neutral", headline: "Checking…", counts: "" } as const;
  if (analysis.draft.lead === "text" && analysis.draft.text.trim() === "") {
    return { tone: "neutral", headline: "Nothing to check yet", counts: "" } as const;
  }
  const [tone, headline] = verdictOf(kind, analysis.report);
  const errors = findings?.all.filter(({ problem }) => problem.severity === "error").length ?? 0;
  const warnings = (findings?.all.length ?? 0) - errors;
  const counts = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  return { tone, headline, counts: counts.join(", ") };
}

/** In one column the results are out of sight while typing, so this stays at the foot of the screen. */
export function verdictShortcut(view: View): TemplateResult {
  const { tone, headline, counts } = summary(view);
  const go = async () => {
    const results = await view.show(["results"]);
    results?.focus({ preventScroll: true });
    results?.scrollIntoView();
  };
  return html`<button type="button" class="shortcut ${tone}" @click=${go}>
    ${icon(tone)}<b>${headline}</b> <span>${counts}</span><span class="unseen">. Go to the results</span>${icon("down")}
  </button>`;
}

export function verdict(view: View): TemplateResult {
  const { analysis, pending } = view.session;
  const { tone, headline, counts } = summary(view);
  const skipped = analysis?.report.skipped.map((key) => CONTEXT_NAMES[key] ?? key) ?? [];
  return html`<div class="verdict ${tone}" part="verdict" role="status" aria-busy=${pending}>
    ${icon(tone)}
    <div>
      <p class="headline">${headline}</p>
      ${counts ? html`<p>${counts}</p>` : nothing}
      ${skipped.length > 0 ? html`<p class="skipped">Not checked against ${either.format(skipped)}.</p>` : nothing}
    </div>
  </div>`;
}
