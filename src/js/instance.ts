// The wasm instance: starting it, and replacing it should it ever trap.
import * as wasm from "./generated/wasm.js";

/** @internal */
export * as wasm from "./generated/wasm.js";
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let memory: WebAssembly.Memory | undefined;
let inlined: (() => BufferSource) | undefined;
let announce: () => void;

/** Resolves once the functions can be called. */
export const ready = new Promise<void>((resolve) => {
  announce = resolve;
});

/** Loads the wasm. The `/slim` entries need this before any other call. */
export async function init(source: WasmSource | Promise<WasmSource>): Promise<void> {
  await wasm.default({ module_or_path: source });
  memory = wasm.wasm_memory();
  announce();
}

/** Has the first call start the wasm from these bytes, so that importing costs nothing. */
export function startOnDemand(bytes: () => BufferSource): void {
  inlined = bytes;
  announce();
}

export function started(): WebAssembly.Memory {
  if (memory) return memory;
  if (!inlined) throw new TypeError("willitfit/slim needs `await init(urlOrBytes)` before its first call.");
  wasm.initSync({ module: inlined() });
  memory = wasm.wasm_memory() as WebAssembly.Memory;
  return memory;
}

export function restart(): void {
  wasm.__wbg_reset_state();
  memory = wasm.wasm_memory();
}
