// Shows one editor for each kind, or a shared link in an editor of its own, as the address says.

import { html, nothing, render } from "lit";
import type { Offload, Siblings } from "willitfit/element/slim";
import { EDITORS } from "../src/js/element/views/editors.js";
import { hideBanner, showBanner } from "./banners.js";
import { clusterMenu } from "./cluster-menu.js";
import { addCluster, readClusters, restoreClusters, useInEveryTab } from "./clusters.js";
import { migrateDrafts, saveAll } from "./drafts.js";
import { takeTransfers } from "./dropping.js";
import type { Earlier } from "./earlier.js";
import { earlierMenu } from "./earlier-menu.js";
import { EXAMPLES, type Example, exampleContexts, isPageKind, PAGE_KINDS, type PageKind } from "./examples.js";
import { DAMAGED, fromFragment, LinkError } from "./links.js";
import { menu, menuItem } from "./menu.js";
import { copyLink, keepInAddress } from "./sharing.js";
import type { Cluster } from "./storage.js";
import { type Editor, Tab } from "./tab.js";

const SAVE_PAUSE_MS = 250;

const links = [...document.querySelectorAll<HTMLAnchorElement>("nav a")];
const menus = document.getElementById("menus") as HTMLElement;
const clusterSlot = Object.assign(document.createElement("div"), { slot: "cluster" });

const tabs = new Map<PageKind, Tab>();
let shared: { readonly editor: Editor; isEdited: boolean } | undefined;
let shown: Editor;
let offload: Offload;
let saveTimer: ReturnType<typeof setTimeout> | undefined;

const siblings: Siblings = { has: isPageKind, open: (kind) => openTab(kind as PageKind).editor };

const newEditor = (kind: PageKind): Editor =>
  Object.assign(document.createElement("will-it-fit") as Editor, {
    kind,
    offload,
    siblings,
    examples: exampleContexts(kind),
  });

function tabOf(kind: PageKind): Tab {
  const tab = tabs.get(kind) ?? new Tab(newEditor(kind), changed);
  tabs.set(kind, tab);
  return tab;
}

const shownTab = (): Tab | undefined => (shown === shared?.editor ? undefined : tabs.get(shown.kind));

function drawMenus(): void {
  const load = (example: Example) => (shownTab() ?? openTab(shown.kind)).loadExample(example);
  const examples = EXAMPLES[shown.kind].map((example) => menuItem(example.title, () => load(example)));
  const tab = shownTab();
  render(
    html`${earlierMenu(bringBack, drawMenus)}${menu({ id: "examples", label: "Examples", content: examples })}`,
    menus,
  );
  render(tab ? clusterMenu(tab, clustersChanged) : nothing, clusterSlot);
}

function changed(): void {
  drawMenus();
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, SAVE_PAUSE_MS);
}

function clustersChanged(): void {
  shownTab()?.refresh();
  changed();
}

function save(): boolean {
  if (shared?.isEdited) {
    shared.isEdited = false;
    void keepInAddress(shared.editor);
  }
  const isSaved = saveAll();
  drawMenus();
  return isSaved;
}

function bringBackCluster(cluster: Cluster): void {
  const usesIt = (kind: PageKind) => EDITORS[kind].system === cluster.system && EDITORS[kind].cluster.length > 0;
  const user = [shown.kind, ...PAGE_KINDS].find(usesIt) ?? shown.kind;
  useInEveryTab(addCluster(user, cluster, `${cluster.name} (earlier)`));
  openTab(user);
  changed();
}

function bringBack({ kind, draft, cluster }: Earlier): void {
  if (cluster) bringBackCluster(cluster);
  else if (draft && isPageKind(kind)) openTab(kind).adopt(draft, "Brought back the earlier draft");
}

function show(editor: Editor): void {
  if (shown && shown !== editor) {
    shown.hidden = true;
    scrollTo(0, 0);
  }
  shown = editor;
  editor.hidden = false;
  if (!editor.isConnected) document.querySelector("main")?.append(editor);
  editor.append(clusterSlot);
  for (const link of links) link.ariaCurrent = link.hash === `#${editor.kind}` ? "page" : null;
  drawMenus();
}

function closeLink(): void {
  shared?.editor.remove();
  shared = undefined;
  hideBanner("link");
  hideBanner("address");
}

function showTab(kind: PageKind): Tab {
  closeLink();
  const tab = tabOf(kind);
  tab.refresh();
  show(tab.editor);
  return tab;
}

function openTab(kind: PageKind): Tab {
  if (location.hash !== `#${kind}`) history.pushState(null, "", `#${kind}`);
  return showTab(kind);
}

async function showLink(fragment: string): Promise<void> {
  const { kind, draft } = await fromFragment(fragment);
  if (!isPageKind(kind)) throw new LinkError(DAMAGED);
  if (location.hash !== fragment) return;
  const link = { editor: Object.assign(newEditor(kind), { draft }), isEdited: false };
  link.editor.addEventListener("input", () => {
    link.isEdited = true;
    changed();
  });
  closeLink();
  shared = link;
  show(link.editor);
  const keep = () =>
    openTab(kind).adopt({ ...link.editor.draft, cluster: undefined }, "Replaced your draft with the link");
  showBanner("link", "This is a shared link. Your own draft is untouched.", {
    "Back to my draft": () => openTab(kind),
    "Make this my draft": keep,
  });
}

async function followAddress(): Promise<void> {
  const name = location.hash.slice(1) || "placement-group";
  if (isPageKind(name)) return void showTab(name);
  try {
    await showLink(location.hash);
  } catch (error) {
    showTab("placement-group");
    showBanner("link", `${error instanceof LinkError ? error.message : DAMAGED} Your own draft is untouched.`);
  }
}

export async function startShell(background: Offload): Promise<void> {
  offload = background;
  restoreClusters();
  migrateDrafts();
  await followAddress();
  save();
  const shareButton = document.getElementById("share") as HTMLElement;
  shareButton.addEventListener("click", () => copyLink(shown, shareButton));
  takeTransfers(() => shown);
  addEventListener("hashchange", followAddress);
  addEventListener("beforeunload", (event) => save() || event.preventDefault());
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
  addEventListener("storage", () => {
    readClusters();
    shownTab()?.refresh();
    drawMenus();
  });
}
