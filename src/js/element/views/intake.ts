// Takes what is pasted, dropped or opened to where it belongs. The checker says what each text is.

import { find, type Identity, identify, type Kind, ready } from "../../api.js";
import { contextOf, type Draft, withContextValue, withRequestText } from "../model/draft.js";
import { filesNamedBy, textsOf } from "../model/named-files.js";
import { asFields } from "../model/paths.js";
import { filesIn, withFiles } from "../model/settings-files.js";
import { type Brought, readFiles } from "./file-reading.js";
import type { Action, View } from "./view.js";
import { CONTEXT_NAMES, inWords } from "./wording.js";

interface Known extends Brought {
  readonly kinds: readonly Kind[];
  readonly context: readonly string[];
  readonly file?: string | null;
}

/** The file of settings that is a kind's request, rather than something to check that against. */
const OWN_FILES: Partial<Record<Kind, string>> = { "capacity-scheduler": "capacity-scheduler.xml" };

const nameOf = ({ name }: Brought): string => name ?? "the pasted text";
const namesOf = (items: readonly Brought[]): string => inWords(items.map(nameOf));

/** A box is known by its problems' source, such as `input`, `nodes` or `settings.1`. */
const keyOf = (source: string | undefined): string | undefined => source?.split(".")[0];

/** The key of the context that a text is for, seen from one editor, or `undefined` if it is a request. */
function contextKey(view: View, { kinds, context, file }: Known, box: string | undefined): string | undefined {
  if (box === "previous" ? kinds.includes(view.kind) : box && context.includes(box)) return box;
  if (context.includes("existing")) return "existing";
  if (kinds.includes(view.kind) && (box === "input" || !file || file === OWN_FILES[view.kind])) return undefined;
  // A scheduler file is a request too, but beside a reservation it is wanted as the settings.
  if (context.includes("settings") && view.editor.cluster.includes("settings")) return "settings";
  // So is a manifest that holds some other request wanted as the nodes, beside a request of one's own.
  const isBesideOwn = !view.draft.isExample && box !== "input" && view.editor.cluster.includes("nodes");
  if (context.includes("nodes") && isBesideOwn) return "nodes";
  return kinds.length === 0 ? context[0] : undefined;
}

function firstOpened(view: View, kinds: readonly Kind[]): View | undefined {
  for (const kind of kinds) {
    const opened = kind === view.kind ? view : view.host.open(kind);
    if (opened) return opened;
  }
  return undefined;
}

/** The files among `items` that a request's text names. */
const namedBy = (view: View, text: string, items: readonly Known[]): Map<string, Known> =>
  filesNamedBy(
    view.kind,
    text,
    contextOf(view.draft),
    items.filter((item) => item.text !== text),
  );

const namedByShown = (view: View, items: readonly Known[]): Map<string, Known> =>
  namedBy(view, view.draft.text, view.draft.isExample ? [] : items);

/** Opens the editor of the request among the texts, or else one that uses the cluster that they describe. */
function destination(view: View, items: readonly Known[], box: string | undefined): View | undefined {
  if (namedByShown(view, items).size > 0) return view;
  const requests = items.filter((item) => contextKey(view, item, box) === undefined);
  const { editors } = view.host;
  // What could also be context comes last, and a program before the modules that it imports.
  const isProgram = ({ kinds: [kind] }: Known) => Number(Boolean(kind && editors[kind].isProgram));
  const kinds = requests
    .toSorted((a, b) => a.context.length - b.context.length || isProgram(b) - isProgram(a))
    .flatMap(({ kinds }) => kinds);
  if (box === "input" && kinds.includes(view.kind)) return view;
  const keys = items.map((item) => contextKey(view, item, box));
  const users = [view.kind, ...(Object.keys(editors) as Kind[])].filter((kind) =>
    editors[kind].cluster.some((key) => keys.includes(key)),
  );
  return firstOpened(view, [...kinds, ...users]);
}

interface Step {
  readonly draft: Draft;
  readonly sentence: string;
  readonly action?: Action;
}

function asSettings(view: View, draft: Draft, items: readonly Known[]): Step {
  // An example's keys would mix with the cluster's own.
  const old = view.isExample("settings") ? [] : filesIn(draft.context.settings);
  const { files, replaced } = withFiles(old, items);
  const added = files.filter((file) => !old.includes(file));
  const keepBoth = () => view.set(["context", "settings"], [...old, ...added], { notice: "Kept both" });
  const isRenamed = replaced.some(({ name }) => !added.some((file) => file.name === name));
  const instead =
    replaced.length > 0 ? `, in place of the older ${inWords(replaced.map(({ name }) => name ?? "text"))}` : "";
  return {
    draft: withContextValue(draft, "settings", files),
    sentence: `Added ${namesOf(added)} to the settings${instead}.`,
    action: isRenamed ? { label: "Keep both", run: keepBoth } : undefined,
  };
}

const asRequest = (view: View, draft: Draft, item: Known): Step => ({
  draft: withRequestText(draft, item.text),
  sentence: `Checking ${nameOf(item)} as ${view.editor.noun}.`,
});

const asContext = (draft: Draft, key: string, item: Known): Step => ({
  draft: withContextValue(draft, key, item.text),
  sentence: `Using ${nameOf(item)} as ${CONTEXT_NAMES[key]}.`,
});

const asNamedFiles = (draft: Draft, files: ReadonlyMap<string, Known>): Step => ({
  draft: withContextValue(draft, "files", { ...asFields(draft.context.files), ...textsOf(files) }),
  sentence: `Following it into ${namesOf([...files.values()])}.`,
});

/** Of several scripts, the program is the one that leads to most of the others. */
function mainRequest(view: View, candidates: readonly Known[], items: readonly Known[]): Known | undefined {
  const ofShown = new Set(namedByShown(view, items).values());
  return candidates
    .filter((item) => !ofShown.has(item))
    .map((item) => ({ item, reach: namedBy(view, item.text, items).size }))
    .sort((a, b) => b.reach - a.reach)[0]?.item;
}

/** Offers the best reading of a text that was put to another use. */
function otherUse(view: View, item: Known, isChecked: boolean): Action | undefined {
  const [kind] = item.kinds;
  if (!kind || (kind === view.kind ? isChecked : !view.host.canOpen(kind))) return undefined;
  const run = () => {
    const target = firstOpened(view, [kind]);
    if (target) place(target, [item], "input");
  };
  return { label: `Check it as ${view.host.editors[kind].noun}`, run };
}

/** Makes one edit of all the texts that this editor can use, and says whether there were any. */
function place(view: View, items: readonly Known[], box: string | undefined, action?: Action): boolean {
  const steps: Step[] = [];
  const used = new Set<Known>();
  const draft = () => steps.at(-1)?.draft ?? view.draft;
  for (const key of view.host.contextIsOpen() ? view.editor.cluster : []) {
    const given = items.filter((item) => contextKey(view, item, box) === key);
    const [first] = given;
    if (!first) continue;
    steps.push(key === "settings" ? asSettings(view, draft(), given) : asContext(draft(), key, first));
    for (const item of key === "settings" ? given : [first]) used.add(item);
  }
  // The status of a stuck cluster holds the request that waits, which matters more than an example.
  const isFree = (item: Known) => !used.has(item) || (box === "nodes" && view.draft.isExample);
  const request = mainRequest(
    view,
    items.filter((item) => item.kinds.includes(view.kind) && isFree(item)),
    items,
  );
  if (request) {
    steps.push(asRequest(view, draft(), request));
    used.add(request);
  }
  const rest = items.filter((item) => !used.has(item));
  const named = request ? namedBy(view, request.text, rest) : namedByShown(view, rest);
  if (named.size > 0) steps.push(asNamedFiles(draft(), named));
  const offered = request ?? [...used][0];
  for (const item of named.values()) used.add(item);
  if (used.size === 0) return false;
  const unused = items.filter((item) => !used.has(item));
  const sentences = [
    ...steps.map(({ sentence }) => sentence),
    ...(unused.length > 0 ? [`Left out ${namesOf(unused)}.`] : []),
  ];
  const other =
    box === "previous" || !offered || offered.context.includes("existing")
      ? undefined
      : otherUse(view, offered, request !== undefined);
  view.edit(draft(), {
    notice: sentences.join(" "),
    action: steps.find((step) => step.action)?.action ?? action ?? other,
    replaces: true,
  });
  void view.takeFocus();
  return true;
}

const identified = (item: Brought): Known => ({ ...item, ...identify(item.text) });

function route(view: View, items: readonly Known[], box?: string, action?: Action): boolean {
  const target = destination(view, items, box);
  if (target === view) return place(view, items, box, action);
  return target !== undefined && place(target, items, undefined);
}

/** Says whether the text had a place to go. The checker has to be loaded. */
export const bringText = (view: View, text: string): boolean => route(view, [identified({ text })]);

export function sayNotTaken(view: View, items: readonly Brought[]): void {
  const isKnown = items.map(identified).some(({ kinds, context }) => kinds.length + context.length > 0);
  view.say(
    isKnown
      ? `There is no place for ${namesOf(items)} here.`
      : `Found no request, cluster or settings in ${namesOf(items)}. To see why, put it in the text box.`,
  );
}

interface Paste {
  readonly source: string;
  readonly text: string;
  readonly overSelection: boolean;
  /** The box's text before the paste, and with the paste at the caret. */
  readonly old: string;
  readonly merged: string;
  atCaret(): void;
}

/** Whether a paste in someone's own text is an edit of that text, though it could stand alone. */
function isEdit(
  view: View,
  { source, text, old, merged, overSelection }: Paste,
  { kinds, context }: Identity,
): boolean {
  if (source !== "input") return overSelection && context.some((key) => key === keyOf(source));
  if (overSelection) return merged.length > text.length && (context.length === 0 || kinds.includes(view.kind));
  if (context.length > 0) return false;
  // A few lines of a program read as a program too.
  const [kind] = kinds;
  if (kind && view.host.editors[kind].isProgram && text.length < old.length && identify(old).kinds[0] === kind)
    return true;
  const added = find(text).length;
  return added > 0 && find(merged).length === find(old).length + added;
}

/** A whole file goes where it belongs, in place of what is there. A fragment goes to the caret. */
export function bringPaste(view: View, paste: Paste): void {
  const { source, text, old, overSelection, atCaret } = paste;
  const [box = source, identity] = [keyOf(source), identify(text)];
  const isGiven = box === "input" ? view.draft.printed || view.draft.isExample : view.isExample(box);
  const isOwn = !isGiven && old.trim() !== "";
  const staysHere = isOwn && isEdit(view, paste, identity);
  const insert = () => {
    view.travel("undo");
    atCaret();
  };
  const action = isOwn && !overSelection ? { label: "Paste at the caret", run: insert } : undefined;
  if (staysHere || !route(view, [{ text, ...identity }], box, action)) atCaret();
}

/** A file that has no other place goes in the box that it was put on, where its problems show. */
export async function bringFiles(view: View, files: readonly File[], source?: string): Promise<void> {
  const items = await readFiles(view, files);
  await ready;
  const box = keyOf(source);
  if (!items || route(view, items.map(identified), box)) return;
  if (!box) return sayNotTaken(view, items);
  const asBox =
    box === "input" || box === "previous" ? { kinds: [view.kind], context: [] } : { kinds: [], context: [box] };
  place(
    view,
    items.map((item) => ({ ...item, ...asBox })),
    box,
  );
}

/** Gives files to the job that is shown, even those that could be jobs themselves. */
export async function addNamedFiles(view: View, picked: readonly File[]): Promise<void> {
  const items = await readFiles(view, picked);
  if (!items) return;
  const files = namedBy(view, view.draft.text, items.map(identified));
  if (files.size === 0) return view.say(`The text does not name ${namesOf(items)}.`);
  const { draft, sentence } = asNamedFiles(view.draft, files);
  view.edit(draft, { notice: sentence, replaces: true });
}
