import type { Kind } from "../../api.js";
import { asFields, type Fields, isFields } from "./paths.js";
import { contextShape, formShapes } from "./shapes.js";

/** All that someone has typed into one element, as plain JSON. Links and saved drafts hold this. */
export interface Draft {
  readonly form: unknown;
  readonly text: string;
  /** The view that is checked. */
  readonly lead: "form" | "text";
  /** The other view has yet to catch up with it. */
  readonly behind: boolean;
  /** The text was printed from the form, so printing it again loses nothing. */
  readonly printed: boolean;
  readonly context: Fields;
  /** The context that the text gives, such as a RayService's nodes. */
  readonly implied: Fields;
  /** Context that is switched off, kept for when it is switched on again. */
  readonly spare: Fields;
  /** The text before the typing in one field began. Each keystroke edits this, so half-typed states leave no trace. */
  readonly before?: { readonly typingIn: string; readonly text: string };
}

export const hasForm = (kind: Kind): boolean => kind !== "capacity-scheduler";

export const contextDraft = (context: unknown): Fields => asFields(contextShape.toForm(context));

export function newDraft(kind: Kind, value: unknown, context: Fields): Draft {
  const isText = typeof value === "string";
  return {
    form: isText ? {} : formShapes[kind].toForm(value ?? {}),
    text: isText ? value : "",
    lead: isText ? "text" : "form",
    behind: true,
    printed: !isText,
    context,
    implied: {},
    spare: {},
  };
}

export function isDraft(value: unknown): value is Draft {
  if (!isFields(value)) return false;
  const { text, lead, context, implied, spare, before = { text } } = value;
  const hasTexts = typeof text === "string" && typeof asFields(before).text === "string";
  return hasTexts && (lead === "form" || lead === "text") && [context, implied, spare].every(isFields);
}

export const withText = (draft: Draft, text: string): Draft => ({
  ...draft,
  text,
  lead: "text",
  behind: true,
  printed: false,
  before: undefined,
});

export function withForm(draft: Draft, form: unknown, typingIn?: string): Draft {
  const text = draft.before && draft.before.typingIn === typingIn ? draft.before.text : draft.text;
  const before = typingIn === undefined || draft.printed ? undefined : { typingIn, text };
  return { ...draft, form, lead: "form", behind: true, before };
}

/** Gives up the text as it was written, but not the cluster that it described. */
export function withPrintedText(draft: Draft): Draft {
  const { alongside: _, ...implied } = draft.implied;
  const { index: __, ...context } = draft.context;
  return {
    ...withForm(draft, draft.form),
    printed: true,
    implied: {},
    context: { ...contextDraft(implied), ...context },
  };
}

export const inputOf = (kind: Kind, draft: Draft): unknown =>
  draft.lead === "text" ? draft.text : (formShapes[kind].toValues(draft.form) ?? {});

/** The context for checking the view that leads. Text brings what it implies with it. */
export function contextOf(draft: Draft, lead = draft.lead): Fields {
  const { index, ...given } = asFields(contextShape.toValues(draft.context));
  const filled = Object.entries(given).filter(([, value]) => value !== undefined && value !== "");
  return { ...(lead === "form" ? draft.implied : index !== undefined && { index }), ...Object.fromEntries(filled) };
}

/** Where a context value waits while it is switched off. Composed and pasted ones are kept apart. */
export const spareKey = (key: string, pasted: boolean): string => `${key}:${pasted ? "pasted" : "composed"}`;

export function withoutContext(draft: Draft, key: string): Draft {
  const { [key]: value, ...context } = draft.context;
  if (value === undefined) return draft;
  return { ...draft, context, spare: { ...draft.spare, [spareKey(key, typeof value === "string")]: value } };
}
