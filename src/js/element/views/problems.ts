import { html, nothing, type TemplateResult } from "lit";
import { type Fix, fieldName, type Problem } from "../../api.js";
import { hasRemedies } from "../model/analysis.js";
import type { Finding } from "../model/findings.js";
import { asFields, asText } from "../model/paths.js";
import { filesIn } from "../model/settings-files.js";
import type { Place } from "../text/marks.js";
import type { TextElement } from "../text/text-element.js";
import { breakable, type Content, fixButtons, paged, panel, severityIcon } from "./controls.js";
import type { View } from "./view.js";
import { isOurLimit } from "./wording.js";

const PROBLEMS_PER_PAGE = 10;

const EFFECTS: Record<Problem["effect"], string> = {
  rejects: "Refused",
  crashes: "Crashes",
  hangs: "Never runs",
  changes: "Silently changed",
  none: "Likely a mistake",
  unknown: "Cannot tell",
};

/** Says whether the place is in a text that is shown. */
export async function selectInText(view: View, place: Place): Promise<boolean> {
  const box = place.range && ((await view.show(["text", place.source])) as TextElement | undefined);
  await box?.select(place);
  return box !== undefined;
}

async function goTo(view: View, { problem, slot }: Finding): Promise<void> {
  if (!(await selectInText(view, problem))) await view.focus(slot);
}

function placeOf(view: View, { problem: { source, path, range }, slot }: Finding): string {
  const file = slot[1] === "settings" ? filesIn(view.draft.context.settings)[Number(slot[2])]?.name : undefined;
  if (range) return source === "input" ? `line ${range.line}` : `${file ?? source}, line ${range.line}`;
  // A row is known by the resource in it, not by its number.
  const row = asFields(view.get(slot.slice(0, -1)));
  const isRow = "quantity" in row && row.name && typeof path.at(-2) === "number" && path.at(-1) === slot.at(-1);
  const named = isRow ? [...path.slice(0, -2), asText(row.name)] : path;
  return fieldName(source === "input" ? named : [source, ...named]);
}

function item(view: View, finding: Finding): TemplateResult {
  const { problem } = finding;
  const [place, report] = [placeOf(view, finding), view.session.analysis?.report];
  return html`<li class="problem ${problem.severity}" part="problem">
    ${severityIcon(problem.severity)}
    <div>
      <p>${breakable(problem.message)}</p>
      ${problem.help ? html`<p class="help">${breakable(problem.help)}</p>` : nothing}
      ${(report && view.editor.firstFix?.(view, report, problem)) ?? nothing} ${fixButtons(view, finding)}
      <p class="about">
        <span>${isOurLimit(problem) ? "Too large to check" : EFFECTS[problem.effect]}</span>
        ${place ? html`<button type="button" class="link" aria-label="Go to ${place}" @click=${() => goTo(view, finding)}>${place}</button>` : nothing}
        <span>${problem.rule}</span>
      </p>
    </div>
  </li>`;
}

/** Equal for two fixes that do the same. */
const changeOf = ({ source, edits }: Fix): string => JSON.stringify([source, edits]);

function suggestions(view: View): Content {
  const { advice, analysis } = view.session;
  const listed = new Set(view.session.findings?.all.flatMap(({ fixes }) => fixes.map(changeOf)));
  const fixes = advice?.suggestions.filter((fix) => view.offers(fix) && !listed.has(changeOf(fix))) ?? [];
  if (!advice || fixes.length === 0 || !analysis || !hasRemedies(analysis.report)) return nothing;
  // Old ones stay while new ones are worked out, so that the page does not jump.
  const isFresh = advice.about === analysis;
  const button = (fix: Fix) => html`<li><button type="button" class="fix" part="fix" aria-disabled=${!isFresh}
    @click=${() => isFresh && view.fix(fix)}>${fix.title}</button></li>`;
  return html`<div class="suggestions" part="suggestions">
    <h3>Changes that work in the simulation</h3>
    <ul>${fixes.map(button)}</ul>
  </div>`;
}

export function problemsPanel(view: View): Content {
  const all = view.session.findings?.all ?? [];
  if (all.length === 0) return nothing;
  const { items, pager } = paged(view, ["problems"], "problems", all, PROBLEMS_PER_PAGE);
  const list = html`<ul>${items.map((finding) => item(view, finding))}</ul>${pager}${suggestions(view)}`;
  return panel("problems", "Problems", list);
}
