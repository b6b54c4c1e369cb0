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
  /** The request is an example that nobody has touched, so replacing it loses nothing. */
  readonly isExample?: boolean;
  /** Times are shown in UTC, not in the browser's zone. */
  readonly inUtc?: boolean;
  /** The id under which the page keeps the cluster that `context` describes. */
  readonly cluster?: string;
  /** A `context` attribute that is not JSON, for the checker to refuse. */
  readonly unreadContext?: string;
}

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

/** Drafts of format 1 hold the settings as one text, and do not tell a list that is switched off from a total. */
export function upgraded(draft: Draft): Draft {
  const asFiles = (key: string, value: unknown) =>
    key === "settings" && typeof value === "string" ? [{ text: value }] : value;
  const context = Object.entries(draft.context).map(([key, value]) => [key, asFiles(key, value)]);
  const spare = Object.entries(draft.spare).map(([name, old]) => {
    const [key = ""] = name.split(":");
    const value = asFiles(key, old);
    return [spareKey(key, modeOf(value)), value];
  });
  return { ...draft, context: Object.fromEntries(context), spare: Object.fromEntries(spare) };
}

export const withText = (draft: Draft, text: string): Draft => ({
  ...draft,
  text,
  lead: "text",
  behind: true,
  printed: false,
  before: undefined,
  isExample: undefined,
});

/** With the text as the view that is checked, though the form may have led. */
export const ledByText = (draft: Draft): Draft => withText(draft, draft.text);

/** Without the values, arguments and environment that were tried on a job. */
export function withoutTrials(draft: Draft): Draft {
  const { values: _, args: __, env: ___, ...context } = draft.context;
  return { ...draft, context };
}

/** With another text altogether, whose first request is shown. */
export function withRequestText(draft: Draft, text: string): Draft {
  const { index: _, ...context } = withoutTrials(draft).context;
  return { ...withText(draft, text), context };
}

export function withForm(draft: Draft, form: unknown, typingIn?: string): Draft {
  const text = draft.before && draft.before.typingIn === typingIn ? draft.before.text : draft.text;
  const before = typingIn === undefined || draft.printed ? undefined : { typingIn, text };
  return { ...draft, form, lead: "form", behind: true, before, isExample: undefined };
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

/** What the checker is given: the context, and the clock by which its messages tell the time. */
export function checkedContext(kind: Kind, draft: Draft, lead = draft.lead): Fields | string {
  if (draft.unreadContext !== undefined) return draft.unreadContext;
  if (kind !== "reservation" || draft.inUtc) return contextOf(draft, lead);
  const behindUtc = new Date(Number(asFields(draft.form).arrival) || Date.now()).getTimezoneOffset();
  return { utcOffset: -Math.round(behindUtc) || 0, ...contextOf(draft, lead) };
}

/** The ways in which a context value is given. */
export type Mode = "composed" | "listed" | "pasted";

export function modeOf(value: unknown): Mode {
  if (typeof value === "string") return "pasted";
  return Array.isArray(value) ? "listed" : "composed";
}

/** Where a context value waits while it is switched off. */
export const spareKey = (key: string, mode: Mode): string => `${key}:${mode}`;

export function withoutContext(draft: Draft, key: string): Draft {
  const { [key]: value, ...context } = draft.context;
  if (value === undefined) return draft;
  return { ...draft, context, spare: { ...draft.spare, [spareKey(key, modeOf(value))]: value } };
}

/** Sets a context value. One that was given in another way waits for that way to be chosen again. */
export function withContextValue(draft: Draft, key: string, value: unknown): Draft {
  const { context, spare: all } = withoutContext(draft, key);
  const { [spareKey(key, modeOf(value))]: _, ...spare } = all;
  return { ...draft, context: { ...context, [key]: value }, spare };
}

/** Whether a context value is still an example's, untouched. Going by the value, it holds for any draft or link. */
export function isExampleValue(examples: readonly Fields[], key: string, value: unknown): boolean {
  if (typeof value !== "object") return value !== undefined && examples.some((example) => example[key] === value);
  const json = JSON.stringify(value);
  return examples.some((example) => key in example && JSON.stringify(contextDraft(example)[key]) === json);
}
