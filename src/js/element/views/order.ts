// The sorted order, with the field that separates each pair of neighbours.

import { html, nothing } from "lit";
import { swatch } from "./colours.js";
import { type Content, paged, panel } from "./controls.js";
import { icon } from "./icons.js";
import type { View } from "./view.js";

export interface Sorted {
  readonly title: string;
  readonly hint: string;
  readonly order: readonly number[];
  readonly decidedBy: readonly (string | null)[];
  name(indexes: readonly number[]): string;
  describe(index: number): string;
  colour(index: number): number;
  /** Whether two tied neighbours may share a line. */
  folds?(a: number, b: number): boolean;
}

export function orderPanel(view: View, sorted: Sorted): Content {
  if (sorted.order.length < 2) return nothing;
  const lines: { indexes: number[]; after: string | null | undefined }[] = [];
  sorted.order.forEach((index, place) => {
    const after = place === 0 ? undefined : (sorted.decidedBy[place - 1] ?? null);
    const last = lines.at(-1);
    if (last && after === null && sorted.folds?.(last.indexes[0] ?? 0, index)) last.indexes.push(index);
    else lines.push({ indexes: [index], after });
  });
  const { items, start, pager } = paged(view, ["order"], "places", lines);
  const line = ({ indexes, after }: (typeof lines)[number]) => {
    const [first = 0] = indexes;
    const reason = after ? html`${icon("down")}decided by <b>${after}</b>` : html`${icon("tie")}tie`;
    return html`<li>
      ${after === undefined ? nothing : html`<p class="between">${reason}</p>`}
      <p class="entry">
        ${swatch(sorted.colour(first))}<b>${sorted.name(indexes)}</b>
        ${indexes.length > 1 ? html`<span class="tag">tie</span>` : nothing}
        <span class="amounts">${sorted.describe(first)}</span>
      </p>
    </li>`;
  };
  const body = html`<p class="hint">${sorted.hint}</p><ol start=${start + 1}>${items.map(line)}</ol>${pager}`;
  return panel("order", sorted.title, body);
}
