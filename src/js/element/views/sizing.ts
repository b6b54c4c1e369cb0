import { html, nothing } from "lit";
import type { Report } from "../../api.js";
import { bar } from "./bar.js";
import { type Content, panel, remark } from "./controls.js";
import type { View } from "./view.js";
import { resourceText, yarnAmount } from "./wording.js";

const REASONS = {
  raised: "Raised to the minimum allocation.",
  rounded: "Rounded up to a multiple of the minimum allocation.",
  cut: "Cut to the maximum allocation.",
  ignored: "Ignored by the default calculator.",
};

export function sizingResults(_: View, { outcome }: Report<"resource-sizing">): Content {
  if (!outcome) return nothing;
  const { asked, granted, changes, total, waste, ordinary } = outcome;
  const meter = (name: string) => {
    const [wanted = 0, given = 0] = [asked[name], granted[name]];
    const reason = changes.find(({ resource }) => resource === name)?.reason;
    const kept = Math.max(0, Math.min(wanted, given));
    return html`<div class="meter large">
      <span>Asked for ${yarnAmount(name, wanted)}</span><b>granted ${yarnAmount(name, given)}</b>
      ${bar(Math.max(wanted, given), [
        [kept, "colour-0"],
        [given - kept, "colour-3"],
      ])}
      ${reason ? html`<span>${REASONS[reason]}</span>` : nothing}
    </div>`;
  };
  const grant = html`${Object.keys(granted).map(meter)}
    <dl class="facts">
      <dt>All containers</dt><dd>${resourceText(total)}</dd>
      <dt><span class="swatch colour-3"></span> Wasted</dt><dd>${resourceText(waste)}</dd>
    </dl>`;
  const tone = ordinary.accepted ? "good" : "error";
  const asOrdinary = html`<p class="hint">The same size, as Spark or MapReduce would ask for it.</p>
    ${remark(tone, ordinary.granted ? `Granted ${resourceText(ordinary.granted)}.` : ordinary.reason)}`;
  return html`${panel("grant", "Each container", grant)}${panel("ordinary", "As an ordinary request", asOrdinary)}`;
}
