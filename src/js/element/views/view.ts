import type { TemplateResult } from "lit";
import type { Edit, Fix, Format, Kind, Problem, Report } from "../../api.js";
import { within } from "../model/analysis.js";
import { type Draft, isExampleValue, withForm } from "../model/draft.js";
import { type Finding, withFix } from "../model/findings.js";
import { type Fields, type Path, slotName, valueAt, withValue } from "../model/paths.js";
import type { Session } from "../model/session.js";

export const PAGE_SIZE = 20;
const NOTICE_MS = 12_000;

/** The name of the setting that says which page of a list is shown. */
export const pageOf = (list: Path): string => `page ${slotName(list)}`;

/** The keys of a context that describe the cluster, and not one request. */
export type ClusterKey = "nodes" | "cluster" | "partitions" | "settings" | "existing" | "previous";

/** What is shown for one kind. */
export interface Editor<K extends Kind = Kind> {
  readonly title: string;
  /** With its article, for a sentence. */
  readonly noun: string;
  readonly system: "Ray" | "YARN";
  /** What can be pasted, when it is more than JSON. */
  readonly takes?: string;
  readonly cluster: readonly ClusterKey[];
  /** It is a program or a command, with no record to export. */
  readonly isProgram?: boolean;
  /** The file that it is saved as. */
  readonly download?: { readonly name: string; readonly format: Format };
  form?(view: View, slot: Path): TemplateResult;
  /** Fields for the rest of the context, such as the queue that it is sent to. */
  options?(view: View): TemplateResult;
  /** Results that are edited too, and so stand with the editors, where problems coming and going do not move them. */
  editableResults?(view: View, report: Report<K>): unknown;
  results?(view: View, report: Report<K>): unknown;
  /** A fix that follows from what was just typed, which the checker does not know. */
  firstFix?(view: View, report: Report<K>, problem: Problem): unknown;
}

export type Editors = { readonly [K in Kind]: Editor<K> };

export interface ViewHost {
  readonly editors: Editors;
  find(id: string): HTMLElement | undefined;
  /** Resolves once the view is drawn again. */
  redraw(): Promise<unknown>;
  contextIsOpen(): boolean;
  /** Contexts that are only examples. */
  examples(): readonly Fields[];
  /** The next edit replaces something whole. */
  willReplace(): void;
  canOpen(kind: Kind): boolean;
  /** Shows the editor of another kind, where the page has one. */
  open(kind: Kind): View | undefined;
}

export interface Action {
  readonly label: string;
  run(): void;
}

interface How {
  /** Names the place, so that a run of typing there is undone as one. */
  readonly typingIn?: string;
  readonly notice?: string;
  /** Offered in the notice, beside Undo. */
  readonly action?: Action;
  /** It replaces something whole, which the page may want to keep. */
  readonly replaces?: boolean;
}

/** What the templates read and do: the session, and the state that is only on the screen. */
export class View {
  readonly session: Session;
  readonly host: ViewHost;
  readonly #settings = new Map<string, unknown>();
  #noticeTimer: ReturnType<typeof setTimeout> | undefined;
  /** What the last action did, and whether to offer to undo it. */
  notice: { text: string; undoable: boolean; action?: Action } | undefined;

  constructor(session: Session, host: ViewHost) {
    this.session = session;
    this.host = host;
  }

  get editor(): Editor {
    return this.host.editors[this.kind] as Editor;
  }

  get kind(): Kind {
    return this.session.kind;
  }

  get draft(): Draft {
    return this.session.draft;
  }

  /** A context value as it takes effect. */
  context(key: string): unknown {
    return this.draft.context[key] ?? this.draft.implied[key];
  }

  isExample(key: string): boolean {
    return isExampleValue(this.host.examples(), key, this.draft.context[key]);
  }

  get(slot: Path): unknown {
    return valueAt(this.draft, slot);
  }

  set(slot: Path, value: unknown, { typing, ...how }: Omit<How, "typingIn"> & { typing?: boolean } = {}): void {
    // An edit to a form that is about to be refilled would undo what was just put in the text.
    if (slot[0] === "form" && this.session.pending && this.draft.lead === "text" && this.draft.behind) {
      this.say("The form is still catching up with the text.");
      return;
    }
    const draft = withValue(this.draft, slot, value) as Draft;
    const typingIn = typing ? slotName(slot) : undefined;
    this.edit(slot[0] === "form" ? withForm(draft, draft.form, typingIn) : draft, { ...how, typingIn });
  }

  edit(draft: Draft, { typingIn, notice, action, replaces }: How = {}): void {
    if (replaces) this.host.willReplace();
    this.say(notice, true, action);
    const closed = { ...this.draft.context, index: draft.context.index };
    this.session.edit(this.host.contextIsOpen() ? draft : { ...draft, context: closed }, typingIn);
  }

  travel(way: "undo" | "redo"): void {
    this.say(undefined);
    this.#settings.delete("share");
    this.session.travel(way);
  }

  /** A fix of the context is left out where the context is the host's. */
  offers(fix: Fix): boolean {
    return fix.source === "input" || this.host.contextIsOpen();
  }

  /** `base` is the draft that the fix was made for. */
  fix(fix: Fix, base = this.draft): void {
    if (!this.offers(fix)) this.say("The cluster cannot be changed here.");
    else if (!this.session.pending) this.#commit(withFix(this.kind, base, fix), { notice: `Applied: ${fix.title}` });
  }

  /** Edits the request by its record's paths, in whichever view leads. */
  change(edits: Edit[], how: How): void {
    this.#commit(withFix(this.kind, this.draft, { source: "input", edits: within(this.kind, this.draft, edits) }), how);
  }

  #commit(draft: Draft | undefined, how: How): void {
    if (draft) this.edit(draft, how);
    else this.say("The text cannot take this change as it is written. Please make it by hand.");
  }

  say(text: string | undefined, undoable = false, action?: Action): void {
    this.notice = text === undefined ? undefined : { text, undoable, action };
    clearTimeout(this.#noticeTimer);
    if (this.notice) this.#noticeTimer = setTimeout(() => this.say(undefined), NOTICE_MS);
    void this.host.redraw();
  }

  findings(slot: Path): readonly Finding[] {
    return this.session.findings?.under(slot) ?? [];
  }

  setting<Value>(name: string, initial: Value): Value {
    return (this.#settings.get(name) as Value | undefined) ?? initial;
  }

  choose(name: string, value: unknown): void {
    this.#settings.set(name, value);
    void this.host.redraw();
  }

  /** Turns a list to the page that has the item of this index. */
  turnToItem(list: Path, index: number): void {
    this.choose(pageOf(list), Math.floor(index / PAGE_SIZE));
  }

  /** Turns to the page that holds `slot`, and gives the nearest thing to it that is drawn. */
  async show(slot: Path): Promise<HTMLElement | undefined> {
    slot.forEach((step, depth) => {
      if (typeof step === "number") this.turnToItem(slot.slice(0, depth), step);
    });
    await this.host.redraw();
    for (let depth = slot.length; depth > 0; depth--) {
      const element = this.host.find(slotName(slot.slice(0, depth)));
      if (!element) continue;
      element.closest("details")?.toggleAttribute("open", true);
      return element;
    }
    return undefined;
  }

  /** Brings the focus into the element, where the keys for undo work, without scrolling. */
  async takeFocus(): Promise<void> {
    const root = await this.show(["root"]);
    if (!root?.matches(":focus-within")) root?.focus({ preventScroll: true });
  }

  /** Focuses the control at `slot`, or the first within it that matches `selector`. */
  async focus(slot: Path, selector = "input, select"): Promise<void> {
    const element = await this.show(slot);
    (element?.querySelector<HTMLElement>(selector) ?? element)?.focus();
  }
}
