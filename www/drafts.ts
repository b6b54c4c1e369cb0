// Each kind's draft has a key of its own, so that tabs on different kinds do not overwrite each other.

import type { Draft } from "willitfit/element/slim";

const FORMAT = 1;

const keyOf = (kind: string): string => `willitfit:draft:${kind}`;

/** Throws when the browser's storage is off or full. */
export const saveDraft = (kind: string, draft: Draft): void =>
  localStorage.setItem(keyOf(kind), JSON.stringify({ format: FORMAT, draft }));

/** Gives the saved draft to `use`. One that cannot be used is copied aside, out of the next save's way. */
export function restoreDraft(kind: string, use: (draft: Draft) => void): "restored" | "none" | "unreadable" {
  let saved: string | null = null;
  try {
    saved = localStorage.getItem(keyOf(kind));
    if (saved === null) return "none";
    const { format, draft } = JSON.parse(saved);
    if (format !== FORMAT) throw new RangeError(`Unknown draft format ${format}`);
    use(draft);
    return "restored";
  } catch {
    if (saved === null) return "none";
    localStorage.removeItem(keyOf(kind));
    localStorage.setItem(`${keyOf(kind)}:unreadable`, saved);
    return "unreadable";
  }
}
