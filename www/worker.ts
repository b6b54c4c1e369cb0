// Runs the library's functions for the page, so that long work never blocks typing.

import type { Offload } from "willitfit/element/slim";
import { init } from "willitfit/slim";
import { call } from "../src/js/element/model/jobs.js";

export interface Call {
  readonly name: Parameters<Offload>[0];
  readonly args: unknown[];
}

addEventListener("message", ({ data, ports: [reply] }: MessageEvent<Call | ArrayBuffer>) => {
  if (data instanceof ArrayBuffer) {
    init(data).then(() => postMessage("ready"), reportError);
    return;
  }
  try {
    reply?.postMessage({ result: call(data.name, data.args) });
  } catch (error) {
    reply?.postMessage({ error });
  }
});
