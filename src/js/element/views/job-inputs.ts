// What the verdict on a job or an application rests on, each as a field to try another value in.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { withoutTrials } from "../model/draft.js";
import { asFields, asList, asText, slotName } from "../model/paths.js";
import { breakable, type Content, notes, paged, panel, typedIn } from "./controls.js";
import { jobFiles } from "./job-files.js";
import type { View } from "./view.js";

interface Outcome {
  readonly inputs: readonly { readonly name: string; readonly value?: unknown }[];
  readonly wantedFiles: readonly string[];
  readonly uncounted?: readonly unknown[];
}

function field(view: View, name: string, used: unknown): TemplateResult {
  const slot = ["context", "values", name];
  const tried = asText(view.get(slot));
  const isMissing = used === undefined && tried === "";
  return html`<label class="field ${tried ? "tried" : ""}">
    <span>${breakable(name)}</span>
    <input id=${slotName(slot)} class=${isMissing ? "warning" : ""} part="input" autocomplete="off" autocapitalize="off"
      spellcheck="false" placeholder=${isMissing ? "not known" : asText(used)} .value=${live(tried)}
      @input=${(event: Event) => view.set(slot, typedIn(event), { typing: true })} />
  </label>`;
}

/** The environment and the arguments that a fix or a program gave, as they would be typed. */
function launchWords({ draft: { context } }: View): string[] {
  const variables = Object.entries(asFields(context.env)).map(([name, value]) => `${name}=${asText(value)}`);
  return [...variables, ...asList(context.args).map(asText)];
}

function inputsPanel(view: View, inputs: Outcome["inputs"]): Content {
  const used = new Map(inputs.map(({ name, value }) => [name, value]));
  const tried = asFields(view.draft.context.values);
  // By name, so that no field moves while it is typed in.
  const names = [...new Set([...used.keys(), ...Object.keys(tried)])].toSorted();
  const words = launchWords(view);
  if (names.length + words.length === 0) return nothing;
  const { items, pager } = paged(view, ["inputs"], "inputs", names);
  const reset = () => view.edit(withoutTrials(view.draft), { notice: "Back to the text’s own values" });
  const isTrying = words.length > 0 || Object.values(tried).some((value) => value !== "");
  const tools = html`<span class="tools"><button type="button" class="link" @click=${reset}>Reset</button></span>`;
  const body = html`<p class="hint">The verdict rests on these. Trying another leaves the text as it is.</p>
    <div class="trials">${repeat(items, String, (name) => field(view, name, used.get(name)))}</div>
    ${pager} ${notes(view, ["context", "values"])}
    ${words.length > 0 ? html`<p class="hint">Run with <code>${words.join(" ")}</code></p>` : nothing}`;
  return panel("inputs", "Try other values", body, isTrying ? tools : nothing);
}

export function jobInputs(view: View, { outcome }: { readonly outcome?: Outcome }): Content {
  if (!view.host.contextIsOpen()) return nothing;
  const { inputs = [], wantedFiles = [], uncounted } = outcome ?? {};
  // A Ray job looks for every module that it imports, which matters only while some code is not followed.
  const isMissing = wantedFiles.length > 0 && uncounted?.length !== 0;
  return html`${inputsPanel(view, inputs)}${jobFiles(view, isMissing)}`;
}

/** Says that the verdict is not about the text as it stands. */
export function trialNote(view: View): Content {
  const values = Object.entries(asFields(view.draft.context.values)).filter(([, value]) => value !== "");
  const tried = [...values.map(([name, value]) => `${name}=${asText(value)}`), ...launchWords(view)];
  return tried.length > 0 ? html`<p>With <code>${breakable(tried.join(" "))}</code></p>` : nothing;
}
