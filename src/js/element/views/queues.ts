// A scheduler configuration's results: the tree as a picture, and what a refresh changes.

import { html, nothing, svg, type TemplateResult } from "lit";
import type { Problem, Report } from "../../api.js";
import { share } from "./bar.js";
import { colourClass } from "./colours.js";
import { type Content, inlineChoice, type Options, paged, panel, remark } from "./controls.js";
import { changesPanel } from "./queue-changes.js";
import type { Layout, Queue } from "./queue-edits.js";
import { rebalanceButton } from "./queue-shares.js";
import { queueTable } from "./queue-table.js";
import type { View } from "./view.js";
import { percent } from "./wording.js";

const DEEPEST_INDENT = 6;

function chosenQueues(view: View, layout: Layout): [label: string, queues: Queue[]] {
  const chosen = view.setting("label", "");
  const label = layout.labels.includes(chosen) ? chosen : "";
  return [label, layout.tree.filter(({ path }) => layout.queues[path]?.[label])];
}

function labelChoice(view: View, layout: Layout, label: string): Content {
  if (layout.labels.length < 2) return nothing;
  const options: Options = layout.labels.map((name) => [name, name || "No label"]);
  return html`<span class="tools">${inlineChoice("Label", options, label, (name) => view.choose("label", name))}</span>`;
}

/** Each queue's guarantee lies under its parent's, after those of its elder siblings. */
function treePanel(view: View, layout: Layout): TemplateResult {
  const [label, queues] = chosenQueues(view, layout);
  const parents = new Map<string | null, { next: number; depth: number; colour: number }>();
  let branches = 0;
  let widest = 1;
  const rows = queues.map((queue) => {
    const { absoluteCapacity = 0, absoluteMaxCapacity = 0 } = layout.queues[queue.path]?.[label] ?? {};
    const parent = parents.get(queue.parent) ?? { next: 0, depth: -1, colour: 0 };
    const [start, depth] = [parent.next, parent.depth + 1];
    const colour = depth === 1 ? branches++ : parent.colour;
    parent.next += absoluteCapacity || 0;
    widest = Math.max(widest, parent.next);
    parents.set(queue.path, { next: start, depth, colour });
    return { queue, start, depth, colour, guarantee: absoluteCapacity, maximum: absoluteMaxCapacity };
  });
  const { items, pager } = paged(view, ["queue tree"], "queues in the tree", rows);
  const line = ({ queue, start, depth, colour, guarantee, maximum }: (typeof rows)[number]) => {
    const tint = depth === 0 ? "taken" : colourClass(colour);
    const reach = Math.min(maximum, 1);
    const excess = Math.min(guarantee, start + guarantee - 1);
    return html`<li aria-level=${depth + 1}>
      <span class="queue-name depth-${Math.min(depth, DEEPEST_INDENT)}" title=${queue.path}>
        ${queue.name}${queue.stopped ? html` <span class="tag">stopped</span>` : nothing}
      </span>
      <svg class="bar" aria-hidden="true">
        <rect class="reach ${tint}" x=${share(Math.min(start, 1 - reach), widest)} width=${share(reach, widest)} height="100%" />
        <rect class=${tint} x=${share(start, widest)} width=${share(guarantee, widest)} height="100%" />
        ${excess > 0.001 ? svg`<rect class="excess" x=${share(start + guarantee - excess, widest)} width=${share(excess, widest)} height="100%" />` : nothing}
      </svg>
      <span class="amounts"><b>${percent(guarantee)}</b> to ${percent(maximum)}</span>
    </li>`;
  };
  const body = html`<p class="hint">Guarantee (solid) and maximum (pale), of the ${label ? "partition" : "cluster"}.</p>
    ${layout.certain ? nothing : remark("warning", "These figures rest on something that cannot be read here, so they may be wrong.")}
    <ul class="tree">${items.map(line)}</ul>${pager}`;
  return panel("queue-tree", "Queue tree", body, labelChoice(view, layout, label));
}

export const queueResults = (view: View, { outcome }: Report<"capacity-scheduler">): Content =>
  outcome ? html`${changesPanel(view, outcome)}${treePanel(view, outcome)}` : nothing;

export const queueEditor = (view: View, { outcome }: Report<"capacity-scheduler">): Content =>
  outcome ? queueTable(view, outcome, ...chosenQueues(view, outcome)) : nothing;

export function queueFix(view: View, { outcome }: Report<"capacity-scheduler">, problem: Problem): Content {
  if (!outcome) return nothing;
  const [label, queues] = chosenQueues(view, outcome);
  return rebalanceButton(view, queues, label, problem);
}
