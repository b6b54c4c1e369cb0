// Matches dropped files to the modules and configs that a job names.

import { checkForm, type Kind } from "../../api.js";
import { asFields, asList, type Fields } from "./paths.js";

interface Dropped {
  readonly name?: string;
  readonly text: string;
}

export const textsOf = (files: ReadonlyMap<string, Dropped>): Fields =>
  Object.fromEntries([...files].map(([path, { text }]) => [path, text]));

/** By the path that the job knows each by. A browser tells a file's name, but not its folder. */
export function filesNamedBy<File extends Dropped>(
  kind: Kind,
  text: string,
  context: Fields,
  dropped: readonly File[],
): Map<string, File> {
  const named = new Map<string, File>();
  const left = new Map(dropped.flatMap((file) => (file.name === undefined ? [] : [[file.name, file] as const])));
  // A file that is taken may name more.
  for (let before = -1; left.size > 0 && named.size > before; ) {
    before = named.size;
    const files = { ...asFields(context.files), ...textsOf(named) };
    const { wantedFiles } = asFields(checkForm(kind, text, { ...context, files }).outcome);
    for (const path of [...asList(wantedFiles).map(String), ...Object.keys(files)]) {
      const name = path.split("/").at(-1) ?? "";
      const file = left.get(name);
      if (file) named.set(path, file);
      left.delete(name);
    }
  }
  return named;
}
