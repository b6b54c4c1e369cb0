// Every queue in a row: its shares as they are written, to edit, and what they come to, to sort by.

import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { sort } from "../../api.js";
import { counted } from "../../counted.js";
import { breakable, type Content, type Options, paged, panel, segmented } from "./controls.js";
import { icon } from "./icons.js";
import { actionsRow, actionsToggle, addQueueButton } from "./queue-actions.js";
import type { Layout, Queue } from "./queue-edits.js";
import { missedSums, rebalanceButton, SHARES, shareInput } from "./queue-shares.js";
import type { View } from "./view.js";
import { percent, yarnAmount } from "./wording.js";
import { QUEUE_FRACTIONS, QUEUE_RESOURCES } from "./yarn-forms.js";

const COLUMNS = [...QUEUE_FRACTIONS, ...QUEUE_RESOURCES, ["forOneUser", "For one user"]] as const;
type Column = (typeof COLUMNS)[number][0];
type Sorting = { column?: Column; descending?: boolean };

/** All ten do not fit side by side, so these are shown first and the rest on request. */
const MAIN_COLUMNS: readonly Column[] = [
  "absoluteCapacity",
  "absoluteMaxCapacity",
  "effectiveMinCapacity",
  "effectiveMaxCapacity",
  "forOneUser",
];
const COLUMN_SETS: Options = [
  ["main", "What each gets"],
  ["other", "Other fields"],
];

function figure(layout: Layout, queue: Queue, label: string, column: Column) {
  if (column === "forOneUser") return label === "" ? queue.forOneUser?.limit : undefined;
  return layout.queues[queue.path]?.[label]?.[column];
}

function sorted(queues: readonly Queue[], layout: Layout, label: string, { column, descending }: Sorting): Queue[] {
  if (!column) return descending ? queues.toReversed() : [...queues];
  const cells = new Map(queues.map((queue) => [queue, figure(layout, queue, label, column)]));
  const resources = [...cells.values()].filter((cell) => typeof cell === "object");
  const ranks = new Map(sort("resource", resources).map((resource, rank) => [resource, rank + 1]));
  const rank = (queue: Queue) => {
    const cell = cells.get(queue);
    return (typeof cell === "object" ? ranks.get(cell) : cell) || 0;
  };
  return queues.toSorted((a, b) => (descending ? rank(b) - rank(a) : rank(a) - rank(b)));
}

function cell(layout: Layout, queue: Queue, label: string, column: Column): Content {
  const value = figure(layout, queue, label, column);
  if (typeof value !== "object") return value === undefined ? nothing : html`${percent(value)}`;
  const amounts = Object.entries(value);
  if (amounts.every(([, amount]) => !amount)) return html`<span class="hint">0</span>`;
  // A user's limit is 0 for whatever the calculator does not count.
  const shown = amounts.filter(([, amount]) => amount || column !== "forOneUser");
  const [memory, ...rest] = shown.map(([name, amount = 0]) => yarnAmount(name, amount));
  if (column === "forOneUser") rest.push(counted(queue.forOneUser?.defaultJobs ?? 0, "job"));
  return html`<span>${memory}</span> <span>${rest.join(" · ")}</span>`;
}

function header(view: View, column: Column | undefined, title: string): TemplateResult {
  const sorting = view.setting<Sorting>("sorting", {});
  const isSorted = sorting.column === column;
  const way = sorting.descending ? "descending" : "ascending";
  const choose = () => view.choose("sorting", { column, descending: isSorted ? !sorting.descending : Boolean(column) });
  return html`<th scope="col" rowspan="2" aria-sort=${isSorted && column ? way : nothing}>
    <button type="button" class="quiet" title=${column ?? "In the order of the tree"} @click=${choose}>
      ${title}${isSorted && column ? icon(sorting.descending ? "down" : "up") : nothing}
    </button>
  </th>`;
}

/** Rows hold their places while a share is being edited. */
function inOrder(view: View, layout: Layout, label: string, queues: readonly Queue[]): Queue[] {
  const rows = sorted(queues, layout, label, view.setting<Sorting>("sorting", {}));
  const pinned = view.setting<ReadonlyMap<string, number> | undefined>("pinned rows", undefined);
  const holds = pinned && rows.every(({ path }) => pinned.has(path));
  return holds ? rows.toSorted((a, b) => (pinned.get(a.path) ?? 0) - (pinned.get(b.path) ?? 0)) : rows;
}

export function queueTable(view: View, layout: Layout, label: string, queues: readonly Queue[]): TemplateResult {
  const set = view.setting("columns", "main");
  const columns = COLUMNS.filter(([column]) => MAIN_COLUMNS.includes(column) === (set === "main"));
  const rows = inOrder(view, layout, label, queues);
  const { items, pager } = paged(view, ["queue table"], "queues", rows);
  const sums = missedSums(view, queues, label);
  const row = (queue: Queue) => html`<tr>
      <th scope="row"><div class="queue-path">
        ${actionsToggle(view, queue)}
        <span>${queue.parent ? html`<span class="above">${breakable(queue.parent)}.</span><wbr />` : nothing}${queue.name}
          ${queue.stopped ? html`<span class="tag">stopped</span>` : nothing}</span>
      </div></th>
      ${SHARES.map((share) => html`<td>${queue.parent === null ? nothing : shareInput(view, queue, label, share, sums)}</td>`)}
      ${columns.map(([column]) => html`<td class="lines">${cell(layout, queue, label, column)}</td>`)}
    </tr>
    ${actionsRow(view, layout, queue, 1 + SHARES.length + columns.length)}`;
  const pin = () => view.choose("pinned rows", new Map(rows.map(({ path }, place) => [path, place])));
  const hasUserShares = set === "main" && label === "" && items.some(({ forOneUser }) => forOneUser);
  const body = html`<div class="scrolls">
      <table>
        <thead>
          <tr>
            ${header(view, undefined, "Queue")}<th scope="colgroup" colspan="2" class="written">As written</th>
            ${columns.map(([column, title]) => header(view, column, title))}
          </tr>
          <tr>${SHARES.map((share) => html`<th scope="col" class="written">${share}</th>`)}</tr>
        </thead>
        <tbody @focusin=${pin} @focusout=${() => view.choose("pinned rows", undefined)}>
          ${repeat(items, ({ path }) => path, row)}
        </tbody>
      </table>
    </div>
    ${pager} ${rebalanceButton(view, queues, label)}
    <div class="subheading">
      ${addQueueButton(view, layout)}
      ${hasUserShares ? html`<p class="hint">One user is alone on the cluster, and their jobs have masters of the default size.</p>` : nothing}
    </div>`;
  const choice = segmented("columns", "Columns", COLUMN_SETS, set, (chosen) => view.choose("columns", chosen));
  return panel(
    "queue-table",
    label ? `Queues on ${label}` : "Queues",
    body,
    html`<span class="tools">${choice}</span>`,
  );
}
