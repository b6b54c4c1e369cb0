import { type Kind, type Problem, type Report, ready } from "../../api.js";
import { type Advice, type Analysis, advise, analyse } from "./analysis.js";
import { type Draft, inputOf } from "./draft.js";
import { Findings } from "./findings.js";
import { History } from "./history.js";
import { type Offload, pause, runLater, runNow, TYPING_PAUSE_MS } from "./jobs.js";
import { isLoaded } from "./loading.js";
import { checkOthers, mayHaveOthers, type OtherRequest, withErrorsOf } from "./others.js";
import { asFields, asList } from "./paths.js";
import { filesIn } from "./settings-files.js";
import { hasForm } from "./shapes.js";

/** Work that has lately taken longer than this, or is this large, leaves the keystroke's frame. */
const QUICK_MS = { withWorker: 12, without: 30 };
const QUICK_CHARACTERS = 600_000;
const CHARACTERS_PER_ROW = 60;
/** So few other requests may be checked within the keystroke too. */
const QUICK_OTHERS = 8;

export const STILL_LOADING = "The checker is still loading.";
const STILL_CHECKING = "This is still being checked.";

export interface SessionHost {
  offload(): Offload | undefined;
  /** Whether pasted text may replace the context. */
  contextIsOpen(): boolean;
  /** Anything that is shown has changed. */
  changed(): void;
  /** Someone's edit is about to be shown. */
  edited(): void;
  /** `input` follows each edit, and `change` once the report has caught up with it. */
  announce(type: "input" | "change"): void;
}

/** One element's draft, its history, and what the checker makes of it. */
export class Session {
  readonly history = new History<Draft>();
  draft: Draft;
  /** Of an earlier draft while `pending`, and absent until the first is done. */
  analysis: Analysis | undefined;
  findings: Findings | undefined;
  /** The latest report that had a record, to draw while a field cannot be read. */
  lastRead: Report<Kind> | undefined;
  advice: (Advice & { about: Analysis }) | undefined;
  /** The text's other requests. They are of an earlier draft while `othersPending`. */
  others: readonly OtherRequest[] = [];
  /** What to underline in the text: the shown request's problems, and the others' errors. */
  textProblems: readonly Problem[] | undefined;
  /** Resolves once the others are checked, or their draft is overtaken. */
  othersChecked: Promise<void> = Promise.resolve();
  /** Resolves once the analysis is of the current draft. */
  caughtUp: Promise<void> = Promise.resolve();
  readonly kind: Kind;
  readonly #host: SessionHost;
  #tookMs = 0;
  #othersTookMs = 0;
  #othersAbout: Analysis | undefined;
  #edited = false;

  constructor(kind: Kind, draft: Draft, host: SessionHost) {
    this.kind = kind;
    this.draft = draft;
    this.#host = host;
  }

  get pending(): boolean {
    return this.analysis?.draft !== this.draft;
  }

  get othersPending(): boolean {
    if (!this.analysis || !mayHaveOthers(this.analysis)) return false;
    return this.pending || this.#othersAbout !== this.analysis;
  }

  /** What a form submits. A program has no record, and stands for itself. */
  get submitted(): unknown {
    const { value, outcome } = this.analysis?.report ?? {};
    return value ?? (outcome && !hasForm(this.kind) ? this.analysis?.draft.text : undefined);
  }

  /** Why a form must not be submitted with this draft. */
  get objection(): string | undefined {
    if (!isLoaded) return STILL_LOADING;
    if (this.pending || !this.analysis) return STILL_CHECKING;
    const { problems } = this.analysis.report;
    const error = problems.find(({ severity }) => severity === "error");
    if (error) return error.message;
    if (this.submitted === undefined) return problems[0]?.message ?? "Too little is known to check this.";
    if (this.othersPending) return STILL_CHECKING;
    const other = this.others.find(({ problem }) => problem?.severity === "error");
    return other && `Line ${other.line}: ${other.problem?.message}`;
  }

  get #quickMs(): number {
    return this.#host.offload() ? QUICK_MS.withWorker : QUICK_MS.without;
  }

  /** Shows a draft that the program gave. Its report is there on return, unless the draft is very large. */
  load(draft: Draft): void {
    this.#edited = false;
    this.lastRead = undefined;
    this.#tookMs = 0;
    this.#othersTookMs = 0;
    this.#show(draft);
  }

  /** Shows someone's edit. */
  edit(draft: Draft, typingIn?: string): void {
    this.history.record(this.draft, typingIn);
    this.#showEdit(draft);
  }

  /** Applies a change from elsewhere, which undoing does not take back. */
  rebase(change: (draft: Draft) => Draft): void {
    this.history.rewrite(change);
    const draft = change(this.draft);
    if (draft !== this.draft) this.#show(draft);
  }

  travel(way: "undo" | "redo"): void {
    const draft = this.history[way](this.draft);
    if (draft) this.#showEdit(draft);
  }

  #showEdit(draft: Draft): void {
    this.#edited = true;
    this.#host.edited();
    this.#show(draft);
    const isSettled = !this.pending;
    this.#host.announce("input");
    if (isSettled) this.#host.announce("change");
  }

  #show(draft: Draft): void {
    this.draft = draft;
    const job = analyse(this.kind, draft, this.#edited && this.#host.contextIsOpen());
    const offload = this.#host.offload();
    if (isLoaded && this.#tookMs < this.#quickMs && this.#size() < QUICK_CHARACTERS) {
      const start = performance.now();
      this.#accept(runNow(job), start);
      return;
    }
    const wanted = () => this.draft === draft;
    // One job at a time: those that are overtaken meanwhile never start.
    const turn = !isLoaded ? ready : offload ? this.caughtUp : pause(TYPING_PAUSE_MS);
    const isFirst = !isLoaded && this.#size() < QUICK_CHARACTERS;
    this.caughtUp = turn
      .then(async () => {
        const start = performance.now();
        const analysis = wanted() && (isFirst ? runNow(job) : await runLater(job, wanted, offload));
        if (!analysis) return;
        this.#accept(analysis, start);
        if (this.#edited) this.#host.announce("change");
      })
      .catch(reportError);
    this.#host.changed();
  }

  #size(): number {
    const { text, context, lead } = this.draft;
    const values = lead === "form" ? asFields(inputOf(this.kind, this.draft)) : {};
    const rows = asList(values.bundles ?? values.requests ?? asFields(values.group).bundles).length;
    const files = filesIn(context.settings).map((file) => file.text);
    const texts = [...Object.values(context), ...files].filter((value) => typeof value === "string");
    return texts.reduce((sum, { length }) => sum + length, Math.max(text.length, rows * CHARACTERS_PER_ROW));
  }

  #accept(analysis: Analysis, start: number): void {
    // The first run also warms the checker up, so it says nothing about the next.
    if (this.analysis) this.#tookMs += (performance.now() - start - this.#tookMs) / 3;
    this.analysis = analysis;
    this.draft = analysis.draft;
    if (analysis.report.value !== undefined) this.lastRead = analysis.report;
    this.findings = new Findings(this.kind, analysis);
    this.textProblems = analysis.textProblems;
    this.othersChecked = this.#checkOthers(analysis).catch(reportError);
    this.#host.changed();
    void this.#advise(analysis);
  }

  /** A quick check is done on return, so that the verdict does not flicker. */
  async #checkOthers(analysis: Analysis): Promise<void> {
    if (!mayHaveOthers(analysis)) {
      this.others = [];
      return;
    }
    const job = checkOthers(this.kind, analysis, this.#host.contextIsOpen());
    const isFew = analysis.found.length <= QUICK_OTHERS && this.#size() < QUICK_CHARACTERS;
    const isQuick = isFew && this.#tookMs + this.#othersTookMs < this.#quickMs;
    if (!isQuick) await pause(TYPING_PAUSE_MS);
    const start = performance.now();
    const wanted = () => this.analysis === analysis && !this.pending;
    const others = isQuick ? runNow(job) : wanted() && (await runLater(job, wanted, this.#host.offload()));
    if (!others) return;
    this.#othersTookMs += (performance.now() - start - this.#othersTookMs) / 3;
    this.others = others;
    this.#othersAbout = analysis;
    this.textProblems = withErrorsOf(others, analysis.textProblems);
    this.#host.changed();
  }

  async #advise(analysis: Analysis): Promise<void> {
    const wanted = () => this.draft === analysis.draft;
    await pause(TYPING_PAUSE_MS);
    const advice = wanted() && (await runLater(advise(this.kind, analysis), wanted, this.#host.offload()));
    if (!advice) return;
    this.advice = { ...advice, about: analysis };
    this.#host.changed();
  }
}
