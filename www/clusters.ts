// The named clusters, and which one each tab uses. A tab's draft holds a copy of the keys that it has a use for.

import type { Draft } from "willitfit/element/slim";
import { isExampleValue } from "../src/js/element/model/draft.js";
import { type Fields, same } from "../src/js/element/model/paths.js";
import { EDITORS } from "../src/js/element/views/editors.js";
import { exampleContexts, PAGE_KINDS, type PageKind } from "./examples.js";
import { type Cluster, keysUnder, latest, newId, put, remove, restore, stored } from "./storage.js";

const PREFIX = "cluster:";
const IN_USE = "clusters-in-use";

const clusters = new Map<string, Cluster>();
/** For each tab its cluster, and for each system the one that was last chosen. */
let inUse: Readonly<Record<string, string | undefined>> = {};

/** Reads them again, as another browser tab may have changed them. What was chosen in this one holds. */
export function readClusters(): void {
  inUse = { ...stored(IN_USE)?.inUse, ...inUse };
  clusters.clear();
  for (const key of keysUnder(PREFIX)) {
    const cluster = latest(key)?.cluster;
    if (cluster) clusters.set(cluster.id, cluster);
  }
}

export function restoreClusters(): void {
  const saved = restore(IN_USE);
  inUse = (saved !== "unreadable" && saved?.inUse) || {};
  readClusters();
}

export const clusterCalled = (id: string | undefined): Cluster | undefined => clusters.get(id ?? "");

export const clusterOf = (kind: PageKind): Cluster | undefined => clusterCalled(inUse[kind]);

export const lastChosen = (kind: PageKind): Cluster | undefined => clusterCalled(inUse[EDITORS[kind].system]);

export const clustersFor = (kind: PageKind): Cluster[] =>
  [...clusters.values()]
    .filter(({ system }) => system === EDITORS[kind].system)
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

export function saveCluster(cluster: Cluster): Cluster {
  clusters.set(cluster.id, cluster);
  put(PREFIX + cluster.id, { cluster });
  return cluster;
}

export function deleteCluster({ id }: Cluster): void {
  clusters.delete(id);
  remove(PREFIX + id);
}

export type Part = Pick<Cluster, "context" | "spare">;

export const NO_PART: Part = { context: {}, spare: {} };

export const isEmpty = ({ context }: Part): boolean => Object.keys(context).length === 0;

export function addCluster(
  kind: PageKind,
  { context, spare }: Part,
  wanted = `My ${EDITORS[kind].system} cluster`,
): Cluster {
  const taken = new Set(clustersFor(kind).map(({ name }) => name));
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted} ${count}`;
  return saveCluster({ id: newId(), name, system: EDITORS[kind].system, context, spare });
}

function use(users: readonly string[], cluster: Cluster | undefined): void {
  const id = cluster?.id ?? "";
  if (users.every((user) => (inUse[user] ?? "") === id)) return;
  inUse = { ...inUse, ...Object.fromEntries(users.map((user) => [user, id])) };
  put(IN_USE, { inUse }, true);
}

export const useInTab = (kind: PageKind, cluster: Cluster | undefined): void => use([kind], cluster);

export function useInEveryTab(cluster: Cluster): void {
  use([cluster.system, ...PAGE_KINDS.filter((kind) => EDITORS[kind].system === cluster.system)], cluster);
}

const only = (fields: Fields, isKept: (name: string, value: unknown) => boolean): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name, value]) => isKept(name, value)));

/** Whether a tab has a use for a key of `context` or of `spare`. */
const isUsedBy = (kind: PageKind, name: string): boolean =>
  EDITORS[kind].cluster.some((key) => key === name.split(":")[0]);

const sameFields = (a: Fields, b: Fields): boolean => Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));

/** What a draft or a cluster says of a tab's keys. What is still an example's is left out. */
export function ownPart(kind: PageKind, { context, spare }: Part): Part {
  const isOwn = (key: string, value: unknown) =>
    isUsedBy(kind, key) && !isExampleValue(exampleContexts(kind), key, value);
  return { context: only(context, isOwn), spare: only(spare, (name) => isUsedBy(kind, name)) };
}

/** `whole` with another's part in place of its own. An example's values stay where that part has nothing. */
export function withPart<Whole extends Part>(kind: PageKind, whole: Whole, other: Part): Whole {
  const [old, part] = [ownPart(kind, whole), ownPart(kind, other)];
  if (sameFields(old.context, part.context) && sameFields(old.spare, part.spare)) return whole;
  return {
    ...whole,
    context: { ...only(whole.context, (key) => !(key in old.context)), ...part.context },
    spare: { ...only(whole.spare, (name) => !(name in old.spare)), ...part.spare },
  };
}

export function withCluster(kind: PageKind, draft: Draft, cluster: Cluster | undefined): Draft {
  const changed = withPart(kind, draft, cluster ?? NO_PART);
  return draft.cluster === cluster?.id ? changed : { ...changed, cluster: cluster?.id };
}

/** The cluster that a draft describes by itself, which is added unless one says the same. */
export function clusterDescribedBy(kind: PageKind, draft: Draft, name?: string): Cluster | undefined {
  const part = ownPart(kind, draft);
  if (isEmpty(part)) return undefined;
  const twin = clustersFor(kind).find((cluster) => sameFields(ownPart(kind, cluster).context, part.context));
  return twin ?? addCluster(kind, part, name);
}
