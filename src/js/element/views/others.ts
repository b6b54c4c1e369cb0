// The choice among a text's requests, and what is wrong with those that are not shown.

import { html, nothing, type TemplateResult } from "lit";
import type { Kind } from "../../api.js";
import { ledByText } from "../model/draft.js";
import { type OtherRequest, type State, shownIndex, stateOf } from "../model/others.js";
import { same } from "../model/paths.js";
import { breakable, type Content, inlineChoice, type Options, paged, panel, severityIcon } from "./controls.js";
import { selectInText } from "./problems.js";
import type { View } from "./view.js";

const OTHERS_PER_PAGE = 5;

const STATES: Record<State, string> = {
  ok: "no error",
  warning: "has a warning",
  error: "has an error",
  unknown: "cannot tell",
};

const nounOf = (kind: Kind): string => (kind === "call-options" ? "call" : kind.replace("ray-", "").replace("-", " "));

function pick(view: View, index: number): void {
  const { draft } = view;
  view.edit({ ...ledByText(draft), context: { ...draft.context, index } });
}

export function requestChoice(view: View): Content {
  const { analysis, others, othersPending } = view.session;
  if (!analysis) return nothing;
  const shown = shownIndex(view.kind, analysis);
  const states = new Map(othersPending ? [] : others.map(({ index, state }) => [index, STATES[state]]));
  states.set(shown, STATES[stateOf(analysis.report).state]);
  const options: Options = analysis.found.flatMap(({ kind, range }, index) =>
    kind === view.kind ? [[String(index), `line ${range.line}: ${states.get(index) ?? "checking…"}`]] : [],
  );
  if (options.length < 2) return nothing;
  return inlineChoice(`The text has ${options.length}. Show`, options, String(shown), (index) =>
    pick(view, Number(index)),
  );
}

function item(view: View, { kind, index, line, state, problem }: OtherRequest): TemplateResult {
  // Old ones stay while new ones are worked out, so that the page does not jump.
  const isFresh = !view.session.othersPending;
  const action = (label: string, style: string, act: () => void) =>
    html`<button type="button" class=${style} part=${style === "fix" ? "fix" : nothing} aria-disabled=${!isFresh}
      @click=${() => isFresh && act()}>${label}</button>`;
  // A request of another kind has no form here, so it is mended in the text.
  const isOwnKind = kind === view.kind;
  const go = () => (isOwnKind ? pick(view, index) : problem && selectInText(view, problem));
  const fixes = (isOwnKind ? [] : (problem?.fixes ?? []))
    .filter((fix) => view.offers(fix))
    .map((fix) => action(fix.title, "fix", () => view.fix(fix, ledByText(view.draft))));
  const severity = state === "error" ? "error" : "warning";
  return html`<li class="problem ${severity}" part="other">
    ${severityIcon(severity)}
    <div>
      <p class="where">${action(`The ${nounOf(kind)} on line ${line}`, "link", go)}</p>
      <p>${breakable(problem?.message ?? "Too little is known to check this.")}</p>
      ${problem?.help && !isOwnKind ? html`<p class="help">${breakable(problem.help)}</p>` : nothing}
      ${fixes.length > 0 ? html`<p class="fixes">${fixes}</p>` : nothing}
    </div>
  </li>`;
}

export function othersPanel(view: View): Content {
  const { others, analysis } = view.session;
  // A fault in the cluster is every request's, and is among the problems already.
  const inContext = analysis?.report.problems.filter(({ source }) => source !== "input") ?? [];
  const isListed = ({ problem }: OtherRequest) =>
    problem?.source !== "input" &&
    inContext.some(({ message, path }) => message === problem?.message && same(path, problem.path));
  const faulty = [
    ...others.filter(({ state }) => state === "error"),
    ...others.filter(
      (other) => (other.state === "unknown" || (other.state === "warning" && other.problem)) && !isListed(other),
    ),
  ];
  if (faulty.length === 0) return nothing;
  const { items, pager } = paged(view, ["others"], "requests", faulty, OTHERS_PER_PAGE);
  return panel("others", "Elsewhere in the text", html`<ul>${items.map((other) => item(view, other))}</ul>${pager}`);
}
