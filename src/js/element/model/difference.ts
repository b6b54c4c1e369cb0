import type { Edit } from "../../api.js";
import { asFields, type Fields, isFields, type Path, same } from "./paths.js";

/** Few edits that turn one value into another, so that a text keeps the rest of its layout. */
export function difference(before: unknown, after: unknown, path: Path = []): Edit[] {
  if (same(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listDifference(before, after, path);
  if (isFields(before) && isFields(after)) return fieldDifference(before, after, path);
  if (after === undefined || after === null) {
    return before === undefined || before === null ? [] : [{ op: "remove", path: [...path] }];
  }
  return [{ op: "set", path: [...path], value: after }];
}

/** In place of `edits`, one for each top-level field that they touch. */
export function replacements(edits: readonly Edit[], after: unknown): Edit[] {
  const keys = new Set(edits.map(({ path }) => String(path[0])));
  return [...keys].map((key) => {
    const value = asFields(after)[key];
    return value === undefined ? { op: "remove", path: [key] } : { op: "set", path: [key], value };
  });
}

function fieldDifference(before: Fields, after: Fields, path: Path): Edit[] {
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changed = keys.filter((key) => !same(before[key], after[key]));
  const [from = "", to = ""] = changed;
  if (changed.length === 2 && !(from in after) && !(to in before) && same(before[from], after[to])) {
    return [{ op: "rename", path: [...path, from], to }];
  }
  return changed.flatMap((key) => difference(before[key], after[key], [...path, key]));
}

function listDifference(before: unknown[], after: unknown[], path: Path): Edit[] {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && same(before[start], after[start])) start++;
  let tail = 0;
  while (start + tail < shorter && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;

  const edits: Edit[] = [];
  const paired = shorter - tail;
  for (let index = start; index < paired; index++) {
    edits.push(...difference(before[index], after[index], [...path, index]));
  }
  for (let index = before.length - tail - 1; index >= paired; index--) {
    edits.push({ op: "remove", path: [...path, index] });
  }
  for (let index = paired; index < after.length - tail; index++) {
    edits.push({ op: "insert", path: [...path, index], value: after[index] });
  }
  return edits;
}
