import { html, nothing } from "lit";
import type { Report } from "../../api.js";
import { counted } from "../../counted.js";
import { swatch } from "./colours.js";
import { type Content, paged, panel, segmented } from "./controls.js";
import { orderPanel } from "./order.js";
import { type Span, timeline } from "./timeline.js";
import type { View } from "./view.js";
import { numeral, resourceText, yarnAmount, zoneOf } from "./wording.js";
import { stageName } from "./yarn-forms.js";

type ReservationReport = Report<"reservation">;
type Outcome = NonNullable<ReservationReport["outcome"]>;

const DAY = 86_400_000;

function clock(timeZone: string, withDay: boolean): (time: number) => string {
  const day = withDay ? ({ month: "short", day: "numeric" } as const) : {};
  const format = new Intl.DateTimeFormat("en", {
    timeZone,
    ...day,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  // A Java long reaches further than a Date.
  return (time) => (Number.isNaN(new Date(time).getTime()) ? numeral(time) : format.format(time));
}

function timelinePanel(
  view: View,
  { arrival, deadline }: NonNullable<ReservationReport["value"]>,
  outcome: Outcome,
): Content {
  const { capacity, userLimit, shortage } = outcome;
  const [existing, stages] = [outcome.existing ?? [], outcome.stages ?? []];
  if (!capacity || deadline <= arrival) return nothing;
  const resource = view.setting("resource", shortage?.resource ?? "memory");
  const zone = zoneOf(view.draft);
  const timeText = clock(zone, deadline - arrival >= DAY);
  const spans = (loads: typeof existing): Span[] =>
    loads.map((load) => ({ start: load.start, end: load.end, amount: load[resource] ?? 0 }));
  const limit = (name: string, amount = 0) => [amount, `${name}: ${yarnAmount(resource, amount)}`] as const;
  const limits = [limit("Plan", capacity[resource]), ...(userLimit ? [limit("One user", userLimit[resource])] : [])];

  const { items, start, pager } = paged(view, ["timeline"], "placed stages", stages);
  const entry = (loads: typeof existing, offset: number) => {
    const [first, last] = [loads[0], loads.at(-1)];
    const peak = spans(loads).reduce((most, { amount }) => Math.max(most, amount), 0);
    const when = first && last && `${timeText(first.start)}–${timeText(last.end)}, up to ${yarnAmount(resource, peak)}`;
    return html`<dt>${swatch(start + offset)} ${stageName(start + offset)}</dt><dd>${when ?? "not placed"}</dd>`;
  };
  const short = (found: NonNullable<typeof shortage>) =>
    `${timeText(found.time)}: needs ${yarnAmount(found.resource, found.needed)}, with ${numeral(found.free)} free`;
  const body = html`<p class="hint">From ${clock(zone, true)(arrival)} (${zone}).</p>
    ${timeline({
      from: arrival,
      to: deadline,
      existing: spans(existing),
      stages: stages.map(spans),
      limits,
      shortAt: shortage?.time,
      description: `Use of ${resource} from arrival to deadline. ${limits.map(([, label]) => label).join(". ")}.`,
      timeText,
    })}
    <dl class="facts">
      ${items.map(entry)}
      ${existing.length > 0 ? html`<dt><span class="swatch taken"></span> Existing</dt><dd>reserved before this</dd>` : nothing}
      ${shortage ? html`<dt class="short">Runs short</dt><dd>${short(shortage)}</dd>` : nothing}
    </dl>
    ${pager}`;
  const options = Object.keys(capacity).map(
    (name) => [name, { memory: "Memory", vCores: "Vcores" }[name] ?? name] as const,
  );
  const choice = segmented("resource", "Resource to draw", options, resource, (name) => view.choose("resource", name));
  return panel("timeline", "Timeline", body, html`<span class="tools">${choice}</span>`);
}

export function reservationResults(view: View, { value, outcome }: ReservationReport): Content {
  if (!value || !outcome) return nothing;
  const describe = (index: number) => {
    const { numContainers = 0, concurrency = 1, capability = {} } = value.requests[index] ?? {};
    return `${counted(numContainers, "container")} · gang ${numeral(concurrency)} · ${resourceText(capability)}`;
  };
  return html`${timelinePanel(view, value, outcome)}
  ${orderPanel(view, {
    title: "Sorted order",
    hint: "As Hadoop compares requests. Ordered stages still run as written.",
    order: outcome.order,
    decidedBy: outcome.decidedBy,
    name: ([index = 0]) => stageName(index),
    describe,
    colour: (index) => index,
  })}`;
}
