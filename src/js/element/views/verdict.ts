// The report in one line. It is green only once every request of the text is known to have no error.

import { html, nothing, type TemplateResult } from "lit";
import type { Effect, Kind, Report } from "../../api.js";
import { counted } from "../../counted.js";
import { isLoaded } from "../model/loading.js";
import { type State, shownIndex } from "../model/others.js";
import { asFields, asList } from "../model/paths.js";
import type { Session } from "../model/session.js";
import { exampleNote } from "./context.js";
import { icon } from "./icons.js";
import { trialNote } from "./job-inputs.js";
import type { View } from "./view.js";
import { CONTEXT_NAMES, inWords, isOurLimit, numeral } from "./wording.js";

type Tone = "good" | "warning" | "error" | "neutral";

interface Placement {
  readonly tone: Tone;
  readonly short: string;
  readonly long: string;
}

const PLACEMENTS: Readonly<Record<string, Placement>> = {
  placed: { tone: "good", short: "Fits", long: "It fits" },
  "after-retries": { tone: "warning", short: "After retries", long: "It fits, though Ray may need retries" },
  busy: { tone: "warning", short: "Waits", long: "It fits once the cluster is freed" },
  missed: { tone: "error", short: "Missed", long: "It could fit, but Ray never finds how" },
  impossible: { tone: "error", short: "Cannot fit", long: "It cannot fit" },
  unplaced: { tone: "error", short: "Not placed", long: "Ray does not place it" },
};

export const placementOf = (report?: Report<Kind>): Placement | undefined =>
  PLACEMENTS[String(asFields(report?.outcome).placement)];

const has = ({ problems }: Report<Kind>, effect: Effect) =>
  problems.some((problem) => problem.effect === effect && problem.source === "input");

/** A program has no record, and is read if it has an outcome. */
const isRead = ({ value, outcome }: Report<Kind>, isProgram = false) =>
  value !== undefined || (isProgram && outcome !== undefined);

/** The first sentence of a job's or an application's account, without its reason, which the problems give. */
function account({ outcome }: Report<Kind>): string | undefined {
  const [opening] = asList(asFields(outcome).account);
  return typeof opening === "string" ? `It ${opening.replace(/(:.*|\.)$/s, "")}` : undefined;
}

function failure({ editor: { system, isProgram } }: View, report: Report<Kind>): string {
  if (report.problems.some(isOurLimit)) return "This is too large to check";
  const placed = placementOf(report);
  if (has(report, "rejects"))
    return isRead(report, isProgram) ? `${system} would refuse this` : "This cannot be read yet";
  if (has(report, "crashes")) return `${system} would take this, then crash`;
  if (placed?.tone === "error") return placed.long;
  if (asFields(report.outcome).stuck) return account(report) ?? `${system} would never finish this`;
  return has(report, "hangs") ? `${system} would take this, and never run it` : "The cluster’s details have an error";
}

function success(kind: Kind, report: Report<Kind>): string {
  const { admission, granted } = asFields(report.outcome);
  if (admission === "admitted") return "YARN would admit this";
  if (granted) return has(report, "changes") ? "YARN would grant something else" : "YARN would grant this";
  if (kind === "capacity-scheduler") return "YARN would load this";
  return report.problems.length > 0 ? "No errors" : "No problems found";
}

/** The report's status is the verdict. This only puts it into words. */
function verdictOf(view: View, report: Report<Kind>): readonly [Tone, string] {
  const placed = placementOf(report);
  switch (report.status) {
    case "fails":
      return ["error", failure(view, report)];
    case "waits":
      return ["warning", placed?.tone === "warning" ? placed.long : (account(report) ?? "Some of it waits, or may")];
    case "unknown":
      return [
        "warning",
        isRead(report, view.editor.isProgram)
          ? "No error found, but part is unknown"
          : "Too little is known to check this",
      ];
    default:
      if (placed && report.status === "fits") return ["good", placed.long];
      if (view.editor.isProgram && report.status === "fits") return ["good", account(report) ?? "It fits"];
      return [report.problems.length > 0 ? "warning" : "good", success(view.kind, report)];
  }
}

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

const MOST_LINES = 4;

function linesText(requests: readonly { line: number }[]): string {
  const lines = [...new Set(requests.map(({ line }) => String(line)))];
  const more = lines.length > MOST_LINES ? [`${numeral(lines.length - MOST_LINES)} more`] : [];
  return `${lines.length === 1 ? "line" : "lines"} ${inWords([...lines.slice(0, MOST_LINES), ...more])}`;
}

/** The worst that can be said of the text's other requests, as a headline and as a sentence. */
function verdictOfOthers({ analysis, others, othersPending }: Session, own: Tone): readonly [Tone, string, string] {
  const having = (wanted: State) => others.filter(({ state }) => state === wanted);
  const named = ({ length }: readonly unknown[]) =>
    length === 1 ? "Another request" : counted(length, "other request");
  const [errors, unknown] = [having("error"), having("unknown")];
  const waiting = having("warning").filter(({ problem }) => problem);
  const all = others.length === 1 ? "other request" : counted(others.length, "other request");
  if (errors[0]?.index === analysis?.found.length) {
    return ["error", "The program as a whole has an error", `On ${linesText(errors)}.`];
  }
  if (errors.length > 0) {
    const headline = `${named(errors)} ${errors.length === 1 ? "has an error" : "have errors"}`;
    return ["error", headline, own === "error" ? `${headline}, on ${linesText(errors)}.` : `On ${linesText(errors)}.`];
  }
  if (othersPending) return ["neutral", "Checking the rest of the text…", `Checking the ${all}.`];
  if (unknown.length > 0) {
    return ["warning", "No error found, but part is unknown", `Cannot tell for ${linesText(unknown)}.`];
  }
  if (waiting.length > 0) return ["warning", "Some of it waits, or may", `On ${linesText(waiting)}.`];
  return ["good", "", `No error in the ${all}.`];
}

interface Summary {
  readonly tone: Tone;
  readonly headline: string;
  readonly counts: string;
  /** The shown request's own verdict, when the headline is about the others. */
  readonly own?: string;
  readonly rest?: string;
}

const CHECKING: Summary = { tone: "neutral", headline: "Checking…", counts: "" };

function summary(view: View): Summary {
  const { kind, session } = view;
  const { analysis, findings } = session;
  if (!analysis) return isLoaded ? CHECKING : { ...CHECKING, headline: "Loading the checker…" };
  if (analysis.draft.lead === "text" && analysis.draft.text.trim() === "") {
    return { tone: "neutral", headline: "Nothing to check yet", counts: "" };
  }
  const [tone, headline] = verdictOf(view, analysis.report);
  const errors = findings?.all.filter(({ problem }) => problem.severity === "error").length ?? 0;
  const warnings = (findings?.all.length ?? 0) - errors;
  const counts = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  const shown = { tone, headline, counts: counts.join(", ") };
  // A text that is not read yet may hold any request.
  const isUnread = session.draft.lead === "text" && session.draft.text !== analysis.draft.text;
  if (session.others.length === 0) return tone === "good" && (isUnread || session.othersPending) ? CHECKING : shown;
  const [restTone, restHeadline, rest] = verdictOfOthers(session, tone);
  const overrides = restTone === "error" ? tone !== "error" : restTone !== "good" && tone === "good";
  if (!overrides) return { ...shown, rest };
  const line = analysis.found[shownIndex(kind, analysis)]?.range.line;
  const own = `The one shown${line ? `, on line ${line}` : ""}: ${headline}${shown.counts && ` (${shown.counts})`}.`;
  return { tone: restTone, headline: restHeadline, counts: "", own, rest };
}

/** What to add to the notice of a copy that would not work. */
export function caution(view: View): string {
  const report = view.session.analysis?.report;
  return report?.status === "fails"
    ? `. Take care: ${failure(view, report).replace(/^(It|Th\w+)/, (word) => word.toLowerCase())}.`
    : "";
}

/** In one column the results are out of sight while typing, so this stays at the foot of the screen. */
export function verdictShortcut(view: View): TemplateResult {
  const { tone, headline, counts } = summary(view);
  const go = async () => {
    const results = await view.show(["results"]);
    results?.focus({ preventScroll: true });
    results?.firstElementChild?.scrollIntoView();
  };
  return html`<button type="button" class="shortcut ${tone}" @click=${go}>
    ${icon(tone)}<b>${headline}</b> <span>${counts}</span><span class="unseen">. Go to the results</span>${icon("down")}
  </button>`;
}

export function verdict(view: View): TemplateResult {
  const { analysis, pending, othersPending } = view.session;
  const { tone, headline, counts, own, rest } = summary(view);
  const skipped = analysis?.report.skipped.map((key) => CONTEXT_NAMES[key] ?? key) ?? [];
  return html`<div class="verdict ${tone}" part="verdict" role="status" aria-busy=${pending || othersPending}>
    ${icon(tone)}
    <div>
      <p class="headline">${headline}</p>
      ${[counts, rest, own].map((line) => (line ? html`<p>${line}</p>` : nothing))}
      ${skipped.length > 0 ? html`<p class="skipped">Not checked against ${either.format(skipped)}.</p>` : nothing}
      ${trialNote(view)} ${exampleNote(view)}
    </div>
  </div>`;
}
