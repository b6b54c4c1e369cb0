// Builds the whole package: what the page needs, and then `willitfit/core`, which --dev leaves out.
import { dev } from "./assemble.mjs";

const { compile } = await import("./compile.mjs");
const { bundleCore } = await import("./bundle.mjs");

export const coreWasmFile = dev ? undefined : compile({ core: true });
if (coreWasmFile) await bundleCore();
