import { defineElement } from "../element/index.js";

export * from "../element/index.js";
export * from "./slim.js";

defineElement();
