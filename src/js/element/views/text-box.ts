import { html, nothing, type TemplateResult } from "lit";
import type { Fix, Problem } from "../../api.js";
import { whenLoaded } from "../model/loading.js";
import { slotName } from "../model/paths.js";
import type { TextEdit } from "../text/text-element.js";
import { bringFiles, bringPaste } from "./intake.js";
import type { View } from "./view.js";

interface TextBox {
  readonly label: string;
  readonly hint?: string;
  readonly text: string;
  readonly source: string;
  readonly problems: readonly Problem[] | undefined;
  change(text: string, typing: boolean): void;
  fix?(fix: Fix): void;
}

export function filePicker(label: unknown, take: (files: File[]) => unknown, multiple = true): TemplateResult {
  const pick = ({ target }: { target: HTMLInputElement }) => {
    const files = Array.from(target.files ?? []);
    target.value = "";
    if (files.length > 0) take(files);
  };
  return html`<label class="link">${label}<input class="unseen" type="file" ?multiple=${multiple} @change=${pick} /></label>`;
}

/** Text to type, paste, drop or open, with its problems underlined. */
export function textBox(view: View, box: TextBox): TemplateResult {
  const edited = ({ detail: { text, typing, paste } }: CustomEvent<TextEdit>) => {
    const atCaret = () => {
      if (paste?.overSelection) view.host.willReplace();
      box.change(text, typing);
    };
    if (paste)
      whenLoaded(() => bringPaste(view, { ...paste, source: box.source, old: box.text, merged: text, atCaret }));
    else atCaret();
  };
  const open = filePicker("Open a file", (files) => bringFiles(view, files, box.source));
  return html`<div class="text-box" data-source=${box.source}>
    <will-it-fit-text id=${slotName(["text", box.source])} part="text" .label=${box.label} .text=${box.text}
      .source=${box.source} .problems=${box.problems} .fix=${box.fix ?? ((fix: Fix) => view.fix(fix))}
      @text-edit=${edited}></will-it-fit-text>
    ${box.hint ? html`<p class="hint">${box.hint} ${open}</p>` : nothing}
  </div>`;
}
