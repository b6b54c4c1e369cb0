import "willitfit/element/slim";
import { init } from "willitfit/slim";
import { startWorker } from "./background.js";
import { showBanner } from "./banners.js";
import { startShell } from "./shell.js";

try {
  const response = await fetch("willitfit.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const wasm = await response.arrayBuffer();
  await init(wasm);
  await startShell(startWorker(wasm));
} catch (error) {
  showBanner("load", `The checker could not be loaded: ${(error as Error).message}`, {
    Reload: () => location.reload(),
  });
}
document.getElementById("loading")?.remove();
