import type { Draft } from "./draft.js";
import { asFields } from "./paths.js";

interface NamedText {
  readonly name?: string;
  readonly text: string;
}

/** A browser tells only a file's name, so each takes the shortest path that the job looked for and that ends so. */
export function withJobFiles(draft: Draft, wanted: readonly string[], files: readonly NamedText[]): Draft {
  const known = [...Object.keys(asFields(draft.context.files)), ...wanted.toSorted((a, b) => a.length - b.length)];
  const pathOf = (name = "") => known.find((path) => `/${path}`.endsWith(`/${name}`)) ?? name;
  const added = Object.fromEntries(files.map(({ name, text }) => [pathOf(name), text]));
  return { ...draft, context: { ...draft.context, files: { ...asFields(draft.context.files), ...added } } };
}
