import "willitfit/element/slim";
import { init } from "willitfit/slim";
import { inBackground } from "./background.js";
import { showBanner } from "./banners.js";
import { startShell } from "./shell.js";

async function loadChecker(): Promise<ArrayBuffer> {
  const response = await fetch("willitfit.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const wasm = await response.arrayBuffer();
  await init(wasm);
  return wasm;
}

const wasm = loadChecker();
wasm.catch((error: Error) => {
  showBanner("load", `The checker could not be loaded: ${error.message}`, { Reload: () => location.reload() });
});
// The editors are drawn and take input meanwhile.
await startShell(inBackground(wasm));
