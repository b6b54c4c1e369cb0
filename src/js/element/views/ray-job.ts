// A Ray job's results: all that it asks for, who holds what on which node, and what waits.

import { html, nothing, type TemplateResult } from "lit";
import type { Report } from "../../api.js";
import { counted } from "../../counted.js";
import { swatch } from "./colours.js";
import { type Content, paged, panel } from "./controls.js";
import { chips, type Holding, NODES_PER_PAGE, nodeCard, type RayNode } from "./node-card.js";
import { selectInText } from "./problems.js";
import type { View } from "./view.js";
import { bundleText, numeral, rayAmount } from "./wording.js";

type Outcome = NonNullable<Report<"ray-job">["outcome"]>;
type Holder = Outcome["holders"][number];

const HOLDERS_PER_PAGE = 10;

const times = (count: number, { name }: Holder): string => `${numeral(count)} × ${name}`;

function holderLine(view: View, { holders, stuck }: Outcome, holder: Holder, index: number): TemplateResult {
  const { kind, source, range, shape, count, atOnce, within } = holder;
  const waiting = stuck?.waiting.find((waits) => waits.holder === index)?.count;
  const place = `${source === "input" ? "" : `${source.replace(/^files\./, "")}, `}line ${range.line}`;
  const details = [
    `${bundleText(shape)}${count > 1 ? " each" : ""}`,
    ...(!waiting && atOnce > 0 && atOnce < count ? [`${numeral(atOnce)} at a time`] : []),
    ...(typeof within === "number" ? [`inside ${holders[within]?.name}`] : []),
  ];
  return html`<li part="holder">
    <p class="holder">
      ${swatch(index)}<b>${times(count, holder)}</b> <span class="tag">${kind}</span>
      <button type="button" class="link" aria-label="Go to ${place}" @click=${() => selectInText(view, holder)}>${place}</button>
    </p>
    <p class="amounts">${details.join(", ")}${waiting ? html`, <span class="loses">${counted(waiting, "waits", "wait")}</span>` : nothing}</p>
  </li>`;
}

function holdersPanel(view: View, outcome: Outcome): Content {
  if (outcome.holders.length === 0) return nothing;
  const { items, start, pager } = paged(view, ["holders"], "requests", outcome.holders, HOLDERS_PER_PAGE);
  const body = html`<p class="hint">The most that it holds at once: ${bundleText(outcome.peak)}.</p>
    <ul class="lined">${items.map((holder, offset) => holderLine(view, outcome, holder, start + offset))}</ul>${pager}`;
  return panel("holders", "What it asks for", body);
}

function holdings({ holders }: Outcome, node: RayNode): Holding[] {
  return [...new Set(node.holds.map(({ group }) => group))].flatMap((index) => {
    const holder = holders[index];
    if (!holder) return [];
    const holds = node.holds.filter(({ group }) => group === index);
    const copies = holds.reduce((sum, { count }) => sum + count, 0);
    const amount = (name: string) =>
      holds.reduce(
        (sum, { bundle, count }) => sum + count * ((holder.bundles?.[bundle] ?? holder.shape)[name] ?? 0),
        0,
      );
    const label = holder.bundles ? `${counted(copies, "bundle")} of ${holder.name}` : times(copies, holder);
    return [{ colour: index, label, amount }];
  });
}

function waiting({ holders, stuck }: Outcome): Content {
  if (!stuck || stuck.waiting.length === 0) return nothing;
  const { resource, needed, available } = stuck;
  const labels = stuck.waiting.flatMap(({ holder: colour, count }) => {
    const holder = holders[colour];
    return holder
      ? [{ colour, label: `${times(count, holder)}: ${bundleText(holder.shape)}${count > 1 ? " each" : ""}` }]
      : [];
  });
  const shortage =
    resource && `${resource}: ${rayAmount(resource, needed ?? 0)} needed, ${rayAmount(resource, available ?? 0)} there`;
  return html`<div class="left-over" part="waiting">
    <p class="changed"><b>Waiting</b> <span class="amounts">${shortage}</span></p>${chips(labels)}
  </div>`;
}

function nodesPanel(view: View, outcome: Outcome): Content {
  if (!outcome.nodes || outcome.holders.length === 0) return nothing;
  const asked = new Set(outcome.holders.flatMap(({ shape }) => Object.keys(shape)));
  const { items, pager } = paged(view, ["nodes"], "nodes", outcome.nodes, NODES_PER_PAGE);
  const body = html`<p class="hint">${outcome.stuck ? "At the moment when it is stuck." : "At the moment when it holds most."}</p>
    <ul class="nodes">${items.map((node) => nodeCard(node, holdings(outcome, node), asked))}</ul>
    ${pager} ${waiting(outcome)}`;
  return panel("placement", "On the nodes", body);
}

export const jobResults = (view: View, { outcome }: Report<"ray-job">): Content =>
  outcome ? html`${nodesPanel(view, outcome)}${holdersPanel(view, outcome)}` : nothing;
