import type { Edit, Fix, Kind } from "../../api.js";
import { within } from "../model/analysis.js";
import { contextDraft, type Draft, hasForm, withForm, withText } from "../model/draft.js";
import { type Finding, withFix } from "../model/findings.js";
import { type Fields, type Path, same, slotName, valueAt, withValue } from "../model/paths.js";
import type { Session } from "../model/session.js";

export const PAGE_SIZE = 20;
const NOTICE_MS = 12_000;

interface How {
  /** Names the place, so that a run of typing there is undone as one. */
  readonly typingIn?: string;
  readonly notice?: string;
}

/** What the templates read and do: the session, and the state that is only on the screen. */
export class View {
  readonly session: Session;
  readonly #root: ParentNode;
  /** Resolves once the view is drawn again. */
  readonly #redraw: () => Promise<unknown>;
  readonly #settings = new Map<string, unknown>();
  #noticeTimer: ReturnType<typeof setTimeout> | undefined;
  /** What the last action did, and whether to offer to undo it. */
  notice: { text: string; undoable: boolean } | undefined;
  /** Contexts that are only examples. */
  examples: readonly Fields[] = [];

  constructor(session: Session, root: ParentNode, redraw: () => Promise<unknown>) {
    this.session = session;
    this.#root = root;
    this.#redraw = redraw;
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

  /** Whether a context value is still an example's, untouched. Going by the value, it holds for any draft or link. */
  isExample(key: string): boolean {
    const value = this.draft.context[key];
    if (value === undefined) return false;
    return this.examples.some((example) =>
      typeof value === "string" ? value === example[key] : same(value, contextDraft(example)[key]),
    );
  }

  get(slot: Path): unknown {
    return valueAt(this.draft, slot);
  }

  set(slot: Path, value: unknown, how: { typing?: boolean; notice?: string } = {}): void {
    // An edit to a form that is about to be refilled would undo what was just put in the text.
    if (slot[0] === "form" && this.session.pending && this.draft.lead === "text" && this.draft.behind) {
      this.say("The form is still catching up with the text.");
      return;
    }
    const draft = withValue(this.draft, slot, value) as Draft;
    const typingIn = how.typing ? slotName(slot) : undefined;
    this.edit(slot[0] === "form" ? withForm(draft, draft.form, typingIn) : draft, { typingIn, notice: how.notice });
  }

  edit(draft: Draft, { typingIn, notice }: How = {}): void {
    this.say(notice, true);
    this.session.edit(draft, typingIn);
  }

  travel(way: "undo" | "redo"): void {
    this.say(undefined);
    this.#settings.delete("share");
    this.session.travel(way);
  }

  /** `base` is the draft that the fix was made for. */
  fix(fix: Fix, base = this.draft): void {
    if (!this.session.pending) this.#commit(withFix(this.kind, base, fix), { notice: `Applied: ${fix.title}` });
  }

  /** Edits the request by its record's paths, in whichever view leads. */
  change(edits: Edit[], how: How): void {
    const base = hasForm(this.kind) ? this.draft : withText(this.draft, this.draft.text);
    this.#commit(withFix(this.kind, base, { source: "input", edits: within(this.kind, base, edits) }), how);
  }

  #commit(draft: Draft | undefined, how: How): void {
    if (draft) this.edit(draft, how);
    else this.say("The text cannot take this change as it is written. Please make it by hand.");
  }

  say(text: string | undefined, undoable = false): void {
    this.notice = text === undefined ? undefined : { text, undoable };
    clearTimeout(this.#noticeTimer);
    if (this.notice) this.#noticeTimer = setTimeout(() => this.say(undefined), NOTICE_MS);
    void this.#redraw();
  }

  findings(slot: Path): readonly Finding[] {
    return this.session.findings?.under(slot) ?? [];
  }

  setting<Value>(name: string, initial: Value): Value {
    return (this.#settings.get(name) as Value | undefined) ?? initial;
  }

  choose(name: string, value: unknown): void {
    this.#settings.set(name, value);
    void this.#redraw();
  }

  /** Turns to the page that holds `slot`, and gives the nearest thing to it that is drawn. */
  async show(slot: Path): Promise<HTMLElement | undefined> {
    slot.forEach((step, depth) => {
      if (typeof step === "number") this.choose(`page ${slotName(slot.slice(0, depth))}`, Math.floor(step / PAGE_SIZE));
    });
    await this.#redraw();
    for (let depth = slot.length; depth > 0; depth--) {
      const element = this.#root.querySelector<HTMLElement>(`#${slotName(slot.slice(0, depth))}`);
      if (element) return element;
    }
    return undefined;
  }

  /** Focuses the control at `slot`, or the first within it that matches `selector`. */
  async focus(slot: Path, selector = "input, select"): Promise<void> {
    const element = await this.show(slot);
    (element?.querySelector<HTMLElement>(selector) ?? element)?.focus();
  }
}
