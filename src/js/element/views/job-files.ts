// The modules and configs that a job names: those that were given, and those that it still wants.

import { html, nothing, type TemplateResult } from "lit";
import type { Fix } from "../../api.js";
import { asFields, asText, slotName } from "../model/paths.js";
import type { TextEdit } from "../text/text-element.js";
import { type Content, iconButton, paged, panel, severityIcon } from "./controls.js";
import { icon } from "./icons.js";
import { readFiles } from "./intake.js";
import { filePicker } from "./text-box.js";
import type { View } from "./view.js";

const FILES_PER_PAGE = 8;

function givenFile(view: View, path: string, text: string): TemplateResult {
  const [slot, source] = [["context", "files", path], `files.${path}`];
  const severity = view.findings(slot)[0]?.problem.severity;
  const edited = ({ detail: { text, typing } }: CustomEvent<TextEdit>) => view.set(slot, text, { typing });
  const remove = () => view.set(slot, undefined, { notice: `Removed ${path}`, replaces: true });
  return html`<li class="file" id=${slotName(slot)} tabindex="-1">
    <details>
      <summary>
        ${icon("next")}<b>${path}</b>
        ${severity ? html`<span class="note ${severity}">${severityIcon(severity)}</span>` : nothing}
      </summary>
      <div class="text-box">
        <will-it-fit-text id=${slotName(["text", source])} part="text" .label=${path} .text=${text} .source=${source}
          .problems=${view.session.analysis?.report.problems} .fix=${(fix: Fix) => view.fix(fix)}
          @text-edit=${edited}></will-it-fit-text>
      </div>
    </details>
    <span class="tools">${iconButton("remove", `Remove ${path}`, remove)}</span>
  </li>`;
}

function wantedFile(view: View, path: string): TemplateResult {
  const take = async (picked: readonly File[]) => {
    const [file] = (await readFiles(view, picked)) ?? [];
    if (file) view.set(["context", "files", path], file.text, { notice: `Using ${file.name} as ${path}` });
  };
  return html`<li class="file wanted">
    <span>${path}</span> ${filePicker(html`Open<span class="unseen"> ${path}</span>`, take, false)}
  </li>`;
}

export function jobFiles(view: View, wanted: readonly string[]): Content {
  const given = asFields(view.draft.context.files);
  const paths = [...new Set([...Object.keys(given), ...wanted])];
  if (paths.length === 0) return nothing;
  const { items, pager } = paged(view, ["job files"], "files", paths, FILES_PER_PAGE);
  const line = (path: string) =>
    Object.hasOwn(given, path) ? givenFile(view, path, asText(given[path])) : wantedFile(view, path);
  const body = html`${wanted.length > 0 ? html`<p class="hint">Open those that are your own, and they are followed too.</p>` : nothing}
    <div class="files"><ul>${items.map(line)}</ul></div>${pager}`;
  return panel("job-files", "Files that it names", body);
}
