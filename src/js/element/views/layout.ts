import { html, nothing, type TemplateResult } from "lit";
import type { Kind, Report } from "../../api.js";
import { contextPanel } from "./context.js";
import { type Content, iconButton } from "./controls.js";
import { othersPanel } from "./others.js";
import { callResults, placementResults } from "./placement.js";
import { problemsPanel } from "./problems.js";
import { queueEditor, queueResults } from "./queues.js";
import { requestPanel } from "./request.js";
import { reservationResults } from "./reservation.js";
import { sizingResults } from "./sizing.js";
import { verdict, verdictShortcut } from "./verdict.js";
import type { View } from "./view.js";

type Drawings = { [K in Kind]?: (view: View, report: Report<K>) => Content };

const RESULTS: Drawings = {
  "placement-group": placementResults,
  "call-options": callResults,
  reservation: reservationResults,
  "resource-sizing": sizingResults,
  "capacity-scheduler": queueResults,
};

/** Results that are edited too, and so stand with the editors, where problems coming and going do not move them. */
const EDITABLE_RESULTS: Drawings = { "capacity-scheduler": queueEditor };

function draw<K extends Kind>(drawings: Drawings, kind: K, view: View): Content {
  const report = view.session.analysis?.report as Report<K> | undefined;
  return (report && drawings[kind]?.(view, report)) ?? nothing;
}

function notice(view: View): TemplateResult {
  const { notice } = view;
  const undo = html`<button type="button" class="link" @click=${() => view.travel("undo")}>Undo</button>`;
  return html`<div class="notices" role="status">
    ${
      notice
        ? html`<div class="notice" part="notice">
            <span>${notice.text}</span>${notice.undoable ? undo : nothing}
            ${iconButton("remove", "Dismiss", () => view.say(undefined))}
          </div>`
        : nothing
    }
  </div>`;
}

export const layout = (view: View, contextIsOpen: boolean): TemplateResult => html`
  <div class="columns">
    <div class="column editors" part="editors">
      ${requestPanel(view, contextIsOpen)} ${draw(EDITABLE_RESULTS, view.kind, view)}
      ${contextIsOpen ? contextPanel(view) : nothing} ${verdictShortcut(view)}
    </div>
    <div id="results" class="column results" part="results" role="group" aria-label="Results" tabindex="-1">
      ${verdict(view)} ${problemsPanel(view)} ${othersPanel(view)} ${draw(RESULTS, view.kind, view)}
    </div>
  </div>
  ${notice(view)}`;
