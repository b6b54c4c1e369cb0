import { html, type TemplateResult } from "lit";
import type { Fix, Problem } from "../../api.js";
import type { TextEdit } from "../text/text-element.js";
import type { View } from "./view.js";

/** The checker's own limit. A larger file is refused before it is read into memory. */
const MOST_BYTES = 16 * 1024 * 1024;

interface TextBox {
  readonly id: string;
  readonly label: string;
  readonly hint: string;
  readonly text: string;
  readonly source: string;
  readonly problems: readonly Problem[] | undefined;
  change(text: string, typing: boolean): void;
  fix?(fix: Fix): void;
}

async function open(view: View, box: TextBox, file: File): Promise<void> {
  if (file.size > MOST_BYTES) return view.say(`${file.name} is larger than 16 MiB, the most that can be checked.`);
  const text = await file.text().catch(() => undefined);
  if (text === undefined) view.say(`${file.name} could not be read.`);
  else box.change(text, false);
}

/** Text to type, paste, drop or open, with its problems underlined. */
export function textBox(view: View, box: TextBox): TemplateResult {
  const drop = (event: DragEvent) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    event.stopPropagation();
    void open(view, box, file);
  };
  const pick = ({ target }: { target: HTMLInputElement }) => {
    const file = target.files?.[0];
    if (file) void open(view, box, file);
    target.value = "";
  };
  return html`<div class="text-box" @drop=${{ handleEvent: drop, capture: true }}
    @dragover=${(event: DragEvent) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}>
    <will-it-fit-text id=${box.id} part="text" .label=${box.label} .text=${box.text} .source=${box.source}
      .problems=${box.problems} .fix=${box.fix ?? ((fix: Fix) => view.fix(fix))}
      @text-edit=${({ detail }: CustomEvent<TextEdit>) => box.change(detail.text, detail.typing)}></will-it-fit-text>
    <p class="hint">${box.hint}
      <label class="link">Open a file<input class="unseen" type="file" @change=${pick} /></label>
    </p>
  </div>`;
}
