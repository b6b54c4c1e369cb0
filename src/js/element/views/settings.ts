// Hadoop's settings: its defaults, or a list of files.

import { html, nothing, type TemplateResult } from "lit";
import { counted } from "../../counted.js";
import { asFields, asText, type Path } from "../model/paths.js";
import { filesIn, type SettingsFile, sourceOf } from "../model/settings-files.js";
import { addButton, iconButton } from "./controls.js";
import { fileCard } from "./file-card.js";
import { readFiles } from "./file-reading.js";
import { bringFiles } from "./intake.js";
import { filePicker, textBox } from "./text-box.js";
import type { View } from "./view.js";

export function givenSettings(view: View, slot: Path): TemplateResult {
  const entries = Object.entries(asFields(view.get(slot)));
  return html`<p class="hint">Hadoop’s defaults apply${entries.length > 0 ? ", with these keys on top:" : "."}</p>
    ${entries.length > 0 ? html`<pre>${entries.map(([key, value]) => `${key}=${asText(value)}\n`)}</pre>` : nothing}`;
}

function settingsFile(view: View, slot: Path, files: readonly SettingsFile[], index: number): TemplateResult {
  const { name = "Typed settings", text = "" } = files[index] ?? {};
  const at = [...slot, index];
  const replace = async (picked: readonly File[]) => {
    const [file] = (await readFiles(view, picked)) ?? [];
    if (file) view.set(at, file, { notice: `Replaced ${name} with ${file.name}`, replaces: true });
  };
  const remove = () => view.set(slot, files.toSpliced(index, 1), { notice: `Removed ${name}`, replaces: true });
  const lines = text.trim() === "" ? "empty" : counted(text.trimEnd().split("\n").length, "line");
  return fileCard(view, at, {
    title: html`<b>${name}</b> <span class="amounts">${lines}</span>`,
    isOpen: files[index]?.name === undefined,
    body: textBox(view, {
      label: name,
      text,
      source: sourceOf(index, files.length),
      problems: view.session.analysis?.report.problems,
      change: (text, typing) => view.set([...at, "text"], text, { typing }),
    }),
    tools: html`${filePicker(html`Replace<span class="unseen"> ${name}</span>`, replace, false)}
      ${iconButton("remove", `Remove ${name}`, remove)}`,
  });
}

export function settingsFiles(view: View, slot: Path): TemplateResult {
  const files = filesIn(view.get(slot));
  const type = () => {
    view.set(slot, [...files, { text: "" }]);
    void view.focus(["text", sourceOf(files.length, files.length + 1)]);
  };
  return html`<div class="files" data-source="settings">
    ${files.length > 0 ? html`<ul>${files.map((_, index) => settingsFile(view, slot, files, index))}</ul>` : nothing}
    <p class="hint">Paste or drop yarn-site.xml and capacity-scheduler.xml. A newer copy replaces the older.
      ${filePicker("Add files", (picked) => bringFiles(view, picked, "settings"))}
    </p>
    ${files.some(({ text }) => text === "") ? nothing : html`<div class="adders">${addButton("Type settings", type)}</div>`}
  </div>`;
}
