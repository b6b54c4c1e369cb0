// Names the cluster in use, and switches to another.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { EDITORS } from "../src/js/element/views/editors.js";
import { icon } from "../src/js/element/views/icons.js";
import {
  addCluster,
  clusterOf,
  clustersFor,
  deleteCluster,
  isEmpty,
  NO_PART,
  saveCluster,
  useInEveryTab,
} from "./clusters.js";
import { keepEarlier } from "./earlier.js";
import { choosing, menu, menuItem } from "./menu.js";
import type { Cluster } from "./storage.js";
import type { Tab } from "./tab.js";

function unnamed({ kind, editor: { draft } }: Tab): string {
  const has = (context: object) => EDITORS[kind].cluster.some((key) => key in context);
  if (has(draft.context)) return "The example’s cluster";
  return has(draft.implied) ? "The text’s cluster" : "No cluster";
}

/** `changed` is called once the clusters have changed. */
export function clusterMenu(tab: Tab, changed: () => void): TemplateResult {
  const { kind } = tab;
  const current = clusterOf(kind);
  const use = (cluster: Cluster) => {
    useInEveryTab(cluster);
    tab.dropExampleCluster();
    changed();
  };
  const choice = (cluster: Cluster) => html`<button type="button" aria-pressed=${cluster === current}
    @click=${choosing(() => use(cluster))}>${icon("chosen")}${cluster.name || "Unnamed"}</button>`;
  const actions = (cluster: Cluster) => {
    const rename = ({ target }: Event) => {
      saveCluster({ ...cluster, name: (target as HTMLInputElement).value });
      changed();
    };
    const discard = () => {
      if (!isEmpty(cluster)) keepEarlier({ cluster });
      deleteCluster(cluster);
      changed();
    };
    return html`${menuItem(html`${icon("copy")}Duplicate`, () => use(addCluster(kind, cluster, cluster.name)))}
      ${menuItem(html`${icon("remove")}Delete`, discard)}
      <hr />
      <label>Name of this cluster<input .value=${live(cluster.name)} maxlength="80" @input=${rename} /></label>`;
  };
  const all = clustersFor(kind);
  const content = html`<p>Every ${EDITORS[kind].system} tab uses the cluster that you describe or choose.</p>
    ${all.map(choice)}
    <hr />
    ${menuItem(html`${icon("add")}New cluster`, () => use(addCluster(kind, NO_PART)))} ${current ? actions(current) : nothing}`;
  return menu({ id: "cluster-menu", label: current ? current.name || "Unnamed" : unnamed(tab), content });
}
