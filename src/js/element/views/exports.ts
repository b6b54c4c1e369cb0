// Copies the request as code, a command or a file, or saves it as one.

import { html, nothing } from "lit";
import { type Format, formats, identify, print } from "../../api.js";
import type { Content } from "./controls.js";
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

/** A file that is in this format already is given as it is, with its comments. `undefined` after saying why not. */
async function exported(view: View, format: Format): Promise<string | undefined> {
  await view.session.caughtUp;
  const { text, lead } = view.draft;
  if (view.editor.download && lead === "text" && identify(text).format === format) return text;
  const value = view.session.analysis?.report.value;
  if (value === undefined) return void view.say("There is nothing to export until every field can be read.");
  return print(view.kind, value, format);
}

async function copy(view: View, format: Format, name: string): Promise<void> {
  try {
    const text = await exported(view, format);
    if (text === undefined) return;
    await navigator.clipboard.writeText(text);
    view.say(`Copied as ${name}${caution(view)}`);
  } catch (error) {
    view.say(
      isSecureContext ? `Could not copy. ${(error as Error).message}` : "Copying needs a page served over HTTPS.",
    );
  }
}

async function save(view: View, format: Format, name: string): Promise<void> {
  const text = await exported(view, format);
  if (text === undefined) return;
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
  view.say(`Downloaded ${name}${caution(view)}`);
}

export function exportButtons(view: View): Content {
  const { download, isProgram } = view.editor;
  if (isProgram) return nothing;
  const copyButton = (format: Format) => {
    const name = FORMAT_NAMES[format] ?? format;
    return html`<button type="button" aria-label="Copy as ${name}" @click=${() => copy(view, format, name)}>${name}</button>`;
  };
  const saveButton =
    download &&
    html`<button type="button" aria-label="Download ${download.name}"
      @click=${() => save(view, download.format, download.name)}>${icon("download")}Download</button>`;
  return html`<div class="exports" part="exports" role="group" aria-label="Copy as">
    <span aria-hidden="true">${icon("copy")}Copy as</span>
    ${formats(view.kind).map(copyButton)} ${saveButton ?? nothing}
  </div>`;
}
