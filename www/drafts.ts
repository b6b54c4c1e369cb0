// Each tab's draft is saved for this browser tab's reloads and for the next visit. Its cluster is saved by itself.

import type { Draft } from "willitfit/element/slim";
import { EDITORS } from "../src/js/element/views/editors.js";
import { hideBanner, showBanner } from "./banners.js";
import { clusterDescribedBy, NO_PART, useInTab, withPart } from "./clusters.js";
import { keepOverwritten } from "./earlier.js";
import { PAGE_KINDS, type PageKind } from "./examples.js";
import { flush, put, restore, unsavedRecords } from "./storage.js";

const keyOf = (kind: PageKind): string => `draft:${kind}`;

/** The draft without its copy of a cluster that is kept elsewhere. */
export const withoutCluster = (kind: PageKind, draft: Draft): Draft =>
  draft.cluster === undefined ? draft : withPart(kind, draft, NO_PART);

export const putDraft = (kind: PageKind, draft: Draft): void =>
  put(keyOf(kind), { kind, draft: withoutCluster(kind, draft) }, true);

export function restoreDraft(kind: PageKind): Draft | undefined {
  const saved = restore(keyOf(kind));
  if (saved !== "unreadable") return saved?.draft;
  showBanner("draft", `Your saved draft of “${EDITORS[kind].title}” could not be read, so it starts from the example.`);
  return undefined;
}

/** A draft of format 1 holds its own cluster, which becomes a named one that only its tab uses. */
export function migrateDrafts(): void {
  for (const kind of PAGE_KINDS) {
    const draft = restoreDraft(kind);
    if (!draft || draft.cluster !== undefined) continue;
    const cluster = clusterDescribedBy(kind, draft, `Cluster of “${EDITORS[kind].title}”`);
    if (!cluster) continue;
    useInTab(kind, cluster);
    putDraft(kind, { ...draft, cluster: cluster.id });
  }
}

/** Writes all that waits, and says whether it could. The warning stays for as long as anything is not written. */
export function saveAll(): boolean {
  keepOverwritten();
  if (flush()) {
    hideBanner("saving");
    return true;
  }
  const names = unsavedRecords().map(([, { kind, cluster }]) => cluster?.name ?? EDITORS[kind as PageKind]?.title);
  const which = new Intl.ListFormat("en-GB").format(new Set(names.flatMap((name) => (name ? `“${name}”` : []))));
  const edits = which ? `your edits to ${which}` : "your edits";
  showBanner("saving", `This browser’s storage is full or off, so ${edits} would not survive closing the page.`, {
    "Try again": saveAll,
  });
  return false;
}
