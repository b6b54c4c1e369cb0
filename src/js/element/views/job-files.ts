// The modules and configs that a job names.

import { html, nothing, type TemplateResult } from "lit";
import type { Fix } from "../../api.js";
import { asFields, asText, slotName } from "../model/paths.js";
import type { TextEdit } from "../text/text-element.js";
import { type Content, iconButton, paged, panel } from "./controls.js";
import { fileCard } from "./file-card.js";
import { addNamedFiles } from "./intake.js";
import { filePicker } from "./text-box.js";
import type { View } from "./view.js";

const FILES_PER_PAGE = 8;

function givenFile(view: View, path: string, text: string): TemplateResult {
  const [slot, source] = [["context", "files", path], `files.${path}`];
  const edited = ({ detail: { text, typing } }: CustomEvent<TextEdit>) => view.set(slot, text, { typing });
  const remove = () => view.set(slot, undefined, { notice: `Removed ${path}`, replaces: true });
  return fileCard(view, slot, {
    title: html`<b>${path}</b>`,
    body: html`<div class="text-box">
      <will-it-fit-text id=${slotName(["text", source])} part="text" .label=${path} .text=${text} .source=${source}
        .problems=${view.session.analysis?.report.problems} .fix=${(fix: Fix) => view.fix(fix)}
        @text-edit=${edited}></will-it-fit-text>
    </div>`,
    tools: iconButton("remove", `Remove ${path}`, remove),
  });
}

/** `isMissing`: the verdict may change with a file that is not here. */
export function jobFiles(view: View, isMissing: boolean): Content {
  const given = Object.entries(asFields(view.draft.context.files));
  if (given.length === 0 && !isMissing) return nothing;
  const { items, pager } = paged(view, ["job files"], "files", given, FILES_PER_PAGE);
  const add = (picked: readonly File[]) => addNamedFiles(view, picked);
  const body = html`<div class="files">
    ${items.length > 0 ? html`<ul>${items.map(([path, text]) => givenFile(view, path, asText(text)))}</ul>` : nothing}
    ${pager}
    <p class="hint">The scripts, modules and configs that it names are followed too, once they are here. ${filePicker("Add files", add)}</p>
  </div>`;
  return panel("job-files", "Its other files", body);
}
