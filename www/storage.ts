// The page's records in the browser's storage. A record that cannot be written waits here, and is tried again.

import { type Draft, isDraft, upgraded } from "../src/js/element/model/draft.js";
import { type Fields, isFields } from "../src/js/element/model/paths.js";

export const FORMAT = 2;
const PREFIX = "willitfit:";

export interface Saved {
  readonly format: number;
  /** The visit that wrote it. */
  readonly writer?: string;
  readonly savedAt?: number;
  /** A record holds a draft, a cluster, or the clusters in use. */
  readonly draft?: Draft;
  readonly cluster?: Cluster;
  readonly inUse?: Readonly<Record<string, string | undefined>>;
  /** Of an earlier draft. */
  readonly kind?: string;
}

export interface Cluster {
  readonly id: string;
  readonly name: string;
  readonly system: string;
  /** The cluster's keys of a draft's `context` and `spare`, for every tab of its system. */
  readonly context: Fields;
  readonly spare: Fields;
}

type Content = Omit<Saved, "format">;

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("");

export const WRITER = newId();

const unsaved = new Map<string, { saved: Saved; isPerTab: boolean }>();

/** The browser's storage throws when it is switched off. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const isCluster = (value: unknown): boolean =>
  isFields(value) && isFields(value.context) && isFields(value.spare) && typeof value.name === "string";

function parsed(json: string | null | undefined): Saved | undefined {
  const saved: Saved | undefined = attempt(() => JSON.parse(json ?? "") ?? undefined);
  if (saved?.format !== 1 && saved?.format !== FORMAT) return undefined;
  if (isDraft(saved.draft)) return { ...saved, draft: upgraded(saved.draft) };
  return !saved.draft && (isCluster(saved.cluster) || isFields(saved.inUse)) ? saved : undefined;
}

/** What the browser holds for the next visit. */
export const stored = (key: string): Saved | undefined => parsed(attempt(() => localStorage.getItem(PREFIX + key)));

export const latest = (key: string): Saved | undefined => unsaved.get(key)?.saved ?? stored(key);

/** What this browser tab saved, or else what any did. One that cannot be read is moved out of the next save's way. */
export function restore(key: string): Saved | "unreadable" | undefined {
  const json = attempt(() => sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key));
  const saved = unsaved.get(key)?.saved ?? parsed(json);
  if (saved || !json) return saved;
  attempt(() => {
    for (const storage of [sessionStorage, localStorage])
      if (storage.getItem(PREFIX + key) === json) storage.removeItem(PREFIX + key);
    localStorage.setItem(`${PREFIX}${key}:unreadable`, json);
  });
  return "unreadable";
}

export function keysUnder(prefix: string): string[] {
  const names = (attempt(() => Object.keys(localStorage)) ?? []).filter((name) => name.startsWith(PREFIX));
  const keys = new Set([...names.map((name) => name.slice(PREFIX.length)), ...unsaved.keys()]);
  return [...keys].filter((key) => key.startsWith(prefix));
}

/** Holds a record until `flush`. `isPerTab`: this browser tab keeps its own copy too, for its reloads. */
export function put(key: string, content: Content, isPerTab = false): void {
  unsaved.set(key, { saved: { writer: WRITER, savedAt: Date.now(), ...content, format: FORMAT }, isPerTab });
}

export function remove(key: string): void {
  unsaved.delete(key);
  attempt(() => localStorage.removeItem(PREFIX + key));
}

export const unsavedRecords = (): [key: string, saved: Saved][] => [...unsaved].map(([key, { saved }]) => [key, saved]);

/** Writes what waits, and says whether all of it is written. */
export function flush(): boolean {
  for (const [key, { saved, isPerTab }] of unsaved) {
    const json = JSON.stringify(saved);
    attempt(() => {
      if (isPerTab) sessionStorage.setItem(PREFIX + key, json);
      localStorage.setItem(PREFIX + key, json);
      unsaved.delete(key);
    });
  }
  return unsaved.size === 0;
}
