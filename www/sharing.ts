// Puts what is shown in a link: on the clipboard, or in the address bar.

import { hideBanner, showBanner } from "./banners.js";
import { toFragment } from "./links.js";
import type { Editor } from "./tab.js";

const COPIED_MS = 2000;

export async function copyLink(editor: Editor, button: HTMLElement): Promise<void> {
  const link = toFragment(editor).then((fragment) => new URL(fragment, location.href).href);
  try {
    // Safari takes a write only during the click, so it is given the link to wait for.
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": link })]);
    button.textContent = "Copied";
    setTimeout(() => Object.assign(button, { textContent: "Copy link" }), COPIED_MS);
  } catch {
    const byHand = (address: string) => `The browser would not copy the link, so here it is: ${address}`;
    showBanner("share", await link.then(byHand, (error: Error) => error.message));
  }
}

/** Edits to a shared link are kept in the address, apart from the draft. */
export async function keepInAddress(editor: Editor): Promise<void> {
  try {
    const fragment = await toFragment(editor);
    if (editor.isConnected) history.replaceState(null, "", fragment);
    hideBanner("address");
  } catch (error) {
    showBanner("address", `${(error as Error).message} Your latest edits would not survive a reload.`);
  }
}
