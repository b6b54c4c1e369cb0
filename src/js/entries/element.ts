import { defineElement } from "../element/index.js";

export * from "../element/index.js";
export * from "./index.js";

defineElement();
