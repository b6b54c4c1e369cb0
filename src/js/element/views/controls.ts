// Buttons, choices, notes and pages, as every view uses them.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Fix } from "../../api.js";
import type { Finding } from "../model/findings.js";
import { type Path, slotName } from "../model/paths.js";
import { type Icon, icon } from "./icons.js";
import { PAGE_SIZE, pageOf, type View } from "./view.js";
import { numeral } from "./wording.js";

export type Content = TemplateResult | typeof nothing;
export type Options = readonly (readonly [value: string, label: string])[];

export const typedIn = (event: Event): string => (event.target as HTMLInputElement).value;

/** An unavailable button keeps the focus, which a disabled one would drop. */
export const iconButton = (name: Icon, label: string, action: () => void, available = true): TemplateResult => html`
  <button type="button" class="quiet square" data-action=${name} aria-label=${label} title=${label}
    aria-disabled=${!available} @click=${() => available && action()}>${icon(name)}</button>`;

export const addButton = (label: string, action: () => void): TemplateResult =>
  html`<button type="button" class="quiet add" @click=${action}>${icon("add")}${label}</button>`;

export const segmented = (
  name: string,
  label: string,
  options: Options,
  chosen: unknown,
  choose: (value: string) => void,
): TemplateResult => html`
  <div class="segmented" role="radiogroup" aria-label=${label}>
    ${options.map(
      ([value, text]) => html`<label>
        <input type="radio" name=${name} .checked=${live(value === chosen)} @change=${() => choose(value)} />
        <span>${text}</span>
      </label>`,
    )}
  </div>`;

export const optionList = (options: Options, chosen: string): TemplateResult[] =>
  options.map(([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`);

/** A choice that reads on from the words before it. */
export const inlineChoice = (
  words: string,
  options: Options,
  chosen: string,
  choose: (value: string) => void,
): TemplateResult => html`<label class="inline">${words}
  <select @change=${(event: Event) => choose(typedIn(event))}>${optionList(options, chosen)}</select>
</label>`;

/** Lets a long dotted name, such as a Hadoop key, break after a dot and not within a word. */
export const breakable = (text: string): unknown[] =>
  text.split(/(?<=[a-z]{2}\.)(?=[a-z])/i).map((part, index) => (index === 0 ? part : html`<wbr />${part}`));

export const remark = (tone: Icon, words: unknown): TemplateResult =>
  html`<div class="note ${tone}">${icon(tone)}<p>${words}</p></div>`;

export function fixButtons(view: View, finding: Pick<Finding, "fixes">): Content {
  const fixes = finding.fixes.filter((fix) => view.offers(fix));
  const button = (fix: Fix) =>
    html`<button type="button" class="fix" part="fix" @click=${() => view.fix(fix)}><span>${breakable(fix.title)}</span></button>`;
  return fixes.length > 0 ? html`<p class="fixes">${fixes.map(button)}</p>` : nothing;
}

export const severityIcon = (severity: "error" | "warning"): TemplateResult =>
  html`${icon(severity)}<span class="unseen">${severity}:</span>`;

const MOST_NOTES = 3;

export const notesId = (slot: Path): string => `notes-${slotName(slot)}`;

/** Problems beside their fields, which point here with `aria-describedby`. */
export const notes = (view: View, slot: Path, findings = view.findings(slot)): TemplateResult => html`
  <div class="notes" id=${notesId(slot)} ?hidden=${findings.length === 0}>
    ${findings.slice(0, MOST_NOTES).map(
      (finding) => html`<div class="note ${finding.problem.severity}">
        ${severityIcon(finding.problem.severity)}
        <div><p>${breakable(finding.problem.message)}</p>${fixButtons(view, finding)}</div>
      </div>`,
    )}
  </div>`;

/** One page of a long list, so that a keystroke never draws more than that. */
export function paged<Item>(
  view: View,
  slot: Path,
  noun: string,
  items: readonly Item[],
  size = PAGE_SIZE,
): { items: readonly Item[]; start: number; pager: Content } {
  if (items.length <= size) return { items, start: 0, pager: nothing };
  const setting = pageOf(slot);
  const last = Math.ceil(items.length / size) - 1;
  const page = Math.min(view.setting(setting, 0), last);
  const start = page * size;
  const shown = items.slice(start, start + size);
  const range = (at: number) => `${numeral(at * size + 1)}–${numeral(Math.min(at * size + size, items.length))}`;
  const nearby = Array.from({ length: 101 }, (_, offset) => page - 50 + offset).filter((at) => at > 0 && at < last);
  const options: Options = [0, ...nearby, last].map((at) => [String(at), range(at)]);
  const pager = html`<div class="pager">
    ${iconButton("previous", `Previous ${noun}`, () => view.choose(setting, page - 1), page > 0)}
    <select aria-label="Which ${noun} to show" @change=${(event: Event) => view.choose(setting, Number(typedIn(event)))}>
      ${optionList(options, String(page))}
    </select>
    <span>of ${numeral(items.length)} ${noun}</span>
    ${iconButton("next", `Next ${noun}`, () => view.choose(setting, page + 1), page < last)}
  </div>`;
  return { items: shown, start, pager };
}

/** A titled card. It takes the focus when the control that had it goes away. */
export const panel = (part: string, title: string, body: unknown, tools: unknown = nothing): TemplateResult => html`
  <div class="panel ${part}" part="panel ${part}" role="group" aria-labelledby="title-${part}" tabindex="-1">
    <div class="heading"><h2 id="title-${part}">${title}</h2>${tools}</div>
    ${body}
  </div>`;
