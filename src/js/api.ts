export { check, checkForm, checkList, compare, equals, hashCode, sort, suggest, suggestForm } from "./checks.js";
export { fieldName, schema, validateForm } from "./forms.js";
export { ready } from "./instance.js";
export { rules } from "./rules.js";
export { checkAll, checkAllForm, edit, editQueues, find, fix, formats, identify, print, read } from "./texts.js";
export type * from "./types.js";
