// Copies the request as code, a command or a file.

import { html, type TemplateResult } from "lit";
import { type Format, formats, print } from "../../api.js";
import { icon } from "./icons.js";
import { caution } from "./verdict.js";
import type { View } from "./view.js";

const FORMAT_NAMES: Record<string, string> = {
  python: "Python",
  java: "Java",
  xml: "XML",
  json: "JSON",
  properties: "key=value",
};

async function copy(view: View, format: Format, name: string): Promise<void> {
  await view.session.caughtUp;
  const value = view.session.analysis?.report.value;
  if (value === undefined) return view.say("There is nothing to copy until every field can be read.");
  try {
    await navigator.clipboard.writeText(print(view.kind, value, format));
    view.say(`Copied as ${name}${caution(view)}`);
  } catch (error) {
    view.say(
      isSecureContext ? `Could not copy. ${(error as Error).message}` : "Copying needs a page served over HTTPS.",
    );
  }
}

export const exportButtons = (view: View): TemplateResult => html`
  <div class="exports" part="exports" role="group" aria-label="Copy as">
    <span aria-hidden="true">${icon("copy")}Copy as</span>
    ${formats(view.kind).map((format) => {
      const name = FORMAT_NAMES[format] ?? format;
      return html`<button type="button" aria-label="Copy as ${name}" @click=${() => copy(view, format, name)}>${name}</button>`;
    })}
  </div>`;
