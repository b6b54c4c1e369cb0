// The element is drawn and takes input before the wasm has arrived. Only checking waits for it.

import { ready } from "../../api.js";

export let isLoaded = false;

void ready.then(() => {
  isLoaded = true;
});

/** Runs at once if it can, so that the order of edits holds. */
export function whenLoaded(work: () => void): void {
  if (isLoaded) work();
  else void ready.then(work);
}
