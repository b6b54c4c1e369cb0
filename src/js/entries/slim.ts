export * from "../api.js";
export { init, type WasmSource } from "../instance.js";
