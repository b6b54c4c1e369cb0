import type { Offload } from "willitfit/element/slim";
import type { Call } from "./worker.js";

/** The worker is given the wasm that the page has fetched already. */
export function startWorker(wasm: ArrayBuffer): Offload {
  const worker = new Worker(new URL("worker.js", document.baseURI), { type: "module" });
  worker.postMessage(wasm);
  return (name, args) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => {
        port1.close();
        if ("error" in data) reject(data.error);
        else resolve(data.result);
      };
      worker.postMessage({ name, args } satisfies Call, [port2]);
    });
}
