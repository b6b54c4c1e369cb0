// Drawn with SVG attributes, since a strict Content-Security-Policy forbids inline styles.

import { html, svg, type TemplateResult } from "lit";

export const share = (part: number, whole: number): string =>
  `${Math.min(100, Math.max(0, (part / whole) * 100 || 0)).toFixed(2)}%`;

export type Segment = readonly [amount: number, className: string];

/** Segments from left to right on a track that stands for `whole`. The numbers are always given beside it. */
export function bar(whole: number, segments: readonly Segment[]): TemplateResult {
  let filled = 0;
  const shapes = segments.map(([amount, className]) => {
    const x = share(filled, whole);
    filled += amount;
    return svg`<rect class=${className} x=${x} width=${share(amount, whole)} height="100%" />`;
  });
  return html`<svg class="bar" aria-hidden="true">${shapes}</svg>`;
}
