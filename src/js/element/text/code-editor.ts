// CodeMirror, which is loaded on demand. Undo is the element's, so that it spans the form and the text.

import { standardKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { pythonLanguage } from "@codemirror/lang-python";
import { xmlLanguage } from "@codemirror/lang-xml";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Fix } from "../../api.js";
import type { Mark } from "./marks.js";
import type { TextEdit } from "./text-element.js";

interface Setup {
  readonly text: string;
  readonly label: string;
  readonly scrolled: number;
  edited(edit: TextEdit): void;
  fix(fix: Fix): void;
}

const fromElement = Annotation.define<boolean>();

/** Only for colour: the checker tells the format for itself. */
const LANGUAGES: readonly (readonly [RegExp, Extension])[] = [
  [/^\s*</, xmlLanguage],
  [/^[\s[]*\{\s*"/, json()],
  [/^[\w-]+:(\s|$)/m, yaml()],
  [/[([{]/, pythonLanguage],
];
const PLAIN: Extension = [];

const languageOf = (text: string): Extension =>
  LANGUAGES.find(([start]) => start.test(text.slice(0, 2000)))?.[1] ?? PLAIN;

/** CodeMirror's own colours suit only a light page. */
const theme = EditorView.theme({
  "&": { flex: "1", minWidth: "0", minHeight: "0" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 10px 0 0" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "var(--gutter)", padding: "0 12px 0 6px" },
  ".cm-lintRange": { backgroundImage: "none !important", paddingBottom: "0" },
  ".cm-tooltip, .cm-panels": { background: "var(--surface)", color: "var(--text)", font: "13px/1.45 var(--font)" },
  ".cm-tooltip": {
    border: "1px solid var(--edge)",
    boxShadow: "0 4px 16px #0003",
    borderRadius: "6px",
    overflow: "hidden",
    maxWidth: "26rem",
  },
  ".cm-diagnostic": { padding: "8px 10px" },
  ".cm-diagnosticAction": { background: "var(--accent)", color: "var(--surface)", padding: "2px 8px" },
});

export class CodeEditor {
  readonly #view: EditorView;
  readonly #language = new Compartment();
  readonly #setup: Setup;
  #text: string;

  constructor(parent: HTMLElement, setup: Setup) {
    this.#setup = setup;
    this.#text = setup.text;
    this.#view = new EditorView({
      parent,
      doc: setup.text,
      extensions: [
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": setup.label, tabindex: "0" }),
        EditorView.updateListener.of((update) => this.#updated(update)),
        keymap.of([...standardKeymap, ...lintKeymap]),
        lineNumbers(),
        syntaxHighlighting(classHighlighter),
        this.#language.of(languageOf(setup.text)),
        theme,
      ],
    });
    this.#view.scrollDOM.scrollTop = setup.scrolled;
  }

  #updated({ docChanged, state, transactions }: ViewUpdate): void {
    if (!docChanged || transactions.some((transaction) => transaction.annotation(fromElement))) return;
    this.#text = state.doc.toString();
    const isPaste = transactions.some(
      (change) => change.isUserEvent("input.paste") || change.isUserEvent("input.drop"),
    );
    this.#setup.edited({ text: this.#text, typing: !isPaste });
  }

  /** Replaces only what differs, so that the caret and the scroll position stay. Says whether anything did. */
  show(text: string): boolean {
    const language = languageOf(text);
    if (language !== this.#language.get(this.#view.state)) {
      this.#view.dispatch({ effects: this.#language.reconfigure(language) });
    }
    const old = this.#text;
    if (text === old) return false;
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    while (from < shorter && old.charCodeAt(from) === text.charCodeAt(from)) from++;
    let tail = 0;
    while (from + tail < shorter && old.charCodeAt(old.length - 1 - tail) === text.charCodeAt(text.length - 1 - tail)) {
      tail++;
    }
    this.#text = text;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    this.#view.dispatch({ changes, annotations: fromElement.of(true) });
    return true;
  }

  mark(marks: readonly Mark[]): void {
    const diagnostics = marks.map(({ from, to, problem }) => ({
      from,
      to,
      severity: problem.severity,
      message: [problem.message, problem.help].filter(Boolean).join(" "),
      actions: problem.fixes.map((fix) => ({ name: fix.title, apply: () => this.#setup.fix(fix) })),
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  select(from: number, to: number, scrollIntoView = true): void {
    const within = (offset: number) => Math.min(offset, this.#text.length);
    this.#view.dispatch({ selection: { anchor: within(to), head: within(from) }, scrollIntoView });
    this.#view.focus();
  }
}
