// Inputs that are bound to a place in the draft.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { asText, type Path, slotName } from "../model/paths.js";
import { notes, notesId, type Options, optionList, typedIn } from "./controls.js";
import type { View } from "./view.js";
import { fieldText, type Unit } from "./wording.js";

export interface Field {
  readonly key: string;
  readonly label: string;
  readonly placeholder?: string;
  readonly unit?: Unit;
  /** Makes it a choice. The first option is what an absent value means, unless that is an error. */
  readonly options?: Options;
  readonly isTime?: boolean;
  /** The id of a list of completions. */
  readonly list?: string;
}

/** The attributes that tie a control to the notes drawn for `notesSlot`. */
function marks(view: View, slot: Path, notesSlot: Path) {
  const severity = view.findings(slot)[0]?.problem.severity;
  return {
    severity: severity ?? "",
    invalid: severity === "error",
    describedBy: severity ? notesId(notesSlot) : nothing,
  };
}

export function input(view: View, base: Path, field: Field, notesSlot: Path): TemplateResult {
  const slot = [...base, field.key];
  const { severity, invalid, describedBy } = marks(view, slot, notesSlot);
  const value = view.get(slot);
  if (field.options) {
    const chosen = asText(value) || (invalid ? "" : (field.options[0]?.[0] ?? ""));
    const isKnown = field.options.some(([option]) => option === chosen);
    return html`<select id=${slotName(slot)} class=${severity} part="input" aria-label=${field.label}
      aria-invalid=${invalid} aria-describedby=${describedBy} @change=${(event: Event) => view.set(slot, typedIn(event))}>
      ${optionList(isKnown ? field.options : [...field.options, [chosen, chosen || "Choose…"]], chosen)}
    </select>`;
  }
  if (field.isTime) {
    const inUtc = Boolean(view.draft.inUtc);
    const timeOf = (text: string) => (text ? Date.parse(inUtc ? `${text}Z` : text) : "");
    // Writing a time that is already shown would restart the part being typed.
    const showTime = (element?: Element) => {
      const control = element as HTMLInputElement | undefined;
      if (control && timeOf(control.value) !== (value ?? "")) control.value = clockText(Number(value), inUtc);
    };
    return html`<input id=${slotName(slot)} class=${severity} part="input" type="datetime-local" max="9999-12-31T23:59"
      aria-invalid=${invalid} aria-describedby=${describedBy} ${ref(showTime)}
      @input=${(event: Event) => view.set(slot, timeOf(typedIn(event)), { typing: true })} />`;
  }
  return html`<input id=${slotName(slot)} class=${severity} part="input" autocomplete="off" autocapitalize="off"
    spellcheck="false" aria-label=${field.label} aria-invalid=${invalid} aria-describedby=${describedBy}
    placeholder=${field.placeholder ?? nothing} list=${field.list ?? nothing} .value=${live(fieldText(value, field.unit))}
    @input=${(event: Event) => view.set(slot, typedIn(event), { typing: true })} />`;
}

function clockText(time: number, inUtc: boolean): string {
  const shifted = new Date(time - (inUtc ? 0 : new Date(time).getTimezoneOffset() * 60_000));
  return Number.isNaN(shifted.getTime()) ? "" : shifted.toISOString().slice(0, -1);
}

/** Labelled fields side by side, with their problems beneath. */
export function fieldRow(view: View, base: Path, fields: readonly Field[]): TemplateResult {
  const notesSlot = [...base, fields[0]?.key ?? ""];
  const findings = fields.flatMap(({ key }) => view.findings([...base, key]));
  return html`
    <div class="fields">
      ${fields.map(
        (field) => html`<label class="field ${field.isTime ? "time" : ""}">
          <span>${field.label}</span>${input(view, base, field, notesSlot)}
        </label>`,
      )}
    </div>
    ${notes(view, notesSlot, findings)}`;
}

/** The problems of a list or record as a whole. */
export const ownNotes = (view: View, slot: Path): TemplateResult =>
  notes(view, slot, view.session.findings?.at(slot) ?? []);
