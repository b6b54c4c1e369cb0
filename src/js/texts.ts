import { call, factsOf, failed, withNow } from "./call.js";
import { editValue } from "./edit-value.js";
import { wasm } from "./instance.js";
import { Reply } from "./tape/read.js";
import type {
  AnyContext,
  Edit,
  Fixed,
  Format,
  Found,
  Identity,
  Input,
  Kind,
  Problem,
  QueueEdit,
  Reading,
  TextReport,
} from "./types.js";

function needText(name: string, text: unknown): void {
  if (typeof text !== "string") throw new TypeError(`${name} takes a text.`);
}

function checkAllIn(form: boolean, text: string, context: unknown): TextReport {
  needText("checkAll", text);
  const afterTrap = (problem: Problem): TextReport => ({ status: "fails", reports: [failed(problem)] });
  return call(text, withNow(context), () => new Reply(wasm.check_all(form)).value<TextReport>(), afterTrap);
}

/** Checks every request and job in a text, which is read once. Bad text never throws. */
export function checkAll(text: string, context?: AnyContext): TextReport {
  return checkAllIn(false, text, context);
}

/** As `checkAll`, with a context that is read as `checkForm` reads it. */
export function checkAllForm(text: string, context?: object): TextReport {
  return checkAllIn(true, text, context);
}

/** The text after every safe fix, and the fixes that were applied. The context is never changed. */
export function fix(text: string, context?: AnyContext): Fixed {
  needText("fix", text);
  return call(text, withNow(context), () => new Reply(wasm.fix()).value<Fixed>());
}

/** The changed value, or the changed text with all else untouched. The input itself is never changed. */
export function edit<T>(input: T, edits: readonly Edit[]): T extends string ? string : T;
export function edit(input: unknown, edits: readonly Edit[]): unknown {
  if (typeof input === "string") return call(input, edits, () => new Reply(wasm.edit_text()).value());
  return editValue(input, edits);
}

/** A scheduler file after one change to its queues, with all else untouched. A TypeError says why it cannot be made. */
export function editQueues(text: string, edit: QueueEdit): string {
  needText("editQueues", text);
  return call(text, edit, () => new Reply(wasm.edit_queues()).value());
}

/** Each request in a text. Pass its place in this list to `check` as `context.index`. */
export function find(text: string): (Found & { kind: Kind })[] {
  return call(text, null, wasm.find, () => []);
}

/** What a text is: the kinds that it holds, and the context keys that it can be given as. */
export function identify(text: string): Identity {
  const afterTrap = () => ({ kinds: [], context: [] });
  return call<Identity>(text, null, () => new Reply(wasm.identify()).value(), afterTrap);
}

/** What a text says, as plain values and without judging it. */
export function read(kind: Kind, text: string, context?: { index?: number }): Reading {
  const { index } = factsOf(kind);
  const run = () => new Reply(wasm.read(index)).value<Partial<Reading>>();
  return { computed: false, implied: {}, ...call(text, context, run, () => ({})) };
}

/** The formats that `print` has for a kind. */
export function formats(kind: Kind): Format[] {
  return [...factsOf(kind).formats];
}

/** A record as source code, a command or a file. */
export function print<K extends Kind>(kind: K, value: Input<K> | string, format: Format): string {
  const known = formats(kind);
  if (!known.includes(format))
    throw new TypeError(`A ${kind} prints as ${known.join(", ")}, not as ${String(format)}.`);
  return call(value, null, () => new Reply(wasm.print(factsOf(kind).index, format)).value());
}
