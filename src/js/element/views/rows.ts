// Lists that people add to: cards (bundles, stages, nodes), and name and value rows within them.

import { html, nothing, type TemplateResult } from "lit";
import { asFields, asList, type Path, slotName } from "../model/paths.js";
import { addButton, type Content, iconButton, notes, paged } from "./controls.js";
import { input, ownNotes } from "./fields.js";
import type { View } from "./view.js";
import { rayUnit } from "./wording.js";

function insert(view: View, slot: Path, index: number, item: unknown): void {
  view.set(slot, asList(view.get(slot)).toSpliced(index, 0, item));
  void view.focus([...slot, index]);
}

const remove = (view: View, slot: Path, index: number, name: string): void =>
  view.set(slot, asList(view.get(slot)).toSpliced(index, 1), { notice: `Removed ${name}` });

function move(view: View, slot: Path, from: number, way: "up" | "down"): void {
  const items = asList(view.get(slot));
  const to = way === "up" ? from - 1 : from + 1;
  view.set(slot, items.toSpliced(from, 1).toSpliced(to, 0, items[from]));
  void view.focus([...slot, to], `[data-action=${way}]`);
}

export interface Cards {
  readonly noun: string;
  readonly fresh: unknown;
  title(index: number): string;
  /** Drawn beside the title. */
  aside?(slot: Path, title: string): TemplateResult;
  body(slot: Path): TemplateResult;
}

export function cardList(view: View, slot: Path, cards: Cards): TemplateResult {
  const all = asList(view.get(slot));
  const { items, start, pager } = paged(view, slot, `${cards.noun} rows`, all);
  const card = (index: number) => {
    const at = [...slot, index];
    const title = cards.title(index);
    const name = title.toLowerCase();
    return html`<div class="card" part="row" id=${slotName(at)} role="group" aria-label=${title} tabindex="-1">
      <div class="card-heading">
        <h3>${title}</h3>
        ${cards.aside?.(at, name)}
        <span class="tools">
          ${iconButton("up", `Move ${name} up`, () => move(view, slot, index, "up"), index > 0)}
          ${iconButton("down", `Move ${name} down`, () => move(view, slot, index, "down"), index < all.length - 1)}
          ${iconButton("copy", `Duplicate ${name}`, () => insert(view, slot, index + 1, asList(view.get(slot))[index]))}
          ${iconButton("remove", `Remove ${name}`, () => remove(view, slot, index, name))}
        </span>
      </div>
      ${cards.body(at)} ${ownNotes(view, at)}
    </div>`;
  };
  return html`<div class="stack" id=${slotName(slot)} tabindex="-1">
    ${pager} ${items.map((_, offset) => card(start + offset))} ${ownNotes(view, slot)}
    <div class="adders">${addButton(`Add ${cards.noun}`, () => insert(view, slot, all.length, cards.fresh))}</div>
  </div>`;
}

export interface Rows {
  readonly key: string | undefined;
  readonly noun: string;
  readonly value: string;
  readonly examples?: readonly [name: string, value: string];
  /** Shown above the rows, once there are some. */
  readonly caption?: string;
  readonly isRay?: boolean;
}

const slotOf = (base: Path, { key }: Rows): Path => (key === undefined ? base : [...base, key]);

function rowList(view: View, slot: Path, rows: Rows): Content {
  const { items, start, pager } = paged(view, slot, `${rows.noun} rows`, asList(view.get(slot)));
  if (items.length === 0 && view.findings(slot).length === 0) return nothing;
  const row = (item: unknown, index: number) => {
    const at = [...slot, index];
    const { name } = asFields(item);
    const called = typeof name === "string" && name ? name : `${rows.noun} ${index + 1}`;
    const [placeholder, valuePlaceholder] = rows.examples ?? ["name", rows.value];
    const list = rows.isRay ? "ray-resources" : undefined;
    const unit = rows.isRay ? rayUnit(name) : undefined;
    return html`<div class="pair" id=${slotName(at)}>
        ${input(view, at, { key: "name", label: `Name of ${rows.noun} ${index + 1}`, placeholder, list }, at)}
        ${input(view, at, { key: "quantity", label: `${called} ${rows.value}`, placeholder: valuePlaceholder, unit }, at)}
        ${iconButton("remove", `Remove ${called}`, () => remove(view, slot, index, called))}
      </div>
      ${notes(view, at)}`;
  };
  return html`<div class="pairs" id=${slotName(slot)}>
    ${rows.caption ? html`<span class="caption">${rows.caption}</span>` : nothing}
    ${pager} ${items.map((item, offset) => row(item, start + offset))} ${ownNotes(view, slot)}
  </div>`;
}

/** Several lists of rows, with one line of buttons that add to them. */
export const rowLists = (view: View, base: Path, lists: readonly Rows[]): TemplateResult => html`
  ${lists.map((rows) => rowList(view, slotOf(base, rows), rows))}
  <div class="adders">
    ${lists.map((rows) => {
      const slot = slotOf(base, rows);
      return addButton(`Add ${rows.noun}`, () =>
        insert(view, slot, asList(view.get(slot)).length, { name: "", quantity: "" }),
      );
    })}
  </div>`;
