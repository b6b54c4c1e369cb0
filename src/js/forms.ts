import type { StandardSchemaV1 } from "@standard-schema/spec";
import { call, factsOf, withClock } from "./call.js";
import { checkForm } from "./checks.js";
import { wasm } from "./instance.js";
import { Reply } from "./tape/read.js";
import type { Context, Kind, Report, Segment, Value } from "./types.js";

/** Where form libraries keep an error that belongs to no one field. Given an empty path, some submit regardless. */
const WHOLE_FORM = ["root"];

type Fields = Record<string, unknown>;

/** A Standard Schema, for react-hook-form, TanStack Form and the like. It reports errors, not warnings. */
export function schema<K extends Kind, Form = Fields>(
  kind: K,
  context?: Context<K>,
): StandardSchemaV1<Form, Value<K> & Fields> {
  factsOf(kind);
  const validate = (values: unknown): StandardSchemaV1.Result<Value<K> & Fields> => {
    const { problems, value } = checkForm(kind, values, context);
    const issues = problems
      .filter(({ severity }) => severity === "error")
      .map(({ message, help, source, path }) => ({
        message: `${message} ${help}`,
        path: source === "input" && path.length > 0 ? path : WHOLE_FORM,
      }));
    return issues.length > 0
      ? { issues }
      : { value: { ...ownFields(values, factsOf(kind).fields), ...(value as Fields) } as Value<K> & Fields };
  };
  return { "~standard": { version: 1, vendor: "willitfit", validate } };
}

/** The form's own fields. A kind with no fixed fields, such as a bundle, takes every key for itself. */
function ownFields(values: unknown, recordFields: readonly string[]): Fields {
  if (recordFields.length === 0 || typeof values !== "object" || values === null) return {};
  return Object.fromEntries(Object.entries(values).filter(([name]) => !recordFields.includes(name)));
}

const resetListeners = new WeakMap<HTMLFormElement, AbortController>();

/** A reset puts the values back only after its event, so the messages go at once and the check follows. */
function checkAfterReset(form: HTMLFormElement, check: () => void): void {
  resetListeners.get(form)?.abort();
  const listening = new AbortController();
  resetListeners.set(form, listening);
  const reset = () => {
    wasm.clear_form(form);
    setTimeout(() => listening.signal.aborted || check());
  };
  form.addEventListener("reset", reset, { signal: listening.signal });
}

/** Checks a plain form whose fields are named by path, and sets their native validity messages. */
export function validateForm<K extends Kind>(form: HTMLFormElement, kind: K, context?: Context<K>): Report<K> {
  const facts = factsOf(kind);
  if (Object.prototype.toString.call(form) !== "[object HTMLFormElement]")
    throw new TypeError("validateForm takes a <form>.");
  checkAfterReset(form, () => validateForm(form, kind, context));
  return call(null, withClock(facts, context), () => new Reply(wasm.validate_form(form, facts.index)).report());
}

/** The name of a form's field for a path: `bundles.0.CPU`, or `bundles.0["node:10.0.0.1"]`. */
export function fieldName(path: readonly Segment[]): string {
  const isPlain = (segment: Segment) => typeof segment === "number" || /^[A-Za-z_][\w-]*$/.test(segment);
  return path
    .map((segment, depth) => (isPlain(segment) ? `${depth > 0 ? "." : ""}${segment}` : `["${segment}"]`))
    .join("");
}
