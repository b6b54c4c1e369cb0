import { html, LitElement, nothing, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { type Kind, type Report, ready } from "../api.js";
import { contextDraft, contextOf, type Draft, inputOf, isDraft, newDraft } from "./model/draft.js";
import type { Offload } from "./model/jobs.js";
import type { OtherRequest } from "./model/others.js";
import { type Fields, same } from "./model/paths.js";
import { Session } from "./model/session.js";
import { baseStyles } from "./styles/base.js";
import { editorStyles } from "./styles/editors.js";
import { resultStyles } from "./styles/results.js";
import { layout } from "./views/layout.js";
import { EDITORS } from "./views/request.js";
import { View } from "./views/view.js";

/** The editor for one request: a form and a text in step, the verdict, the problems and the pictures. */
export class WillItFitElement<K extends Kind = Kind> extends LitElement {
  static formAssociated = true;
  static override styles = [baseStyles, editorStyles, resultStyles];
  static override properties = {
    kind: { noAccessor: true },
    value: { noAccessor: true },
    context: { noAccessor: true, type: Object },
    draft: { noAccessor: true, attribute: false },
    examples: { attribute: false },
    hideContext: { type: Boolean, attribute: "hide-context" },
  };

  /** The context is the page's to give: it has no editors, and pasted text does not replace it. */
  declare hideContext: boolean;
  /** Contexts that are only examples. While part of one is in use, the verdict says so and offers to drop it. */
  declare examples: readonly Fields[] | undefined;
  /** Runs long work elsewhere. Without it, that work waits for a pause in typing. */
  declare offload: Offload | undefined;

  readonly #internals = this.attachInternals();
  #kind = "placement-group" as K;
  /** What the program last gave, which a form's reset goes back to. */
  #given: { value?: unknown; context?: Fields; draft?: Draft } = {};
  #isEdited = false;
  #isDisabled = false;
  #isLoaded = false;
  #view: View | undefined;
  #refuges: HTMLElement[] = [];

  constructor() {
    super();
    this.#internals.setValidity({ customError: true }, "The checker is still loading.");
    this.addEventListener("keydown", (event) => this.#undoKeys(event));
  }

  get kind(): K {
    return this.#kind;
  }

  set kind(kind: K) {
    if (kind === this.#kind) return;
    if (!Object.hasOwn(EDITORS, kind)) throw new TypeError(`<will-it-fit> has no kind called "${kind}".`);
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
    // A framework hands back what it was just given, which must not disturb the typing.
    if (this.#view && same(value, this.value)) return;
    this.#given = { value, context: this.#given.context };
    this.#isEdited = false;
    this.#view?.session.load(newDraft(this.#kind, value, this.#view.draft.context));
  }

  get context(): Fields {
    return this.#view ? contextOf(this.#view.draft) : (this.#given.context ?? {});
  }

  set context(context: Fields | undefined) {
    if (this.#view && same(context, this.context)) return;
    this.#given = { ...this.#given, context };
    this.#view?.session.load({ ...this.#view.draft, context: contextDraft(context) });
  }

  /** Everything typed, as JSON to keep and give back later. */
  get draft(): Draft {
    return this.#view?.draft ?? this.#givenDraft();
  }

  set draft(draft: Draft) {
    if (!isDraft(draft)) throw new TypeError("This is not a draft of <will-it-fit>.");
    this.#given = { draft };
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
    this.#view?.edit(draft, { notice });
  }

  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }

  get validity(): ValidityState {
    return this.#internals.validity;
  }

  get validationMessage(): string {
    return this.#internals.validationMessage;
  }

  checkValidity(): boolean {
    return this.#internals.checkValidity();
  }

  reportValidity(): boolean {
    return this.#internals.reportValidity();
  }

  formResetCallback(): void {
    this.#restart();
  }

  formDisabledCallback(isDisabled: boolean): void {
    this.#isDisabled = isDisabled;
    this.requestUpdate();
  }

  #givenDraft(): Draft {
    return this.#given.draft ?? newDraft(this.#kind, this.#given.value, contextDraft(this.#given.context));
  }

  #restart(): void {
    if (!this.#isLoaded) return;
    const session: Session = new Session(this.#kind, this.#givenDraft(), {
      offload: () => this.offload,
      contextIsOpen: () => !this.hideContext,
      changed: () => {
        this.#tellForm();
        this.requestUpdate();
      },
      edited: () => {
        this.#isEdited = true;
      },
      announce: (type) => this.dispatchEvent(new Event(type, { bubbles: true, composed: true })),
    });
    this.#isEdited = false;
    this.#view = new View(session, this.renderRoot, () => {
      this.requestUpdate();
      return super.getUpdateComplete();
    });
    session.load(session.draft);
  }

  #tellForm(): void {
    const session = this.#view?.session;
    if (!session) return;
    // The record is submitted whichever view leads, so that a server has one format to read.
    const value = this.report?.value;
    this.#internals.setFormValue(value === undefined ? null : JSON.stringify(value));
    const error = session.findings?.all.find(({ problem }) => problem.severity === "error")?.problem.message;
    const message = session.pending ? "This is still being checked." : error;
    const anchor = this.renderRoot.querySelector<HTMLElement>("#results") ?? undefined;
    this.#internals.setValidity({ customError: message !== undefined }, message, anchor);
  }

  #undoKeys(event: KeyboardEvent): void {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    this.#view?.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    // The element announces its own edits, once each.
    root.addEventListener("input", (event) => event.stopPropagation());
    return root;
  }

  protected override async scheduleUpdate(): Promise<void> {
    if (!this.#isLoaded) await ready;
    super.scheduleUpdate();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    await super.getUpdateComplete();
    await this.#view?.session.caughtUp;
    await this.#view?.session.othersChecked;
    return super.getUpdateComplete();
  }

  protected override update(changed: PropertyValues): void {
    if (!this.#isLoaded) {
      this.#isLoaded = true;
      this.#restart();
    }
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
    this.#view.examples = this.hideContext ? [] : (this.examples ?? []);
    const editor = keyed(this.#kind, layout(this.#view, !this.hideContext));
    return html`<div class="root" tabindex="-1" ?inert=${this.#isDisabled}>${editor}</div>`;
  }
}
