// The colours that tell bundles, stages and queues apart.

import { html, type TemplateResult } from "lit";

const COLOURS = 6;

export const colourClass = (index: number): string => `colour-${index % COLOURS}`;

export const swatch = (index: number): TemplateResult => html`<span class="swatch ${colourClass(index)}"></span>`;
