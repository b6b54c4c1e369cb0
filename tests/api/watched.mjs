// Starts the wasm so that its memory can be watched.
import { readFileSync } from "node:fs";
import { init } from "willitfit/slim";

export async function startWatched() {
  let memory;
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...args) => {
    const result = await instantiate(...args);
    if (result.instance?.exports.check) ({ memory } = result.instance.exports);
    return result;
  };
  await init(readFileSync(new URL(import.meta.resolve("willitfit/willitfit.wasm"))));
  return () => memory.buffer.byteLength;
}
