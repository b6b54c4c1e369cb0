import { TextElement } from "./text/text-element.js";
import { WillItFitElement } from "./will-it-fit.js";

export type { Draft } from "./model/draft.js";
export type { Offload } from "./model/jobs.js";
export type { OtherRequest } from "./model/others.js";
export type { Siblings } from "./will-it-fit.js";
export { WillItFitElement };

/** Registers `<will-it-fit>`. It does nothing on a server, or a second time. */
export function defineElement(): void {
  if (typeof document === "undefined" || customElements.get("will-it-fit")) return;
  customElements.define("will-it-fit-text", TextElement);
  customElements.define("will-it-fit", WillItFitElement);
}

declare global {
  interface HTMLElementTagNameMap {
    "will-it-fit": WillItFitElement;
  }
}
