import { started } from "../instance.js";

export interface Views {
  bytes: Uint8Array;
  words: Int32Array;
  numbers: Float64Array;
}

let cached: Views | undefined;
let viewed: WebAssembly.Memory | undefined;

/** Views of the wasm's memory. Any call into the wasm may grow it, which empties the views from before. */
export function views(): Views {
  const memory = started();
  if (cached === undefined || cached.words.length === 0 || viewed !== memory) {
    const { buffer } = memory;
    cached = { bytes: new Uint8Array(buffer), words: new Int32Array(buffer), numbers: new Float64Array(buffer) };
    viewed = memory;
  }
  return cached;
}
