import { html, nothing, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Kind, Report } from "../api.js";
import { FormControl } from "./form-control.js";
import { contextDraft, contextOf, type Draft, inputOf, isDraft, newDraft, upgraded } from "./model/draft.js";
import { Given } from "./model/given.js";
import type { Offload } from "./model/jobs.js";
import type { OtherRequest } from "./model/others.js";
import { type Fields, same } from "./model/paths.js";
import { Session, STILL_LOADING } from "./model/session.js";
import { baseStyles } from "./styles/base.js";
import { editorStyles } from "./styles/editors.js";
import { jobStyles } from "./styles/jobs.js";
import { queueStyles } from "./styles/queues.js";
import { resultStyles } from "./styles/results.js";
import { EDITORS, isKind } from "./views/editors.js";
import { layout } from "./views/layout.js";
import { allowDrop, takeDrop, takePaste } from "./views/transfers.js";
import { View } from "./views/view.js";

/** A page's editors of other kinds, which are given what is pasted or dropped in the wrong one. */
export interface Siblings {
  has(kind: Kind): boolean;
  /** Shows that kind's editor. */
  open(kind: Kind): WillItFitElement;
}

/** Text that is not JSON stays text, which the checker then refuses. */
function parsedContext(attribute: string | null): unknown {
  try {
    return JSON.parse(attribute || "null") ?? undefined;
  } catch {
    return attribute;
  }
}

const withContext = (draft: Draft, context: unknown): Draft => ({
  ...draft,
  context: contextDraft(context),
  unreadContext: typeof context === "string" ? context : undefined,
});

/** The editor for one request: a form and a text in step, the verdict, the problems and the pictures. */
export class WillItFitElement<K extends Kind = Kind> extends FormControl {
  static override styles = [baseStyles, editorStyles, resultStyles, queueStyles, jobStyles];
  static override properties = {
    kind: { noAccessor: true },
    value: { noAccessor: true },
    context: { noAccessor: true, converter: parsedContext },
    draft: { noAccessor: true, attribute: false },
    examples: { attribute: false },
    hideContext: { type: Boolean, attribute: "hide-context" },
  };

  /** The context is the page's to give: it has no editors, and no paste or fix changes it. */
  declare hideContext: boolean;
  /** Contexts that are only examples. While part of one is in use, the verdict says so and offers to drop it. */
  declare examples: readonly Fields[] | undefined;
  /** Runs long work elsewhere. Without it, that work waits for a pause in typing. */
  declare offload: Offload | undefined;
  declare siblings: Siblings | undefined;

  #kind = "placement-group" as K;
  /** What the program last gave, which a form's reset goes back to. */
  #given: { value?: unknown; context?: Fields; draft?: Draft } = {};
  readonly #lastSet = { value: new Given(), context: new Given() };
  #isEdited = false;
  #view: View | undefined;
  #refuges: HTMLElement[] = [];

  constructor() {
    super();
    this.setObjection(STILL_LOADING);
    this.addEventListener("keydown", (event) => this.#undoKeys(event));
    for (const type of ["paste", "drop", "dragover"] as const) {
      this.addEventListener(type, (event) => event.target === this && this.receive(event), { capture: true });
    }
  }

  get kind(): K {
    return this.#kind;
  }

  set kind(kind: K) {
    if (kind === this.#kind) return;
    if (!isKind(kind)) throw new TypeError(`<will-it-fit> has no kind called "${kind}".`);
    this.#kind = kind;
    this.#restart();
  }

  /** Text while the text leads. Otherwise the record, or the fields as typed if they cannot be read. */
  get value(): unknown {
    const session = this.#view?.session;
    if (!session || (!this.#isEdited && !this.#given.draft)) return this.#given.value;
    const record = session.pending || session.draft.lead === "text" ? undefined : session.analysis?.report.value;
    return record ?? inputOf(this.#kind, session.draft);
  }

  set value(value: unknown) {
    // A framework hands back what it was just given, or its first value again. Neither may disturb the typing.
    const repeats = this.#lastSet.value.repeats(value);
    if (this.#view && (repeats || same(value, this.value))) return;
    this.#given = { value, context: this.#given.context };
    this.#isEdited = false;
    if (!this.#view) return;
    const { context, spare, cluster, unreadContext } = this.#view.draft;
    this.#view.session.load({ ...newDraft(this.#kind, value, context), spare, cluster, unreadContext });
  }

  get context(): Fields {
    return this.#view ? contextOf(this.#view.draft) : (this.#given.context ?? {});
  }

  set context(context: Fields | undefined) {
    const repeats = this.#lastSet.context.repeats(context);
    const isShown = same(context, this.context) && this.draft.unreadContext === undefined;
    if (this.#view && (repeats || isShown)) return;
    this.#given = { ...this.#given, context };
    this.#view?.session.history.rewrite((draft) => withContext(draft, context));
    this.#view?.session.load(withContext(this.#view.draft, context));
  }

  /** Everything typed, as JSON to keep and give back later. */
  get draft(): Draft {
    return this.#view?.draft ?? this.#givenDraft();
  }

  set draft(draft: Draft) {
    if (!isDraft(draft)) throw new TypeError("This is not a draft of <will-it-fit>.");
    this.#given = { draft: upgraded(draft) };
    this.#restart();
  }

  /** Absent until the checker has loaded. */
  get report(): Report<K> | undefined {
    return this.#view?.session.analysis?.report as Report<K> | undefined;
  }

  /** The other requests that the text holds. Absent while they are being checked. */
  get others(): readonly OtherRequest[] | undefined {
    const session = this.#view?.session;
    return session && !session.pending && !session.othersPending ? session.others : undefined;
  }

  /** Changes the value and the context as an edit would, so that it can be undone. */
  replace(value: unknown, context: Fields = this.context, notice?: string): void {
    this.adopt(newDraft(this.#kind, value, contextDraft(context)), notice);
  }

  /** Takes another editor's draft as an edit would, so that it can be undone. */
  adopt(draft: Draft, notice?: string): void {
    const view = this.#started();
    view.host.willReplace();
    view.say(notice, true);
    view.session.edit(upgraded(draft));
  }

  /** Applies a change that was made elsewhere to the draft and to every step that it can be undone to. */
  rebase(change: (draft: Draft) => Draft): void {
    this.#started().session.rebase(change);
  }

  /** Takes a `paste`, `dragover` or `drop` from anywhere in the page as if it were on the element. */
  receive(event: ClipboardEvent | DragEvent): void {
    if (event.type === "paste") takePaste(this.#started(), event as ClipboardEvent);
    else if (event.type === "drop") takeDrop(this.#started(), event as DragEvent);
    else allowDrop(event as DragEvent);
  }

  formResetCallback(): void {
    this.#restart();
  }

  formStateRestoreCallback(state: string): void {
    const [saved, { session }] = [upgraded(JSON.parse(state)), this.#started()];
    const { context, unreadContext } = this.hideContext ? session.draft : saved;
    this.#isEdited = true;
    session.load({ ...saved, context, unreadContext });
  }

  #givenDraft(): Draft {
    return this.#given.draft ?? withContext(newDraft(this.#kind, this.#given.value, {}), this.#given.context);
  }

  /** Nothing is checked until the element is drawn or used, by when all of its properties are set. */
  #started(): View {
    return this.#view ?? this.#start();
  }

  #restart(): void {
    if (this.#view) this.#start();
  }

  #start(): View {
    const contextIsOpen = () => !this.hideContext;
    const session: Session = new Session(this.#kind, this.#givenDraft(), {
      offload: () => this.offload,
      contextIsOpen,
      changed: () => {
        this.#tellForm();
        this.requestUpdate();
      },
      edited: () => {
        this.#isEdited = true;
      },
      announce: (type) => this.#announce(type),
    });
    this.#isEdited = false;
    this.#view = new View(session, {
      editors: EDITORS,
      find: (id) => this.shadowRoot?.getElementById(id) ?? undefined,
      redraw: () => {
        this.requestUpdate();
        return super.getUpdateComplete();
      },
      contextIsOpen,
      examples: () => (this.hideContext ? [] : (this.examples ?? [])),
      willReplace: () => this.#announce("beforereplace"),
      canOpen: (kind) => this.siblings?.has(kind) ?? false,
      open: (kind) => (this.siblings?.has(kind) ? this.siblings.open(kind).#started() : undefined),
    });
    session.load(session.draft);
    return this.#view;
  }

  #announce(type: string): void {
    this.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  #tellForm(): void {
    const session = this.#view?.session;
    if (!session) return;
    // The record is submitted whichever view leads, so that a server has one format to read.
    const value = session.submitted;
    const state = this.form && this.#isEdited ? JSON.stringify(session.draft) : null;
    this.setFormValue(value === undefined ? null : JSON.stringify(value), state);
    this.setObjection(session.objection, this.shadowRoot?.getElementById("results") ?? undefined);
  }

  #undoKeys(event: KeyboardEvent): void {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y") || event.target !== this)
      return;
    event.preventDefault();
    this.#view?.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    // The element announces its own edits, once each.
    root.addEventListener("input", (event) => event.stopPropagation());
    return root;
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    await super.getUpdateComplete();
    await this.#view?.session.caughtUp;
    await this.#view?.session.othersChecked;
    return super.getUpdateComplete();
  }

  protected override update(changed: PropertyValues): void {
    this.#started();
    this.#refuges = [];
    for (let at = this.shadowRoot?.activeElement; at; at = at.parentElement) this.#refuges.push(at as HTMLElement);
    super.update(changed);
  }

  protected override firstUpdated(): void {
    this.#tellForm();
  }

  /** When the focused control goes away, as a fix does once applied, the focus stays in what was round it. */
  protected override updated(): void {
    if (this.#refuges[0]?.isConnected !== false) return;
    this.#refuges.find((at) => at.isConnected && at.matches("[tabindex]"))?.focus({ preventScroll: true });
  }

  protected override render(): unknown {
    if (!this.#view) return nothing;
    const editor = keyed(this.#kind, layout(this.#view));
    return html`<div id="root" class="root" tabindex="-1" ?inert=${this.matches(":disabled")}>${editor}</div>`;
  }
}
