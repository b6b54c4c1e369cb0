import { RULES } from "./generated/rules.js";
import type { Rule } from "./types.js";

/** Every rule, with its explanation and examples. */
export function rules(): Rule[] {
  return JSON.parse(RULES);
}
