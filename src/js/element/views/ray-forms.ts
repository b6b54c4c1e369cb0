import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { STRATEGIES } from "../model/analysis.js";
import { asList, asText, type Path } from "../model/paths.js";
import { repeatOf } from "../model/shapes.js";
import { addButton, iconButton, typedIn } from "./controls.js";
import { type Field, fieldRow } from "./fields.js";
import { cardList, type Rows, rowLists } from "./rows.js";
import type { View } from "./view.js";

const RESOURCES: Rows = { key: "resources", noun: "resource", value: "quantity", isRay: true };
const LABELS: Rows = { key: "labels", noun: "label", value: "value", caption: "Labels" };
const SELECTOR: Rows = { ...LABELS, key: "selector", noun: "selector", caption: "Only on nodes with these labels" };
const TOPOLOGY: Rows = {
  key: "topologyStrategy",
  noun: "topology rule",
  value: "strategy",
  examples: ["label", "STRICT_PACK"],
  caption: "Topology",
};

const NAME: Field = { key: "name", label: "Name", placeholder: "optional" };
const STRATEGY: Field = { key: "strategy", label: "Strategy", options: STRATEGIES.map((name) => [name, name]) };
const LIFETIME: Field = {
  key: "lifetime",
  label: "Lifetime",
  options: [
    ["", "With the job"],
    ["detached", "Detached"],
  ],
};

const ONE_CPU = { resources: [{ name: "CPU", quantity: 1 }] };

export const rayResourceNames = html`<datalist id="ray-resources">
  ${["CPU", "GPU", "memory", "object_store_memory", "TPU"].map((name) => html`<option value=${name}></option>`)}
</datalist>`;

/** What only Python has is hidden for Java, unless it is filled in and so has to be removed. */
const isOffered = (view: View, slot: Path): boolean =>
  view.context("api") === "python" || !["", "[]"].includes(asText(view.get(slot)));

function repeatCount(view: View, row: Path, title: string): TemplateResult {
  const slot = [...row, "repeat"];
  const onlyDigits = (event: InputEvent) => /\D/.test(event.data ?? "") && event.preventDefault();
  return html`<label class="repeat"><span aria-hidden="true">×</span>
    <input part="input" inputmode="numeric" maxlength="7" placeholder="1" aria-label="Repeat count of ${title}"
      .value=${live(asText(view.get(slot)))} @beforeinput=${onlyDigits}
      @input=${(event: Event) => view.set(slot, typedIn(event).replace(/\D/g, ""), { typing: true })} />
  </label>`;
}

function bundles(view: View, group: Path): TemplateResult {
  const slot = [...group, "bundles"];
  const starts = [0];
  for (const row of asList(view.get(slot))) starts.push((starts.at(-1) ?? 0) + repeatOf(row));
  return cardList(view, slot, {
    noun: "bundle",
    fresh: ONE_CPU,
    title(index) {
      const [first = 0, end = 0] = starts.slice(index, index + 2);
      if (end === first) return "Unused bundle";
      return end - first === 1 ? `Bundle ${first}` : `Bundles ${first}–${end - 1}`;
    },
    aside: (row, title) => repeatCount(view, row, title),
    body: (row) => rowLists(view, row, isOffered(view, [...row, "selector"]) ? [RESOURCES, SELECTOR] : [RESOURCES]),
  });
}

/** The strategy comes after the bundles, so that its problems do not push them about while they are typed. */
export const groupForm = (view: View, slot: Path): TemplateResult => html`
  ${bundles(view, slot)}
  ${fieldRow(view, slot, isOffered(view, [...slot, "lifetime"]) ? [STRATEGY, NAME, LIFETIME] : [STRATEGY, NAME])}
  ${isOffered(view, [...slot, "topologyStrategy"]) ? rowLists(view, slot, [TOPOLOGY]) : nothing}`;

export const groupOptions = (view: View): TemplateResult =>
  fieldRow(
    view,
    ["context"],
    [{ key: "copies", label: "Copies that run together", placeholder: asText(view.draft.implied.copies ?? 1) }],
  );

export const bundleForm = (view: View, slot: Path): TemplateResult =>
  rowLists(view, slot, [{ ...RESOURCES, key: undefined }]);

export function callForm(view: View, slot: Path): TemplateResult {
  const group = [...slot, "group"];
  const selector = isOffered(view, [...slot, "labelSelector"]) ? [{ ...SELECTOR, key: "labelSelector" }] : [];
  const addGroup = () => {
    view.set(group, { strategy: "PACK", bundles: [ONE_CPU] });
    void view.focus([...group, "strategy"]);
  };
  const removeGroup = () => view.set(group, undefined, { notice: "Removed the placement group" });
  return html`
    ${fieldRow(view, slot, [NAME, { key: "concurrencyGroupName", label: "Concurrency group", placeholder: "default" }])}
    ${rowLists(view, slot, [{ ...RESOURCES, caption: "Resources" }, ...selector])}
    <div class="subheading">
      <h3>Placement group</h3>
      ${view.get(group) ? iconButton("remove", "Remove the placement group", removeGroup) : addButton("Run in a group", addGroup)}
    </div>
    ${fieldRow(view, slot, [{ key: "bundleIndex", label: "Bundle index", placeholder: "-1, for any bundle" }])}
    ${view.get(group) ? html`${bundles(view, group)}${fieldRow(view, group, [STRATEGY])}` : nothing}`;
}

export const freshNode = { resources: [{ name: "CPU", quantity: 8 }] };

export const nodesForm = (view: View, slot: Path): TemplateResult =>
  cardList(view, slot, {
    noun: "node type",
    fresh: freshNode,
    title: (index) => `Node type ${index}`,
    body: (node) => html`
      ${fieldRow(view, node, [
        NAME,
        { key: "count", label: "Nodes", placeholder: "1" },
        { key: "minCount", label: "Scales up from", placeholder: "fixed size" },
      ])}
      ${rowLists(view, node, [RESOURCES, { ...RESOURCES, key: "used", noun: "usage", caption: "In use" }, LABELS])}`,
  });
