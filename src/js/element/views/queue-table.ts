// The nine fields of every queue, sortable, with the written shares open to editing.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { type Report, sort } from "../../api.js";
import { slotName } from "../model/paths.js";
import { paged, panel, typedIn } from "./controls.js";
import { icon } from "./icons.js";
import type { View } from "./view.js";
import { percent, yarnAmount } from "./wording.js";
import { QUEUE_FRACTIONS, QUEUE_RESOURCES } from "./yarn-forms.js";

export type Layout = NonNullable<Report<"capacity-scheduler">["outcome"]>;
export type Queue = Layout["tree"][number];
type Column = (typeof QUEUE_FRACTIONS | typeof QUEUE_RESOURCES)[number][0];
type Sorting = { column?: Column; descending?: boolean };

const SHARES = [
  ["capacity", "capacity"],
  ["maximum", "maximum-capacity"],
] as const;

function sorted(queues: readonly Queue[], layout: Layout, label: string, { column, descending }: Sorting): Queue[] {
  if (!column) return descending ? queues.toReversed() : [...queues];
  const cells = new Map(queues.map((queue) => [queue, layout.queues[queue.path]?.[label]?.[column]]));
  const resources = [...cells.values()].filter((cell) => typeof cell === "object");
  const ranks = new Map(sort("resource", resources).map((resource, rank) => [resource, rank]));
  const rank = (queue: Queue) => {
    const cell = cells.get(queue);
    return (typeof cell === "object" ? ranks.get(cell) : cell) || 0;
  };
  return queues.toSorted((a, b) => (descending ? rank(b) - rank(a) : rank(a) - rank(b)));
}

function shareInput(view: View, queue: Queue, label: string, [part, suffix]: (typeof SHARES)[number]): TemplateResult {
  const key = `yarn.scheduler.capacity.${queue.path}.${label ? `accessible-node-labels.${label}.` : ""}${suffix}`;
  const problem = view.findings(["form", key])[0]?.problem;
  const written = queue.shares[label]?.[part];
  // The field shows what was typed while it has the focus, since the report may lag or trim it.
  const typing = view.setting<{ key?: string; text?: string }>("share", {});
  const type = (event: Event) => {
    const value = typedIn(event);
    view.choose("share", { key, text: value });
    view.change([{ op: "set", path: [key], value }], { typingIn: key });
  };
  const leave = () => {
    if (typing.key === key && typing.text === "") view.change([{ op: "remove", path: [key] }], { typingIn: key });
    view.choose("share", {});
  };
  return html`<td><input id=${slotName(["form", key])} class=${problem?.severity ?? ""} part="input" autocomplete="off"
    spellcheck="false" aria-label="${suffix} of ${queue.path}" aria-invalid=${problem?.severity === "error"}
    title=${problem?.message ?? nothing} placeholder="unset" size="5"
    .value=${live((typing.key === key ? typing.text : written) ?? "")} @input=${type} @blur=${leave} /></td>`;
}

export function queueTable(view: View, layout: Layout, label: string, queues: readonly Queue[]): TemplateResult {
  const sorting = view.setting<Sorting>("sorting", {});
  // Rows hold their places while one is being edited.
  const pinned = view.setting<readonly string[] | undefined>("pinned rows", undefined);
  const byPath = pinned && new Map(queues.map((queue) => [queue.path, queue]));
  const rows = pinned?.flatMap((path) => byPath?.get(path) ?? []) ?? sorted(queues, layout, label, sorting);
  const { items, pager } = paged(view, ["queue table"], "queues", rows);

  const header = (column: Column | undefined, title: string) => {
    const isSorted = sorting.column === column;
    const way = sorting.descending ? "descending" : "ascending";
    const choose = () =>
      view.choose("sorting", { column, descending: isSorted ? !sorting.descending : Boolean(column) });
    return html`<th scope="col" rowspan="2" aria-sort=${isSorted && column ? way : nothing}>
      <button type="button" class="quiet" title=${column ?? "In the order of the tree"} @click=${choose}>
        ${title}${isSorted && column ? icon(sorting.descending ? "down" : "up") : nothing}
      </button>
    </th>`;
  };
  const row = (queue: Queue) => {
    const fields = layout.queues[queue.path]?.[label];
    const amounts = (key: (typeof QUEUE_RESOURCES)[number][0]) => {
      const entries = Object.entries(fields?.[key] ?? {});
      if (entries.every(([, amount]) => !amount)) return html`<span class="hint">0</span>`;
      return entries.map(([name, amount = 0]) => html`<span>${yarnAmount(name, amount)}</span> `);
    };
    return html`<tr>
      <th scope="row">${queue.path}</th>
      ${SHARES.map((share) => (queue.parent === null ? html`<td></td>` : shareInput(view, queue, label, share)))}
      ${QUEUE_FRACTIONS.map(([key]) => html`<td>${percent(fields?.[key] ?? 0)}</td>`)}
      ${QUEUE_RESOURCES.map(([key]) => html`<td class="lines">${amounts(key)}</td>`)}
    </tr>`;
  };
  const paths = () => rows.map(({ path }) => path);
  const body = html`<div class="scrolls">
      <table>
        <thead>
          <tr>
            ${header(undefined, "Queue")}<th scope="colgroup" colspan="2" class="written">As written</th>
            ${[...QUEUE_FRACTIONS, ...QUEUE_RESOURCES].map(([column, title]) => header(column, title))}
          </tr>
          <tr>${SHARES.map(([part]) => html`<th scope="col" class="written">${part}</th>`)}</tr>
        </thead>
        <tbody @focusin=${() => view.choose("pinned rows", paths())} @focusout=${() => view.choose("pinned rows", undefined)}>
          ${repeat(items, ({ path }) => path, row)}
        </tbody>
      </table>
    </div>
    ${pager}`;
  return panel("queue-table", label ? `Queues on ${label}` : "Queues", body);
}
