// Checks a draft, and brings its other view into step.

import { type Edit, type Fix, type find, formats, type Kind, type Problem, type Report, type read } from "../../api.js";
import { difference, replacements } from "./difference.js";
import { checkedContext, contextOf, type Draft, inputOf, withoutContext } from "./draft.js";
import { ask, type Job } from "./jobs.js";
import { asFields, type Fields, same } from "./paths.js";
import { formShapes, hasForm } from "./shapes.js";

export interface Analysis {
  /** The draft, with its views in step where they can be. */
  readonly draft: Draft;
  readonly report: Report<Kind>;
  /** The problems that have a place in the text. */
  readonly textProblems: readonly Problem[];
  /** Why the view that does not lead is out of step. */
  readonly obstacle?: "unreadable" | "computed" | "unwritable";
  /** The requests of any kind that the text holds. */
  readonly found: ReturnType<typeof find>;
}

/** Each edit reads the text again, so past this many a list is written afresh. */
const MOST_EDITS = 40;

const check = (kind: Kind, input: unknown, context: unknown) => ask<Report<Kind>>("checkForm", kind, input, context);

const inText = (report: Report<Kind>) => report.problems.filter((problem) => problem.source === "input");

/** `adopts`: someone has just edited the text, so the context that it newly implies takes over. */
export function* analyse(kind: Kind, draft: Draft, adopts: boolean): Job<Analysis> {
  return yield* draft.lead === "text" ? fromText(kind, draft, adopts) : fromForm(kind, draft);
}

function* requestsIn(kind: Kind, { text }: Draft): Job<Analysis["found"]> {
  return hasForm(kind) ? yield* ask<Analysis["found"]>("find", text) : [];
}

function* fromText(kind: Kind, given: Draft, adopts: boolean): Job<Analysis> {
  let draft = given;
  let obstacle: Analysis["obstacle"];
  const found = yield* requestsIn(kind, draft);
  if (hasForm(kind) && found[Number(draft.context.index)]?.kind !== kind) draft = withoutContext(draft, "index");
  if (hasForm(kind) && draft.behind) {
    const { index } = draft.context;
    const reading = yield* ask<ReturnType<typeof read>>("read", kind, draft.text, { index });
    if (reading.value !== undefined) {
      const { implied } = reading;
      if (adopts) draft = adoptContext(draft, implied);
      // A form cannot hold a computed value, so it stays behind.
      const behind = Boolean(reading.computed);
      draft = { ...draft, form: formShapes[kind].toForm(reading.value), implied, behind };
      if (behind) obstacle = "computed";
    } else if (draft.text.trim() === "") {
      draft = { ...draft, form: {}, implied: {}, behind: false };
    } else {
      obstacle = "unreadable";
    }
  }
  const report = yield* check(kind, draft.text, checkedContext(kind, draft));
  return { draft, report, textProblems: inText(report), obstacle, found };
}

function adoptContext(given: Draft, implied: Fields): Draft {
  let draft = given;
  for (const [key, value] of Object.entries(implied)) {
    // These choices outlast the text that made them.
    if (key === "api" || key === "target") draft = { ...draft, context: { ...draft.context, [key]: value } };
    else if (!same(value, given.implied[key]) && draft.context[key] !== draft.text) {
      // Nodes that a text brings with it are its own, and leave the page's cluster as it is.
      draft = { ...withoutContext(draft, key), ...(key === "nodes" && { cluster: undefined }) };
    }
  }
  return draft;
}

function* fromForm(kind: Kind, draft: Draft): Job<Analysis> {
  const context = checkedContext(kind, draft);
  const report = yield* check(kind, inputOf(kind, draft), context);
  const unfollowed = { draft, report, textProblems: [], found: [] };
  function* blockedBy(obstacle: Analysis["obstacle"]): Job<Analysis> {
    return { ...unfollowed, obstacle, found: draft.printed ? [] : yield* requestsIn(kind, draft) };
  }
  if (report.value === undefined) return yield* blockedBy("unreadable");

  if (draft.printed || draft.text.trim() === "") {
    const text = yield* ask<string>("print", kind, report.value, textFormat(kind, contextOf(draft)));
    const marked = inText(report).length > 0 && (yield* check(kind, text, context));
    const printed = { ...draft, text, behind: false, printed: true };
    return { ...unfollowed, draft: printed, textProblems: marked ? inText(marked) : [] };
  }

  const written = draft.before?.text ?? draft.text;
  const textContext = contextOf(draft, "text");
  const before =
    (yield* check(kind, written, textContext)).value ??
    (yield* ask<ReturnType<typeof read>>("read", kind, written, { index: textContext.index })).value;
  if (before === undefined) return yield* blockedBy("unwritable");
  const edits = difference(before, report.value);
  const ofOne = ofFirstBundle(edits);
  const attempts = [within(kind, draft, edits.length > MOST_EDITS ? replacements(edits, report.value) : edits)];
  if (ofOne.length < edits.length) attempts.unshift(within(kind, draft, ofOne, true));
  for (const attempt of attempts) {
    const text = yield* edited(written, attempt);
    if (text === undefined) continue;
    // Once the text says what the form says it leads again, since it can have faults that a form cannot.
    const analysis = yield* fromText(kind, { ...draft, text, lead: "text", behind: false }, false);
    if (difference(analysis.report.value, report.value).length === 0) return analysis;
  }
  return yield* blockedBy("unwritable");
}

function textFormat(kind: Kind, context: Fields): string {
  if (!hasForm(kind)) return "xml";
  return context.api === "python" && formats(kind).includes("python") ? "python" : "json";
}

export const within = (kind: Kind, draft: Draft, edits: Edit[], shared = false): Edit[] =>
  edits.map((edit) => ({ ...edit, within: { kind, index: draft.context.index as number | undefined, shared } }));

/** A bundle that is written once and repeated (`[x] * 8`) takes the edits of one copy. */
function ofFirstBundle(edits: Edit[]): Edit[] {
  const bundleOf = (edit?: Edit) => edit?.path.find((step) => typeof step === "number");
  return edits.filter((edit) => bundleOf(edit) === bundleOf(edits[0]));
}

/** Gives `undefined` when the input cannot take the edits. */
export function* edited<Input>(input: Input, edits: readonly Edit[]): Job<Input | undefined> {
  try {
    return yield* ask<Input>("edit", input, edits);
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

export const STRATEGIES = ["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"] as const;

/** What takes further simulations, and so waits for a pause in typing. */
export interface Advice {
  readonly suggestions: readonly Fix[];
  readonly strategies: readonly { strategy: string; report: Report<Kind> }[];
}

export const hasRemedies = ({ status }: Report<Kind>): boolean => status === "fails" || status === "waits";

export function* advise(kind: Kind, { draft, report }: Analysis): Job<Advice> {
  const strategies = [];
  if (kind === "placement-group" && report.value && asFields(report.outcome).placement) {
    for (const strategy of STRATEGIES) {
      strategies.push({
        strategy,
        report: yield* check(kind, { ...asFields(report.value), strategy }, contextOf(draft, "form")),
      });
    }
  }
  const context = checkedContext(kind, draft);
  const suggestions = hasRemedies(report) ? yield* ask<Fix[]>("suggestForm", kind, inputOf(kind, draft), context) : [];
  return { strategies, suggestions };
}
