import { html, type TemplateResult } from "lit";

const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5Z";
const PATHS = {
  add: "M8 3.5v9M3.5 8h9",
  remove: "m4.5 4.5 7 7m0-7-7 7",
  up: "M8 12.5v-9M4.5 7 8 3.5 11.5 7",
  down: "M8 3.5v9M4.5 9 8 12.5 11.5 9",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  open: "M4.5 6.25 8 9.75l3.5-3.5",
  chosen: "m3.5 8.5 3 3 6-7",
  copy: "M6.5 6h6a.5.5 0 0 1 .5.5v6a.5.5 0 0 1-.5.5h-6a.5.5 0 0 1-.5-.5v-6a.5.5 0 0 1 .5-.5ZM3 10V4a1 1 0 0 1 1-1h6",
  undo: "M5.5 3.5 2.5 6.5l3 3m-3-3h7a3.25 3.25 0 0 1 0 6.5H7",
  redo: "m10.5 3.5 3 3-3 3m3-3h-7a3.25 3.25 0 0 0 0 6.5H9",
  more: "M3.5 8h.01M8 8h.01m4.49 0h.01",
  download: "M8 2.5v8M4.75 7.25 8 10.5l3.25-3.25M3 13.5h10",
  tie: "M4 6.25h8M4 9.75h8",
  good: `${CIRCLE}M5.25 8.25l2 2 3.5-4.25`,
  error: `${CIRCLE}m-2.1 4.15 4.2 4.2m0-4.2-4.2 4.2`,
  warning: "M8 2.25 1.75 13.25h12.5ZM8 6.75v2.75m0 1.75v.01",
  neutral: `${CIRCLE}M8 7.5V11m0-5.75v.01`,
};

export type Icon = keyof typeof PATHS;

export const icon = (name: Icon): TemplateResult =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
