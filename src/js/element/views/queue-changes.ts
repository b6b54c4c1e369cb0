// Who gains and who loses in a refresh.

import { html, nothing, type TemplateResult } from "lit";
import { breakable, type Content, paged, panel } from "./controls.js";
import type { Layout } from "./queue-edits.js";
import type { View } from "./view.js";
import { percent, yarnAmount } from "./wording.js";

type Change = NonNullable<Layout["changes"]>[number];

const LIMITS = [
  ["Guarantee", "effectiveMinCapacity"],
  ["Maximum", "effectiveMaxCapacity"],
] as const;

function gains({ before, after }: Change, [title, field]: (typeof LIMITS)[number]): Content {
  const [was, is] = [before?.[field], after?.[field]];
  const differences = Object.keys({ ...was, ...is }).map(
    (name) => [name, (is?.[name] ?? 0) - (was?.[name] ?? 0)] as const,
  );
  const part = (verb: string, sign: number) => {
    const amounts = differences.filter(([, by]) => by * sign > 0).map(([name, by]) => yarnAmount(name, by * sign));
    return amounts.length > 0 ? html` <span class=${verb}>${verb} ${amounts.join(" · ")}</span>` : nothing;
  };
  if (differences.every(([, by]) => by === 0)) return nothing;
  return html`<p class="amounts">${title}${part("gains", 1)}${part("loses", -1)}</p>`;
}

function line(change: Change): TemplateResult {
  const { path, label, before, after } = change;
  const range = (fields: Change["before"], missing: string) =>
    fields ? `${percent(fields.absoluteCapacity ?? 0)} to ${percent(fields.absoluteMaxCapacity ?? 0)}` : missing;
  return html`<li>
    <p class="changed">
      <b>${breakable(path)}${label ? ` on ${label}` : ""}</b>
      <span class="amounts">${range(before, "new")} → <b>${range(after, "removed")}</b></span>
    </p>
    ${LIMITS.map((limit) => gains(change, limit))}
  </li>`;
}

export function changesPanel(view: View, { changes }: Layout): Content {
  if (!changes) return nothing;
  const { items, pager } = paged(view, ["changes"], "changes", changes);
  const body =
    changes.length > 0
      ? html`<ul class="lined">${items.map(line)}</ul>${pager}`
      : html`<p class="hint">No guarantee or maximum moves.</p>`;
  return panel("changes", "What the refresh changes", body);
}
