// A paste or a drop anywhere in the page goes to the editor that is shown.

import type { Editor } from "./tab.js";

export function takeTransfers(shown: () => Editor): void {
  const hint = document.getElementById("drop-hint") as HTMLElement;
  for (const type of ["paste", "drop", "dragover"] as const) {
    addEventListener(type, (event) => event.target === shown() || event.defaultPrevented || shown().receive(event));
  }
  // Entering the next element comes before leaving the last, so only a count tells when the drag has left the page.
  let depth = 0;
  const moved = (change: (depth: number) => number) => (event: DragEvent) => {
    depth = change(depth);
    hint.hidden = depth <= 0 || !event.dataTransfer?.types.includes("Files");
  };
  addEventListener(
    "dragenter",
    moved((depth) => depth + 1),
  );
  addEventListener(
    "dragleave",
    moved((depth) => Math.max(0, depth - 1)),
  );
  addEventListener(
    "drop",
    moved(() => 0),
    { capture: true },
  );
}
