// One of the files in a context, which opens to its text.

import { html, nothing, type TemplateResult } from "lit";
import { type Path, slotName } from "../model/paths.js";
import { severityIcon } from "./controls.js";
import { icon } from "./icons.js";
import type { View } from "./view.js";

interface FileCard {
  readonly title: TemplateResult;
  readonly isOpen?: boolean;
  readonly body: TemplateResult;
  readonly tools: TemplateResult;
}

export function fileCard(view: View, slot: Path, { title, isOpen, body, tools }: FileCard): TemplateResult {
  const severity = view.findings(slot)[0]?.problem.severity;
  return html`<li class="file" id=${slotName(slot)} tabindex="-1">
    <details ?open=${isOpen}>
      <summary>
        ${icon("next")}${title}
        ${severity ? html`<span class="note ${severity}">${severityIcon(severity)}</span>` : nothing}
      </summary>
      ${body}
    </details>
    <span class="tools">${tools}</span>
  </li>`;
}
