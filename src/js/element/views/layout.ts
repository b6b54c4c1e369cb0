import { html, nothing, type TemplateResult } from "lit";
import { contextPanel } from "./context.js";
import { type Content, iconButton } from "./controls.js";
import { othersPanel } from "./others.js";
import { problemsPanel } from "./problems.js";
import { requestPanel } from "./request.js";
import { verdict, verdictShortcut } from "./verdict.js";
import type { View } from "./view.js";

/** While a field is half typed, the last pictures stay, faded, so that the page does not jump. */
function results(view: View): Content {
  const { analysis, lastRead } = view.session;
  if (!analysis) return nothing;
  const isStale = analysis.report.value === undefined && analysis.draft.lead === "form" && lastRead !== undefined;
  const pictures = view.editor.results?.(view, isStale ? lastRead : analysis.report) ?? nothing;
  if (pictures === nothing) return nothing;
  return html`<div class="pictures" ?inert=${isStale}>${pictures}</div>`;
}

function notice(view: View): TemplateResult {
  const { notice } = view;
  const link = (label: string, run: () => void) =>
    html`<button type="button" class="link" @click=${run}>${label}</button>`;
  return html`<div class="notices" role="status">
    ${
      notice
        ? html`<div class="notice" part="notice">
            <p>
              <span>${notice.text}</span>
              ${notice.action ? link(notice.action.label, notice.action.run) : nothing}
              ${notice.undoable ? link("Undo", () => view.travel("undo")) : nothing}
            </p>
            ${iconButton("remove", "Dismiss", () => view.say(undefined))}
          </div>`
        : nothing
    }
  </div>`;
}

export function layout(view: View): TemplateResult {
  const report = view.session.analysis?.report;
  const toResults = () => view.focus(["results"], ".problems [part=fix], .others [part=fix]");
  return html`
    <button type="button" class="skip" @click=${toResults}>Skip to the results</button>
    <div class="columns">
      <div class="column editors" part="editors">
        ${requestPanel(view)} ${(report && view.editor.editableResults?.(view, report)) ?? nothing}
        ${view.host.contextIsOpen() ? contextPanel(view) : nothing} ${verdictShortcut(view)}
      </div>
      <div id="results" class="column results" part="results" role="group" aria-label="Results" tabindex="-1">
        ${verdict(view)} ${problemsPanel(view)} ${othersPanel(view)} ${results(view)}
      </div>
    </div>
    ${notice(view)}`;
}
