// What a request is checked against: the cluster, Hadoop's settings, and so on.

import { html, nothing, type TemplateResult } from "lit";
import type { Kind } from "../../api.js";
import { spareKey, withoutContext } from "../model/draft.js";
import { asFields, asText, type Path, slotName, withValue } from "../model/paths.js";
import { joinSettings } from "../model/settings-files.js";
import { type Content, notes, type Options, panel, segmented } from "./controls.js";
import { fieldRow, ownNotes } from "./fields.js";
import { freshNode, nodesForm } from "./ray-forms.js";
import { type OpenedFile, textBox } from "./text-box.js";
import type { View } from "./view.js";
import { inWords } from "./wording.js";
import { partitionsForm, resourceForm } from "./yarn-forms.js";

interface Section {
  readonly key: string;
  readonly title: string;
  /** What is missed without it. */
  readonly without: string;
  readonly paste?: string;
  /** Takes several files, where one would otherwise replace the text. */
  readonly add?: (view: View, files: readonly OpenedFile[]) => void;
  readonly compose?: { label: string; fresh: unknown; form(view: View, slot: Path): TemplateResult };
}

const NODES: Section = {
  key: "nodes",
  title: "Nodes",
  without: "Without nodes, only the request itself is checked.",
  paste: "Paste ray status -v, ray.nodes(), ray list nodes, a KubeRay manifest or the cluster launcher’s YAML.",
  compose: { label: "Compose", fresh: [freshNode], form: nodesForm },
};

const CLUSTER: Section = {
  key: "cluster",
  title: "Size",
  without: "Without the cluster’s total size, nothing is worked out in megabytes.",
  paste: "Paste the reply of /ws/v1/cluster/metrics or /ws/v1/cluster/nodes.",
  compose: { label: "Compose", fresh: { memory: 102_400, vCores: 100 }, form: resourceForm },
};

const PARTITIONS: Section = {
  key: "partitions",
  title: "Labelled partitions",
  without: "Only needed when queues have shares of node labels.",
  compose: { label: "Compose", fresh: [{ name: "", size: {} }], form: partitionsForm },
};

function givenSettings(view: View, slot: Path): TemplateResult {
  const entries = Object.entries(asFields(view.get(slot)));
  return html`<p class="hint">Hadoop’s defaults apply${entries.length > 0 ? ", with these keys on top:" : "."}</p>
    ${entries.length > 0 ? html`<pre>${entries.map(([key, value]) => `${key}=${asText(value)}\n`)}</pre>` : nothing}`;
}

function addSettings(view: View, files: readonly OpenedFile[]): void {
  // An example's keys would mix with the cluster's own.
  const written = view.isExample("settings") ? "" : asText(view.draft.context.settings);
  const fresh = files.filter(({ text }) => !written.includes(text.trim()));
  const names = inWords((fresh.length > 0 ? fresh : files).map(({ name }) => name));
  const joined = joinSettings(
    written,
    fresh.map(({ text }) => text),
  );
  if (fresh.length === 0) view.say(`There is nothing new in ${names}.`);
  else if (joined === undefined) view.say(`Could not add ${names}: the formats differ. Give all the settings as XML.`);
  else view.set(["context", "settings"], joined, { notice: `Added ${names}` });
}

const SETTINGS: Section = {
  key: "settings",
  title: "Settings",
  without: "Without settings, a limit that Hadoop’s defaults would trip is only a warning.",
  paste: "Paste or drop yarn-site.xml and capacity-scheduler.xml, or key=value lines. Each file is added to the text.",
  add: addSettings,
  compose: { label: "Defaults", fresh: {}, form: givenSettings },
};

const EXISTING: Section = {
  key: "existing",
  title: "Existing reservations",
  without: "The plan is taken to be empty.",
  paste: "Paste the reply of /ws/v1/cluster/reservation/list.",
};

const PREVIOUS: Section = {
  key: "previous",
  title: "Running configuration",
  without: "Give the file that runs now to check a refresh, and to see who gains and loses.",
  paste: "Paste the capacity-scheduler.xml that the ResourceManager runs now.",
};

const SECTIONS: Partial<Record<Kind, readonly Section[]>> = {
  "placement-group": [NODES],
  "call-options": [NODES],
  reservation: [CLUSTER, SETTINGS, EXISTING],
  "resource-sizing": [SETTINGS],
  "capacity-scheduler": [CLUSTER, PARTITIONS, SETTINGS, PREVIOUS],
};

function switchTo(view: View, { key, compose }: Section, mode: string): void {
  const draft = withoutContext(view.draft, key);
  const kept = draft.spare[spareKey(key, mode === "paste")];
  const value = mode === "none" ? undefined : (kept ?? (mode === "paste" ? "" : compose?.fresh));
  view.edit({ ...draft, context: asFields(withValue(draft.context, [key], value)) });
}

function section(view: View, described: Section): TemplateResult {
  const { key, title, without, paste, add, compose } = described;
  const slot = ["context", key];
  const value = view.get(slot);
  const isImplied = view.draft.implied[key] !== undefined;
  let mode = "paste";
  let body: TemplateResult;
  if (value === undefined) {
    mode = "none";
    body = html`<p class="hint">${isImplied ? "Taken from the request’s text." : without}</p>${notes(view, slot)}`;
  } else if (compose && typeof value !== "string") {
    mode = "compose";
    body = html`${compose.form(view, slot)}${Array.isArray(value) ? nothing : ownNotes(view, slot)}`;
  } else {
    body = textBox(view, {
      id: `text-${key}`,
      label: title,
      hint: paste ?? "",
      text: typeof value === "string" ? value : JSON.stringify(value, null, 2),
      source: key,
      problems: view.session.analysis?.report.problems,
      change: (text, typing) => view.set(slot, text, { typing }),
      add: add && ((files) => add(view, files)),
    });
  }
  const modes: Options = [
    ["none", isImplied ? "From the text" : "None"],
    ...(compose ? [["compose", compose.label] as const] : []),
    ...(paste ? [["paste", "Paste"] as const] : []),
  ];
  return html`<div class="section" id="section-${key}" role="group" aria-label=${title} tabindex="-1">
    <div class="subheading">
      <h3>${title}${view.isExample(key) ? html` <span class="tag">example</span>` : nothing}</h3>
      ${segmented(slotName(slot), `How to give: ${title}`, modes, mode, (mode) => switchTo(view, described, mode))}
    </div>
    ${body}
  </div>`;
}

/** Says that the verdict rests on an example's cluster, which is easy to miss under a request of one's own. */
export function exampleNote(view: View): Content {
  const borrowed = SECTIONS[view.kind]?.filter(({ key }) => view.isExample(key)) ?? [];
  if (borrowed.length === 0) return nothing;
  const names = inWords(borrowed.map(({ key, title }) => (key === "cluster" ? "cluster size" : title.toLowerCase())));
  const drop = () => {
    const own = Object.entries(view.draft.context).filter(([key]) => !borrowed.some((section) => section.key === key));
    view.edit({ ...view.draft, context: Object.fromEntries(own) }, { notice: `Dropped the example’s ${names}` });
  };
  return html`<p class="borrowed" part="example">
    <span>Checked against <b>the example’s ${names}</b>.</span>
    <button type="button" class="fix" @click=${drop}>Drop ${names === "cluster size" ? "it" : "them"}</button>
  </p>`;
}

export function contextPanel(view: View): Content {
  const sections = SECTIONS[view.kind];
  if (!sections) return nothing;
  const placeholder = asText(view.draft.implied.copies ?? 1);
  const copies =
    view.kind === "placement-group"
      ? html`<div class="section copies">
          ${fieldRow(view, ["context"], [{ key: "copies", label: "Copies of the group that run together", placeholder }])}
        </div>`
      : nothing;
  return panel("context", "Cluster", html`${sections.map((described) => section(view, described))}${copies}`);
}
