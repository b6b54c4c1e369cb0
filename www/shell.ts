// Shows one editor for each kind, or a shared link in an editor of its own, as the address says.

import type { Offload, WillItFitElement } from "willitfit/element/slim";
import type { find } from "willitfit/slim";
import { hideBanner, showBanner } from "./banners.js";
import { restoreDraft, saveDraft } from "./drafts.js";
import { EXAMPLES, isPageKind, type PageKind } from "./examples.js";
import { DAMAGED, fromFragment, LinkError, toFragment } from "./links.js";

type Editor = WillItFitElement<PageKind>;

const SAVE_PAUSE_MS = 250;
const COPIED_MS = 2000;

const examples = document.getElementById("examples") as HTMLSelectElement;
const shareButton = document.getElementById("share") as HTMLButtonElement;
const tabs = [...document.querySelectorAll<HTMLAnchorElement>("nav a")];

const ownEditors = new Map<PageKind, Editor>();
const unsaved = new Set<Editor>();
let sharedEditor: Editor | undefined;
let shown: Editor;
let offload: Offload;
let saveTimer: ReturnType<typeof setTimeout> | undefined;

function newEditor(kind: PageKind): Editor {
  const contexts = EXAMPLES[kind].map((example) => example.make().context);
  const editor = Object.assign(document.createElement("will-it-fit") as Editor, { kind, offload, examples: contexts });
  editor.addEventListener("input", () => {
    unsaved.add(editor);
    clearTimeout(saveTimer);
    saveTimer = setTimeout(save, SAVE_PAUSE_MS);
  });
  editor.addEventListener("change", () => offerOtherKind(editor));
  return editor;
}

function ownEditor(kind: PageKind): Editor {
  const known = ownEditors.get(kind);
  if (known) return known;
  const editor = newEditor(kind);
  const restored = restoreDraft(kind, (draft) => Object.assign(editor, { draft }));
  if (restored === "unreadable") showBanner("draft", "Your saved draft could not be read, so this is the example.");
  if (restored !== "restored") Object.assign(editor, EXAMPLES[kind][0].make());
  ownEditors.set(kind, editor);
  return editor;
}

function save(): void {
  for (const editor of unsaved) {
    // Edits to a shared link are kept in the address, apart from the draft.
    if (editor === sharedEditor) void keepInAddress(editor);
    else if (editor === ownEditors.get(editor.kind)) keepAsDraft(editor);
  }
  unsaved.clear();
}

function keepAsDraft({ kind, draft }: Editor): void {
  try {
    saveDraft(kind, draft);
    hideBanner("saving");
  } catch {
    showBanner("saving", "This browser’s storage is full or off, so your latest edits would not survive a reload.");
  }
}

async function keepInAddress(editor: Editor): Promise<void> {
  try {
    const fragment = await toFragment({ kind: editor.kind, draft: editor.draft });
    if (editor === sharedEditor) history.replaceState(null, "", fragment);
  } catch (error) {
    showBanner("saving", `${(error as Error).message} Your latest edits would not survive a reload.`);
  }
}

function show(editor: Editor): void {
  if (shown) shown.hidden = true;
  shown = editor;
  editor.hidden = false;
  if (!editor.isConnected) document.querySelector("main")?.append(editor);
  for (const tab of tabs) tab.ariaCurrent = tab.hash === `#${editor.kind}` ? "page" : null;
  const options = EXAMPLES[editor.kind].map(({ title }, index) => new Option(title, String(index)));
  examples.replaceChildren(Object.assign(new Option("Examples", ""), { hidden: true }), ...options);
  examples.value = "";
}

async function openOwn(kind: PageKind): Promise<Editor> {
  history.pushState(null, "", `#${kind}`);
  await followAddress();
  await shown.updateComplete;
  return shown;
}

async function openLink(fragment: string): Promise<void> {
  const { kind, draft } = await fromFragment(fragment);
  if (!isPageKind(kind)) throw new LinkError(DAMAGED);
  if (location.hash !== fragment) return;
  const editor = Object.assign(newEditor(kind), { draft });
  sharedEditor = editor;
  show(editor);
  showBanner("link", "This is a shared link. Your own draft is untouched.", {
    "Back to my draft": () => openOwn(kind),
    "Make this my draft": async () => (await openOwn(kind)).adopt(editor.draft, "Replaced your draft with the link"),
  });
}

async function followAddress(): Promise<void> {
  save();
  sharedEditor?.remove();
  sharedEditor = undefined;
  hideBanner("link");
  hideBanner("kind");
  const name = location.hash.slice(1) || "placement-group";
  if (isPageKind(name)) return show(ownEditor(name));
  try {
    await openLink(location.hash);
  } catch (error) {
    show(ownEditor("placement-group"));
    showBanner("link", `${error instanceof LinkError ? error.message : DAMAGED} Your own draft is untouched.`);
  }
}

/** Notices text that was pasted under the wrong tab. */
async function offerOtherKind(editor: Editor): Promise<void> {
  const text = editor.value;
  const found =
    typeof text === "string" && !editor.report?.ok ? ((await offload("find", [text])) as ReturnType<typeof find>) : [];
  if (editor !== shown || (found.length > 0 && editor.value !== text)) return;
  const other = found.some(({ kind }) => kind === editor.kind) ? undefined : found[0]?.kind;
  if (!isPageKind(other)) return hideBanner("kind");
  const title = tabs.find((tab) => tab.hash === `#${other}`)?.textContent;
  showBanner("kind", `This text looks like it belongs under “${title}”.`, {
    "Check it there": async () => (await openOwn(other)).replace(text, undefined, "Brought the text over"),
  });
}

async function copyLink(): Promise<void> {
  const link = toFragment({ kind: shown.kind, draft: shown.draft }).then(
    (fragment) => new URL(fragment, location.href).href,
  );
  try {
    // Safari takes a write only during the click, so it is given the link to wait for.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": link })]);
    shareButton.textContent = "Copied";
    setTimeout(() => Object.assign(shareButton, { textContent: "Copy link" }), COPIED_MS);
  } catch {
    const byHand = (address: string) => `The browser would not copy the link, so here it is: ${address}`;
    showBanner("share", await link.then(byHand, (error: Error) => error.message));
  }
}

function loadExample(): void {
  const example = EXAMPLES[shown.kind][Number(examples.value)];
  examples.value = "";
  if (!example) return;
  const { value, context } = example.make();
  shown.replace(value, context, `Loaded “${example.title}”`);
}

export function startShell(background: Offload): Promise<void> {
  offload = background;
  shareButton.addEventListener("click", copyLink);
  examples.addEventListener("change", loadExample);
  addEventListener("hashchange", followAddress);
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
  return followAddress();
}
