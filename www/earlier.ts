// Drafts and clusters that something has replaced, kept so that they can be brought back.

import type { Draft } from "willitfit/element/slim";
import { same } from "../src/js/element/model/paths.js";
import { keysUnder, latest, newId, put, remove, type Saved, stored, unsavedRecords, WRITER } from "./storage.js";

const PREFIX = "earlier:";
const MOST_KEPT = 100;

export type Earlier = Saved & { readonly key: string };

export const hasEarlier = (): boolean => keysUnder(PREFIX).length > 0;

/** The latest first. */
export const allEarlier = (): Earlier[] =>
  keysUnder(PREFIX)
    .flatMap((key) => {
      const saved = latest(key);
      return saved ? [{ ...saved, key }] : [];
    })
    .sort((a, b) => (b.savedAt ?? 0) - (a.savedAt ?? 0));

const requestOf = ({ lead, text, form }: Draft): unknown => (lead === "text" ? text : form);

const typedIn = ({ draft, cluster }: Omit<Saved, "format">): unknown => (draft ? requestOf(draft) : cluster?.context);

export function keepEarlier(content: Omit<Saved, "format">, name = newId()): void {
  if (content.draft?.isExample || typedIn(content) === "") return;
  const others = allEarlier();
  const twins = others.filter((other) => same(typedIn(other), typedIn(content)));
  for (const { key } of [...twins, ...others.slice(MOST_KEPT - 1 + twins.length)]) remove(key);
  put(PREFIX + name, content);
}

/** Keeps what another browser tab or visit saved, before this one writes over it. Only its last version is kept. */
export function keepOverwritten(): void {
  for (const [key, next] of unsavedRecords()) {
    if (key.startsWith(PREFIX) || next.inUse) continue;
    const old = stored(key);
    if (!old || old.writer === WRITER) continue;
    remove(`${PREFIX}${key}:${WRITER}`);
    if (!same(typedIn(old), typedIn(next))) keepEarlier({ ...old, kind: next.kind }, `${key}:${old.writer ?? newId()}`);
  }
}
