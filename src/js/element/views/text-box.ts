import { html, type TemplateResult } from "lit";
import type { Fix, Problem } from "../../api.js";
import type { TextEdit } from "../text/text-element.js";
import type { View } from "./view.js";

/** The checker's own limit. A larger file is refused before it is read into memory. */
const MOST_BYTES = 16 * 1024 * 1024;

export interface OpenedFile {
  readonly name: string;
  readonly text: string;
}

interface TextBox {
  readonly id: string;
  readonly label: string;
  readonly hint: string;
  readonly text: string;
  readonly source: string;
  readonly problems: readonly Problem[] | undefined;
  change(text: string, typing: boolean): void;
  /** With this, it takes several files. Without, one file replaces the text. */
  add?(files: readonly OpenedFile[]): void;
  fix?(fix: Fix): void;
}

async function open(view: View, box: TextBox, files: readonly File[]): Promise<void> {
  if (files.length > 1 && !box.add) return view.say("This takes one file at a time.");
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    const subject = files.length > 1 ? "Together these files are" : `${files[0]?.name} is`;
    return view.say(`${subject} larger than 16 MiB, the most that can be checked.`);
  }
  const opened: OpenedFile[] = [];
  for (const file of files) {
    const text = await file.text().catch(() => undefined);
    if (text === undefined) return view.say(`${file.name} could not be read.`);
    opened.push({ name: file.name, text });
  }
  if (box.add) box.add(opened);
  else box.change(opened[0]?.text ?? "", false);
}

/** Text to type, paste, drop or open, with its problems underlined. */
export function textBox(view: View, box: TextBox): TemplateResult {
  const drop = (event: DragEvent) => {
    const files = Array.from(event.dataTransfer?.files ?? []);
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void open(view, box, files);
  };
  const pick = ({ target }: { target: HTMLInputElement }) => {
    const files = Array.from(target.files ?? []);
    if (files.length > 0) void open(view, box, files);
    target.value = "";
  };
  return html`<div class="text-box" @drop=${{ handleEvent: drop, capture: true }}
    @dragover=${(event: DragEvent) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}>
    <will-it-fit-text id=${box.id} part="text" .label=${box.label} .text=${box.text} .source=${box.source}
      .problems=${box.problems} .fix=${box.fix ?? ((fix: Fix) => view.fix(fix))}
      @text-edit=${({ detail }: CustomEvent<TextEdit>) => box.change(detail.text, detail.typing)}></will-it-fit-text>
    <p class="hint">${box.hint}
      <label class="link">${box.add ? "Add files" : "Open a file"}<input class="unseen" type="file"
        ?multiple=${Boolean(box.add)} @change=${pick} /></label>
    </p>
  </div>`;
}
