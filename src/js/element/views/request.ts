// The request itself: its form and its text, side by side.

import { html, nothing, type TemplateResult } from "lit";
import { formats, type Kind, print } from "../../api.js";
import { withoutContext, withPrintedText, withText } from "../model/draft.js";
import type { Path } from "../model/paths.js";
import { type Content, iconButton, type Options, panel, remark, segmented } from "./controls.js";
import { ownNotes } from "./fields.js";
import { icon } from "./icons.js";
import { requestChoice } from "./others.js";
import { bundleForm, callForm, groupForm, rayResourceNames } from "./ray-forms.js";
import { textBox } from "./text-box.js";
import type { View } from "./view.js";
import { queueForm, requestForm, reservationForm, resourceForm, sizingForm } from "./yarn-forms.js";

interface Editor {
  readonly title: string;
  readonly form?: (view: View, slot: Path) => TemplateResult;
  /** What can be pasted, when it is more than JSON. */
  readonly takes?: string;
  readonly isRay?: boolean;
}

export const EDITORS: Record<Kind, Editor> = {
  "placement-group": {
    title: "Placement group",
    form: groupForm,
    takes: "a Python script, Serve or KubeRay YAML, a line from ray status or a log, or JSON",
    isRay: true,
  },
  bundle: { title: "Bundle", form: bundleForm, isRay: true },
  "call-options": { title: "Call", form: callForm, takes: ".options(…), @ray.remote(…) or JSON", isRay: true },
  resource: { title: "Resource", form: resourceForm },
  "reservation-request": { title: "Reservation request", form: requestForm },
  reservation: { title: "Reservation", form: reservationForm, takes: "a REST body, as JSON or XML" },
  "resource-sizing": { title: "Sizing", form: sizingForm },
  "queue-configurations": { title: "Queue record", form: queueForm },
  "capacity-scheduler": {
    title: "Scheduler configuration",
    takes: "capacity-scheduler.xml, key=value lines, a /scheduler-conf reply or Ambari’s JSON",
  },
};

const APIS: Options = [
  ["python", "Python"],
  ["java", "Java"],
];
const TARGETS: Options = [
  ["task", "Task"],
  ["actor", "Actor"],
];
const FORMAT_NAMES: Record<string, string> = {
  python: "Python",
  java: "Java",
  xml: "XML",
  json: "JSON",
  properties: "key=value",
};

function choices(view: View): Content {
  if (!EDITORS[view.kind].isRay) return nothing;
  const choice = (key: string, label: string, options: Options, initial: string) =>
    segmented(key, label, options, view.context(key) ?? initial, (value) => view.set(["context", key], value));
  return html`${choice("api", "Ray API", APIS, "java")}
  ${view.kind === "call-options" ? choice("target", "What is called", TARGETS, "task") : nothing}`;
}

function exportButtons(view: View): TemplateResult {
  const copy = async (format: ReturnType<typeof formats>[number], name: string) => {
    await view.session.caughtUp;
    const value = view.session.analysis?.report.value;
    if (value === undefined) return view.say("There is nothing to copy until every field can be read.");
    try {
      await navigator.clipboard.writeText(print(view.kind, value, format));
      view.say(`Copied as ${name}`);
    } catch (error) {
      view.say(
        isSecureContext ? `Could not copy. ${(error as Error).message}` : "Copying needs a page served over HTTPS.",
      );
    }
  };
  return html`<div class="exports" part="exports" role="group" aria-label="Copy as">
    <span aria-hidden="true">${icon("copy")}Copy as</span>
    ${formats(view.kind).map((format) => {
      const name = FORMAT_NAMES[format] ?? format;
      return html`<button type="button" aria-label="Copy as ${name}" @click=${() => copy(format, name)}>${name}</button>`;
    })}
  </div>`;
}

/** Says why `side` does not show what the other side says. */
function outOfStep(view: View, side: "form" | "text"): Content {
  const analysis = view.session.analysis;
  if (!analysis?.obstacle || analysis.draft.lead === side) return nothing;
  const rewrite = () => view.edit(withPrintedText(view.draft), { notice: "Rewrote the text from the form" });
  const useAsNodes = () => {
    const draft = withoutContext(withPrintedText(view.draft), "nodes");
    view.edit(
      { ...draft, context: { ...draft.context, nodes: view.draft.text } },
      { notice: "Moved the text to Nodes" },
    );
  };
  const reason = {
    cluster: html`The text describes a cluster, and has no request of this kind.
      <button type="button" class="fix" @click=${useAsNodes}>Use it as the nodes</button>`,
    unreadable: `This follows the ${analysis.draft.lead} again once that can be read.`,
    computed: "Part of this request is only known when the program runs, so edit it in the text.",
    unwritable: html`The text cannot take this change as it is written, so it is left alone and the form is checked.
      <button type="button" class="fix" @click=${rewrite}>Rewrite the text</button>`,
  }[analysis.obstacle];
  return remark("neutral", reason);
}

function requestText(view: View): TemplateResult {
  const change = (text: string, typing: boolean) =>
    view.edit(withText(view.draft, text), { typingIn: typing ? "text" : undefined });
  return textBox(view, {
    id: "text-input",
    label: `${EDITORS[view.kind].title} as text`,
    hint: `Paste or drop ${EDITORS[view.kind].takes ?? "JSON"}.`,
    text: view.draft.text,
    source: "input",
    problems: view.session.textProblems,
    change,
    fix: (fix) => view.fix(fix, withText(view.draft, view.draft.text)),
  });
}

export function requestPanel(view: View, contextIsOpen: boolean): TemplateResult {
  const { title, form } = EDITORS[view.kind];
  const { history, analysis } = view.session;
  const tools = html`${contextIsOpen ? choices(view) : nothing}
    <span class="tools">
      ${iconButton("undo", "Undo", () => view.travel("undo"), history.canUndo)}
      ${iconButton("redo", "Redo", () => view.travel("redo"), history.canRedo)}
    </span>`;

  const body = html`
    <div class="sides">
      ${
        form
          ? html`<div class="side form" part="form">
              ${requestChoice(view)} ${outOfStep(view, "form")}
              <fieldset id="form" class="stack" ?disabled=${analysis?.obstacle === "computed"}>
                ${form(view, ["form"])} ${view.kind === "bundle" ? nothing : ownNotes(view, ["form"])} ${rayResourceNames}
              </fieldset>
            </div>`
          : nothing
      }
      <div class="side text">${requestText(view)} ${outOfStep(view, "text")}</div>
    </div>
    ${exportButtons(view)}`;
  return panel("request", title, body, tools);
}
