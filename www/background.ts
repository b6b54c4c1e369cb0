import type { Offload } from "willitfit/element/slim";
import { call } from "../src/js/element/model/jobs.js";
import { showBanner } from "./banners.js";
import type { Call } from "./worker.js";

function inWorker(worker: Worker, message: Call): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      if ("error" in data) reject(data.error);
      else resolve(data.result);
    };
    worker.postMessage(message, [port2]);
  });
}

/** Gives `undefined` if it does not start. */
function startWorker(wasm: ArrayBuffer): Promise<Worker | undefined> {
  return new Promise((resolve) => {
    const worker = new Worker(new URL("worker.js", document.baseURI), { type: "module" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => {
      showBanner("worker", "The background checker could not be loaded, so large inputs will slow the page.");
      resolve(undefined);
    };
    worker.postMessage(wasm);
  });
}

/** The worker is given the wasm that the page has fetched. Without a worker, the page does the work itself. */
export function inBackground(wasm: Promise<ArrayBuffer>): Offload {
  const started = wasm.then(startWorker, () => undefined);
  return async (name, args) => {
    const worker = await started;
    return worker ? inWorker(worker, { name, args }) : call(name, args);
  };
}
