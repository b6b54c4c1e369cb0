// What a request is checked against: the cluster, Hadoop's settings, and so on.

import { html, nothing, type TemplateResult } from "lit";
import { type Mode, modeOf, spareKey, withContextValue, withoutContext } from "../model/draft.js";
import { type Path, slotName } from "../model/paths.js";
import { type Content, notes, type Options, panel, segmented } from "./controls.js";
import { ownNotes } from "./fields.js";
import { textBeforeChanges } from "./queue-edits.js";
import { freshNode, nodesForm } from "./ray-forms.js";
import { givenSettings, settingsFiles } from "./settings.js";
import { textBox } from "./text-box.js";
import type { ClusterKey, View } from "./view.js";
import { inWords } from "./wording.js";
import { freshNodeManagers, freshPartition, nodeManagersForm, partitionsForm, resourceForm } from "./yarn-forms.js";

/** One way to give a part of the cluster. */
interface Way {
  readonly label: string;
  readonly fresh: unknown;
  draw(view: View, slot: Path): TemplateResult;
}

interface Section {
  readonly title: string;
  /** What is missed without it. */
  readonly without: string;
  readonly ways: Partial<Record<Mode, Way>>;
  /** Shown while it is not given. */
  offer?(view: View): Content;
}

function asText(view: View, key: ClusterKey, hint: string): TemplateResult {
  const slot = ["context", key];
  const value = view.get(slot);
  return textBox(view, {
    label: SECTIONS[key].title,
    hint,
    text: typeof value === "string" ? value : JSON.stringify(value, null, 2),
    source: key,
    problems: view.session.analysis?.report.problems,
    change: (text, typing) => view.set(slot, text, { typing }),
  });
}

const pasted = (key: ClusterKey, hint: string): Way => ({
  label: "Paste",
  fresh: "",
  draw: (view) => asText(view, key, hint),
});

const withNotes =
  (form: Way["draw"]): Way["draw"] =>
  (view, slot) =>
    html`${form(view, slot)}${ownNotes(view, slot)}`;

const SECTIONS: Record<ClusterKey, Section> = {
  nodes: {
    title: "Nodes",
    without: "Without nodes, only the request itself is checked.",
    ways: {
      listed: { label: "Compose", fresh: [freshNode], draw: nodesForm },
      pasted: pasted(
        "nodes",
        "Paste ray status -v, ray.nodes(), ray list nodes, a KubeRay manifest or the cluster launcher’s YAML.",
      ),
    },
  },
  cluster: {
    title: "Size",
    without: "Without the cluster’s size, nothing is worked out in megabytes or tried on nodes.",
    ways: {
      composed: { label: "Total", fresh: { memory: 102_400, vCores: 100 }, draw: withNotes(resourceForm) },
      listed: { label: "Nodes", fresh: [freshNodeManagers], draw: nodeManagersForm },
      pasted: pasted("cluster", "Paste the reply of /ws/v1/cluster/nodes or /ws/v1/cluster/metrics."),
    },
  },
  partitions: {
    title: "Labelled partitions",
    without: "Only needed when queues have shares of node labels, and the size is a total.",
    ways: { listed: { label: "Compose", fresh: [freshPartition], draw: partitionsForm } },
  },
  settings: {
    title: "Settings",
    without: "Without settings, a limit that Hadoop’s defaults would trip is only a warning.",
    ways: {
      composed: { label: "Defaults", fresh: {}, draw: withNotes(givenSettings) },
      listed: { label: "Files", fresh: [{ text: "" }], draw: settingsFiles },
    },
  },
  existing: {
    title: "Existing reservations",
    without: "The plan is taken to be empty.",
    ways: { pasted: pasted("existing", "Paste the reply of /ws/v1/cluster/reservation/list.") },
  },
  previous: {
    title: "Running configuration",
    without: "Give the file that runs now to check a refresh, and to see who gains and loses.",
    ways: { pasted: pasted("previous", "Paste the capacity-scheduler.xml that the ResourceManager runs now.") },
    offer: fileBeforeChanges,
  },
};

function fileBeforeChanges(view: View): Content {
  const before = textBeforeChanges(view);
  if (before === undefined) return nothing;
  const use = () => view.edit(withContextValue(view.draft, "previous", before));
  return html`<p class="fixes"><button type="button" class="fix" @click=${use}>Use the file as it was before these changes</button></p>`;
}

function switchTo(view: View, key: ClusterKey, mode: Mode | "none"): void {
  const draft = withoutContext(view.draft, key);
  const value = mode === "none" ? undefined : (draft.spare[spareKey(key, mode)] ?? SECTIONS[key].ways[mode]?.fresh);
  view.edit(value === undefined ? draft : withContextValue(draft, key, value));
}

function section(view: View, key: ClusterKey): TemplateResult {
  const { title, without, ways, offer } = SECTIONS[key];
  const slot = ["context", key];
  const value = view.get(slot);
  const isImplied = view.draft.implied[key] !== undefined;
  // A program may give a value that no form here has, which is then shown as JSON.
  const mode = value === undefined ? "none" : ways[modeOf(value)] ? modeOf(value) : "pasted";
  const body =
    mode === "none"
      ? html`<p class="hint">${isImplied ? "Taken from the request’s text." : without}</p>${offer?.(view)}${notes(view, slot)}`
      : (ways[mode]?.draw(view, slot) ?? asText(view, key, ""));
  const modes: Options = [
    ["none", isImplied ? "From the text" : "None"],
    ...Object.entries(ways).map(([mode, { label }]) => [mode, label] as const),
  ];
  return html`<div class="section" id="section-${key}" data-source=${key} role="group" aria-label=${title} tabindex="-1">
    <div class="subheading">
      <h3>${title}${view.isExample(key) ? html` <span class="tag">example</span>` : nothing}</h3>
      ${segmented(slotName(slot), `How to give: ${title}`, modes, mode, (mode) => switchTo(view, key, mode as Mode))}
    </div>
    ${body}
  </div>`;
}

/** Says that the verdict rests on an example's cluster, which is easy to miss under a request of one's own. */
export function exampleNote(view: View): Content {
  const borrowed = view.editor.cluster.filter((key) => view.isExample(key));
  if (borrowed.length === 0) return nothing;
  const names = inWords(
    borrowed.map((key) => (key === "cluster" ? "cluster size" : SECTIONS[key].title.toLowerCase())),
  );
  const drop = () => {
    const own = Object.entries(view.draft.context).filter(([key]) => !borrowed.includes(key as ClusterKey));
    view.edit({ ...view.draft, context: Object.fromEntries(own) }, { notice: `Dropped the example’s ${names}` });
  };
  return html`<p class="borrowed" part="example">
    <span>Checked against <b>the example’s ${names}</b>.</span>
    <button type="button" class="fix" @click=${drop}>Drop ${names === "cluster size" ? "it" : "them"}</button>
  </p>`;
}

export function contextPanel(view: View): Content {
  const { cluster } = view.editor;
  if (cluster.length === 0) return nothing;
  const sections = cluster.map((key) => section(view, key));
  return panel("context", "Cluster", sections, html`<slot name="cluster"></slot>`);
}
