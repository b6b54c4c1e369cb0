// One Ray node: how full each resource is, and with what.

import { html, nothing, type TemplateResult } from "lit";
import type { Report } from "../../api.js";
import { bar, type Segment } from "./bar.js";
import { colourClass } from "./colours.js";
import { numeral, rayAmount } from "./wording.js";

export type RayNode = NonNullable<NonNullable<Report<"placement-group">["outcome"]>["nodes"]>[number];

export const NODES_PER_PAGE = 8;
const MOST_CHIPS = 8;
const MOST_BARS = 6;

export interface Chip {
  readonly colour: number;
  readonly label: string;
}

/** What one colour holds on a node. */
export interface Holding extends Chip {
  amount(resource: string): number;
}

/** `className` gives the colour. */
export const chip = (className: string, label: string): TemplateResult =>
  html`<span class="chip"><span class="swatch ${className}"></span>${label}</span>`;

export function chips(all: readonly Chip[]): TemplateResult {
  const more = all.length - MOST_CHIPS;
  return html`<p class="chips">
    ${all.slice(0, MOST_CHIPS).map(({ colour, label }) => chip(colourClass(colour), label))}
    ${more > 0 ? html`<span class="chip">and ${numeral(more)} more</span>` : nothing}
  </p>`;
}

/** `asked`: the resources that get a bar, beside CPU and GPU. */
export function nodeCard(
  node: RayNode,
  held: readonly Holding[],
  asked: ReadonlySet<string>,
  tag?: string,
): TemplateResult {
  const meter = (name: string) => {
    const [total = 0, used = 0, free = 0] = [node.resources[name], node.used[name], node.free[name]];
    const own = held.map(({ colour, amount }): Segment => [amount(name), colourClass(colour)]);
    const others = total - free - own.reduce((sum, [amount]) => sum + amount, 0);
    const amounts = `${rayAmount(name, Math.max(free, 0))} of ${rayAmount(name, total)}`;
    return html`<div class="meter">
      <span>${name}</span><span>${amounts.replace(/( \w+)( of .*\1)$/, "$2")} free</span>
      ${bar(total, [...own.filter(([amount]) => amount > 0), [Math.max(others, used), "taken"]])}
    </div>`;
  };
  const names = Object.keys(node.resources).filter((name) => asked.has(name) || name === "CPU" || name === "GPU");
  return html`<li class="node ${node.holds.length === 0 ? "idle" : ""}" part="node">
    <p class="node-name">
      <b>${node.name ?? `Node ${node.index}`}</b>
      <span class="amounts">${node.count > 1 ? `× ${numeral(node.count)}` : node.name && `node ${node.index}`}</span>
      ${node.added ? html`<span class="tag">autoscaled</span>` : nothing}
      ${tag ? html`<span class="tag">${tag}</span>` : nothing}
    </p>
    ${names.slice(0, MOST_BARS).map(meter)} ${held.length > 0 ? chips(held) : nothing}
  </li>`;
}
