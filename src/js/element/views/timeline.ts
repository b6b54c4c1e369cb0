// A reservation over time: its stages stacked on the existing load, under the plan's capacity.

import { html, nothing, svg, type TemplateResult } from "lit";
import { share } from "./bar.js";
import { colourClass } from "./colours.js";

export interface Span {
  readonly start: number;
  readonly end: number;
  readonly amount: number;
}

export interface Chart {
  readonly from: number;
  readonly to: number;
  readonly existing: readonly Span[];
  readonly stages: readonly (readonly Span[])[];
  readonly limits: readonly (readonly [amount: number, label: string])[];
  readonly shortAt: number | undefined;
  readonly description: string;
  timeText(time: number): string;
}

/** The chart is sampled in this many columns, so its cost does not grow with the number of spans times stages. */
const COLUMNS = 480;
const HEIGHT = 100;
const HEADROOM = 1.16;

/** Raises `tops` by a layer, and gives the layer's pieces. */
function stack(tops: number[], spans: readonly Span[], { from, to }: Chart) {
  const column = (time: number) => Math.min(COLUMNS, Math.max(0, Math.round(((time - from) / (to - from)) * COLUMNS)));
  const pieces: { left: number; right: number; base: number; amount: number }[] = [];
  let reached = 0;
  for (const { start, end, amount } of spans) {
    const left = Math.max(column(start), reached);
    reached = Math.min(COLUMNS, Math.max(column(end), column(start) + 1, reached));
    for (let at = left; at < reached; at++) {
      const base = tops[at] ?? 0;
      tops[at] = base + amount;
      const last = pieces.at(-1);
      if (last?.right === at && last.base === base && last.amount === amount) last.right++;
      else pieces.push({ left: at, right: at + 1, base, amount });
    }
  }
  return pieces;
}

export function timeline(chart: Chart): TemplateResult {
  const tops: number[] = [];
  const layers = [chart.existing, ...chart.stages].map((spans) => stack(tops, spans, chart));
  const highest = HEADROOM * Math.max(1, ...Object.values(tops), ...chart.limits.map(([amount]) => amount));
  const scaled = (amount: number) => (amount / highest) * HEIGHT;
  const shapes = layers.map((pieces, layer) => {
    const outline = pieces.map(
      ({ left, right, base, amount }) =>
        `M${left} ${HEIGHT - scaled(base)}v${-scaled(amount)}H${right}v${scaled(amount)}Z`,
    );
    const colour = layer === 0 ? "taken" : colourClass(layer - 1);
    return pieces.length > 0 ? svg`<path class=${colour} d=${outline.join("")} />` : nothing;
  });
  const limits = chart.limits.map(([amount, label], index) => {
    const y = share(highest - amount, highest);
    return svg`<line class="limit" x2="100%" y1=${y} y2=${y} />
      <text x=${index === 0 ? "0" : "100%"} dx=${index === 0 ? 8 : -8} y=${y} dy="-5" text-anchor=${index === 0 ? "start" : "end"}>${label}</text>`;
  });
  const x = share((chart.shortAt ?? 0) - chart.from, chart.to - chart.from);
  return html`<svg class="timeline" role="img" aria-label=${chart.description}>
      <svg viewBox="0 0 ${COLUMNS} ${HEIGHT}" preserveAspectRatio="none">${shapes}</svg>
      ${limits} ${chart.shortAt === undefined ? nothing : svg`<line class="shortage" x1=${x} x2=${x} y1=${share(HEADROOM - 1, HEADROOM)} y2="100%" />`}
    </svg>
    <p class="axis">
      ${[chart.from, (chart.from + chart.to) / 2, chart.to].map((time) => html`<span>${chart.timeText(time)}</span>`)}
    </p>`;
}
