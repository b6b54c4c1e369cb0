// Runs the library's functions for the page, so that long work never blocks typing.

import { checkAllForm, checkForm, edit, find, identify, init, print, read, suggestForm } from "willitfit/slim";

const library = { checkAllForm, checkForm, edit, find, identify, print, read, suggestForm };

export interface Call {
  readonly name: keyof typeof library;
  readonly args: unknown[];
}

let loaded: Promise<unknown> | undefined;

addEventListener("message", async ({ data, ports: [reply] }: MessageEvent<Call | ArrayBuffer>) => {
  if (data instanceof ArrayBuffer) {
    loaded = init(data);
    return;
  }
  try {
    await loaded;
    reply?.postMessage({ result: Reflect.apply(library[data.name], undefined, data.args) });
  } catch (error) {
    reply?.postMessage({ error });
  }
});
