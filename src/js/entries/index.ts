import base64 from "../generated/wasm-base64.js";
import { startOnDemand } from "../instance.js";

export * from "../api.js";

startOnDemand(() => {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
});
