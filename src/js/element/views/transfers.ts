// The browser's paste and drop events, wherever they happen.

import { isLoaded, whenLoaded } from "../model/loading.js";
import { bringFiles, bringText, sayNotTaken } from "./intake.js";
import type { View } from "./view.js";

const around = (event: Event): HTMLElement[] => event.composedPath().filter((at) => at instanceof HTMLElement);

const isIn = (event: Event, selector: string): boolean => around(event).some((at) => at.matches(selector));

const FIELDS = "input:not([type=radio], [type=checkbox], [type=file]), textarea";

function takeTransfer(view: View, event: Event, transfer: DataTransfer | null): void {
  const files = Array.from(transfer?.files ?? []);
  if (files.length > 0) {
    event.preventDefault();
    event.stopPropagation();
    void bringFiles(view, files, around(event).find((at) => at.dataset.source)?.dataset.source);
    return;
  }
  const text = transfer?.getData("text/plain");
  // A text box sees to its own pastes, since it knows where the caret is.
  if (!text || isIn(event, "will-it-fit-text")) return;
  if (isIn(event, FIELDS)) {
    if (isLoaded && bringText(view, text)) event.preventDefault();
    return;
  }
  event.preventDefault();
  whenLoaded(() => bringText(view, text) || sayNotTaken(view, [{ text }]));
}

export const takePaste = (view: View, event: ClipboardEvent): void => takeTransfer(view, event, event.clipboardData);

export const takeDrop = (view: View, event: DragEvent): void => takeTransfer(view, event, event.dataTransfer);

export function allowDrop(event: DragEvent): void {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
}
