import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Fix, Problem } from "../../api.js";
import { textStyles } from "../styles/text.js";
import type { CodeEditor } from "./code-editor.js";
import { marksOf } from "./marks.js";

export interface TextEdit {
  readonly text: string;
  /** False for a paste or a drop, which is a step of its own to undo. */
  readonly typing: boolean;
}

/** A text area lays all of its text out, so longer text goes straight to the code editor. */
const MOST_PLAIN_CHARACTERS = 20_000;

/** A plain text area over its underlines, until someone comes near and the code editor is worth loading. */
export class TextElement extends LitElement {
  static override styles = textStyles;
  static override properties = { label: {}, text: {}, source: {}, problems: { attribute: false } };

  declare label: string;
  declare text: string;
  declare source: string;
  declare problems: readonly Problem[] | undefined;
  declare fix: (fix: Fix) => void;
  readonly #editorBox = Object.assign(document.createElement("div"), { className: "editor" });
  #editor: CodeEditor | undefined;
  #loading: Promise<void> | undefined;
  /** Settles when no drag or composition is under way in the text area. */
  #undisturbed: Promise<unknown> | undefined;

  /** Selects a range and brings it into view. */
  async select(from: number, to: number): Promise<void> {
    await this.#upgrade();
    this.#editor?.select(from, to);
  }

  #upgrade = (): Promise<void> => {
    this.#loading ??= import("./code-editor.js").then(async ({ CodeEditor }) => {
      await this.#undisturbed;
      const area = this.renderRoot.querySelector("textarea");
      const hadFocus = area?.matches(":focus");
      const scrolled = this.renderRoot.querySelector(".plain")?.scrollTop ?? 0;
      this.#editor = new CodeEditor(this.#editorBox, {
        text: this.text,
        label: this.label,
        scrolled,
        edited: this.#edited,
        fix: (fix) => this.fix(fix),
      });
      this.#mark();
      if (area && hadFocus) this.#editor.select(area.selectionStart, area.selectionEnd, false);
      this.requestUpdate();
    });
    return this.#loading;
  };

  #edited = (detail: TextEdit): void => {
    this.dispatchEvent(new CustomEvent("text-edit", { detail }));
  };

  #holdUntil(target: EventTarget, ...types: string[]): void {
    this.#undisturbed = new Promise((resume) => {
      for (const type of types) target.addEventListener(type, () => setTimeout(resume), { once: true });
    });
  }

  #mark(): void {
    this.#editor?.mark(marksOf(this.problems ?? [], this.source, this.text.length));
  }

  protected override updated(changed: PropertyValues<this>): void {
    // A text area also turns CRLF into LF, which would change the file.
    if (this.text.length > MOST_PLAIN_CHARACTERS || this.text.includes("\r")) void this.#upgrade();
    if (changed.has("text")) this.#editor?.show(this.text);
    if (changed.has("problems")) this.#mark();
  }

  #underlinedLines(): TemplateResult[] {
    const marks = marksOf(this.problems ?? [], this.source, this.text.length);
    let next = 0;
    return this.text.split("\n").map((line) => {
      let at = next;
      const end = at + line.length;
      next = end + 1;
      const pieces = marks.flatMap(({ from, to, problem }) => {
        const [start, stop] = [Math.max(from, at), Math.min(to, end)];
        if (start >= stop) return [];
        const before = this.text.slice(at, start);
        at = stop;
        return [before, html`<span class=${problem.severity}>${this.text.slice(start, stop)}</span>`];
      });
      return html`<div>${pieces}${this.text.slice(at, end)}</div>`;
    });
  }

  protected override render(): unknown {
    return html`${this.#editor || this.text.length > MOST_PLAIN_CHARACTERS ? nothing : this.#plainArea()}${this.#editorBox}`;
  }

  #plainArea(): TemplateResult {
    const typed = ({ target, inputType }: InputEvent) =>
      this.#edited({ text: (target as HTMLTextAreaElement).value, typing: !inputType?.startsWith("insertFrom") });
    return html`<div class="plain"><div class="sheet">
      <div class="lines" aria-hidden="true">${this.#underlinedLines()}</div>
      <textarea aria-label=${this.label} spellcheck="false" autocapitalize="off" .value=${live(this.text)}
        @input=${typed} @focus=${this.#upgrade} @pointermove=${this.#upgrade}
        @pointerdown=${() => this.#holdUntil(window, "pointerup", "pointercancel")}
        @compositionstart=${() => this.#holdUntil(this, "compositionend")}></textarea>
    </div></div>`;
  }
}
