import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Fix, Problem } from "../../api.js";
import { TYPING_PAUSE_MS } from "../model/jobs.js";
import { textStyles } from "../styles/text.js";
import type { CodeEditor } from "./code-editor.js";
import { asShown, marksOf, type Place } from "./marks.js";

export interface TextEdit {
  readonly text: string;
  /** False for a paste or a drop, which is a step of its own to undo. */
  readonly typing: boolean;
  /** What was pasted, if the edit is a paste. */
  readonly paste?: { readonly text: string; readonly overSelection: boolean };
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
  #shown = "";
  #loading: Promise<void> | undefined;
  /** Settles when no drag or composition is under way in the text area. */
  #undisturbed: Promise<unknown> | undefined;

  #pasted: string | undefined;
  #hasNoEditor = false;
  #marked: readonly Problem[] | undefined;
  #catchUpTimer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    super();
    for (const type of ["focusin", "pointerenter", "dragenter"]) this.addEventListener(type, () => this.#catchUp());
    const notePaste = ({ clipboardData }: ClipboardEvent) => {
      this.#pasted = clipboardData?.getData("text/plain");
    };
    this.addEventListener("paste", notePaste, { capture: true });
  }

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>("textarea, .cm-content")?.focus();
  }

  /** Selects a problem's text and brings it into view. */
  async select(place: Place): Promise<void> {
    await this.#upgrade();
    this.#catchUp();
    const [mark] = marksOf([place], this.source, this.text);
    if (!mark) return;
    this.#editor?.select(mark.from, mark.to);
    this.renderRoot.querySelector("textarea")?.setSelectionRange(mark.from, mark.to);
    this.focus();
  }

  #upgrade = (): Promise<void> => {
    this.#loading ??= import("./code-editor.js").then(async ({ CodeEditor }) => {
      await this.#undisturbed;
      const area = this.renderRoot.querySelector("textarea");
      const hadFocus = area?.matches(":focus");
      const scrolled = this.renderRoot.querySelector(".plain")?.scrollTop ?? 0;
      this.#editor = new CodeEditor(this.#editorBox, {
        text: this.#shown,
        label: this.label,
        scrolled,
        edited: this.#edited,
        fix: (fix) => this.fix(fix),
      });
      this.#catchUp();
      if (area && hadFocus) this.#editor.select(area.selectionStart, area.selectionEnd, false);
      this.requestUpdate();
    }, this.#doWithoutEditor);
    return this.#loading;
  };

  #doWithoutEditor = (): void => {
    this.#hasNoEditor = true;
    this.requestUpdate();
  };

  #edited = ({ text, typing }: TextEdit): void => {
    const pasted = typing ? undefined : this.#pasted;
    this.#pasted = undefined;
    const paste = pasted && { text: pasted, overSelection: text.length < this.#shown.length + asShown(pasted).length };
    const detail = { text: this.text.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text, typing, paste };
    this.dispatchEvent(new CustomEvent("text-edit", { detail }));
    // A paste may have gone elsewhere, and then has to be taken out again.
    if (paste) this.requestUpdate();
  };

  #holdUntil(target: EventTarget, ...types: string[]): void {
    this.#undisturbed = new Promise((resume) => {
      for (const type of types) target.addEventListener(type, () => setTimeout(resume), { once: true });
    });
  }

  #catchUp = (): void => {
    clearTimeout(this.#catchUpTimer);
    if (!this.#editor) return;
    const replaced = this.#editor.show(this.#shown);
    if (!replaced && this.#marked === this.problems) return;
    this.#marked = this.problems;
    this.#editor.mark(marksOf(this.problems ?? [], this.source, this.text));
  };

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("text")) this.#shown = asShown(this.text);
  }

  protected override updated(): void {
    const isLong = this.text.length > MOST_PLAIN_CHARACTERS;
    if (isLong) void this.#upgrade();
    clearTimeout(this.#catchUpTimer);
    // A long text that only follows typing elsewhere is redrawn when that pauses, or when someone turns to it.
    if (isLong && !this.matches(":focus-within")) this.#catchUpTimer = setTimeout(this.#catchUp, TYPING_PAUSE_MS);
    else this.#catchUp();
  }

  #underlinedLines(): TemplateResult[] {
    const marks = marksOf(this.problems ?? [], this.source, this.text);
    let next = 0;
    return this.#shown.split("\n").map((line) => {
      let at = next;
      const end = at + line.length;
      next = end + 1;
      const pieces = marks.flatMap(({ from, to, problem }) => {
        const [start, stop] = [Math.max(from, at), Math.min(to, end)];
        if (start >= stop) return [];
        const before = this.#shown.slice(at, start);
        at = stop;
        return [before, html`<span class=${problem.severity}>${this.#shown.slice(start, stop)}</span>`];
      });
      return html`<div>${pieces}${this.#shown.slice(at, end)}</div>`;
    });
  }

  protected override render(): unknown {
    if (this.#hasNoEditor) {
      return html`${this.#plainArea()}<p role="status">The code editor could not be loaded, so this is a plain box. Reload to try again.</p>`;
    }
    return html`${this.#editor || this.text.length > MOST_PLAIN_CHARACTERS ? nothing : this.#plainArea()}${this.#editorBox}`;
  }

  #plainArea(): TemplateResult {
    const typed = ({ target, inputType }: InputEvent) =>
      this.#edited({ text: (target as HTMLTextAreaElement).value, typing: !inputType?.startsWith("insertFrom") });
    return html`<div class="plain"><div class="sheet">
      <div class="lines" aria-hidden="true">${this.#underlinedLines()}</div>
      <textarea aria-label=${this.label} spellcheck="false" autocapitalize="off" .value=${live(this.#shown)}
        @input=${typed} @focus=${this.#upgrade} @pointermove=${this.#upgrade}
        @pointerdown=${() => this.#holdUntil(window, "pointerup", "pointercancel")}
        @compositionstart=${() => this.#holdUntil(this, "compositionend")}></textarea>
    </div></div>`;
  }
}
