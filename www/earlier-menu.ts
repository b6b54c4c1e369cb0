// Lists what has been replaced, to bring it back or to forget it.

import { html, nothing, type TemplateResult } from "lit";
import { counted } from "../src/js/counted.js";
import { asFields, asText } from "../src/js/element/model/paths.js";
import { EDITORS } from "../src/js/element/views/editors.js";
import { icon } from "../src/js/element/views/icons.js";
import { allEarlier, type Earlier, hasEarlier } from "./earlier.js";
import { isPageKind } from "./examples.js";
import { menu, menuItem } from "./menu.js";
import { remove } from "./storage.js";

const clock = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** Read when the menu opens, not for each keystroke. */
let listed: readonly Earlier[] = [];

function titleOf({ kind, draft, cluster }: Earlier): string {
  if (!draft || !isPageKind(kind)) return cluster?.name ?? "";
  const { name, queue } = asFields(draft.form);
  const called = asText(name) || asText(queue);
  return `${EDITORS[kind].title}${called ? ` “${called}”` : ""}`;
}

function detailOf({ draft, savedAt }: Earlier): string {
  const size = draft ? counted(draft.text.trimEnd().split("\n").length, "line") : "Cluster";
  return savedAt ? `${size} · ${clock.format(savedAt)}` : size;
}

export function earlierMenu(
  bringBack: (earlier: Earlier) => void,
  redraw: () => void,
): TemplateResult | typeof nothing {
  if (!hasEarlier()) return nothing;
  const list = () => {
    listed = allEarlier();
    redraw();
  };
  const entry = (earlier: Earlier) => {
    const forget = () => {
      remove(earlier.key);
      list();
    };
    return html`<div class="entry" title=${earlier.draft?.text.slice(0, 400) ?? nothing}>
      ${menuItem(html`<span>${titleOf(earlier)} <small>${detailOf(earlier)}</small></span>`, () => bringBack(earlier))}
      <button type="button" aria-label="Forget ${titleOf(earlier)}" title="Forget" @click=${forget}>${icon("remove")}</button>
    </div>`;
  };
  const content = html`<p>Bring back what an example, a paste or another browser tab replaced.</p>${listed.map(entry)}`;
  return menu({ id: "earlier-menu", label: "Earlier", content, opening: list });
}
