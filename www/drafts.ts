// A draft is saved for this tab's reloads and for the next visit, so two tabs never replace each other's work.

import type { Draft } from "willitfit/element/slim";

const FORMAT = 1;

const keyOf = (kind: string): string => `willitfit:draft:${kind}`;

/** Throws when the browser's storage is off or full. */
export function saveDraft(kind: string, draft: Draft): void {
  const saved = JSON.stringify({ format: FORMAT, draft });
  for (const storage of [sessionStorage, localStorage]) storage.setItem(keyOf(kind), saved);
}

/** Gives the saved draft to `use`. One that cannot be used is copied aside, out of the next save's way. */
export function restoreDraft(kind: string, use: (draft: Draft) => void): "restored" | "none" | "unreadable" {
  let saved: string | null = null;
  try {
    saved = sessionStorage.getItem(keyOf(kind)) ?? localStorage.getItem(keyOf(kind));
    if (saved === null) return "none";
    const { format, draft } = JSON.parse(saved);
    if (format !== FORMAT) throw new RangeError(`Unknown draft format ${format}`);
    use(draft);
    return "restored";
  } catch {
    if (saved === null) return "none";
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(keyOf(kind));
    localStorage.setItem(`${keyOf(kind)}:unreadable`, saved);
    return "unreadable";
  }
}
