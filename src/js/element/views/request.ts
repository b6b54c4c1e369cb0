// The request itself: its form and its text, side by side.

import { html, nothing, type TemplateResult } from "lit";
import { ledByText, withPrintedText, withText } from "../model/draft.js";
import { type Content, iconButton, type Options, panel, remark, segmented } from "./controls.js";
import { exportButtons } from "./exports.js";
import { ownNotes } from "./fields.js";
import { requestChoice } from "./others.js";
import { rayResourceNames } from "./ray-forms.js";
import { textBox } from "./text-box.js";
import type { View } from "./view.js";

const APIS: Options = [
  ["python", "Python"],
  ["java", "Java"],
];
const TARGETS: Options = [
  ["task", "Task"],
  ["actor", "Actor"],
];

function choices(view: View): Content {
  if (view.editor.system !== "Ray" || view.editor.isProgram) return nothing;
  const choice = (key: string, label: string, options: Options, initial: string) =>
    segmented(key, label, options, view.context(key) ?? initial, (value) => view.set(["context", key], value));
  return html`${choice("api", "Ray API", APIS, "java")}
  ${view.kind === "call-options" ? choice("target", "What is called", TARGETS, "task") : nothing}`;
}

/** Says why `side` does not show what the other side says. */
function outOfStep(view: View, side: "form" | "text"): Content {
  const analysis = view.session.analysis;
  if (!analysis?.obstacle || analysis.draft.lead === side) return nothing;
  const rewrite = () =>
    view.edit(withPrintedText(view.draft), { notice: "Rewrote the text from the form", replaces: true });
  const reason = {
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
    label: `${view.editor.title} as text`,
    hint: `Paste or drop ${view.editor.takes ?? "JSON"}.`,
    text: view.draft.text,
    source: "input",
    problems: view.session.textProblems,
    change,
    fix: (fix) => view.fix(fix, ledByText(view.draft)),
  });
}

export function requestPanel(view: View): TemplateResult {
  const { title, form, options } = view.editor;
  const contextIsOpen = view.host.contextIsOpen();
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
    <div class="foot">
      ${options && contextIsOpen ? html`<div class="options">${options(view)}</div>` : nothing} ${exportButtons(view)}
    </div>`;
  return panel("request", title, body, tools);
}
