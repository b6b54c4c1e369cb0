// Edits of values stay in JavaScript, so that untouched parts keep their identity and whatever JSON cannot hold.
import type { Edit, Segment } from "./types.js";

type Entries = Record<Segment, unknown>;

export function editValue(value: unknown, edit: Edit, depth = 0): unknown {
  const { path } = edit;
  const segment = path[depth];
  if (segment === undefined) return edit.op === "set" ? edit.value : misfit(edit);
  const container = value ?? (typeof segment === "number" ? [] : {});
  const isLast = depth === path.length - 1;
  if (Array.isArray(container) && typeof segment === "number" && segment >= 0 && segment <= container.length) {
    const items = [...container];
    if (!isLast || edit.op === "set") items[segment] = editValue(items[segment], edit, depth + 1);
    else if (edit.op === "insert") items.splice(segment, 0, edit.value);
    else if (edit.op === "remove") items.splice(segment, 1);
    else if (edit.op === "move" && Math.max(segment, edit.to) < items.length) {
      items.splice(edit.to, 0, ...items.splice(segment, 1));
    } else misfit(edit);
    return items;
  }
  if (typeof container !== "object" || Array.isArray(container) || typeof segment !== "string") return misfit(edit);
  const has = Object.hasOwn(container, segment);
  if (edit.op === "remove" && !has) return value;
  if (!isLast || edit.op === "set") {
    return { ...container, [segment]: editValue(has ? (container as Entries)[segment] : undefined, edit, depth + 1) };
  }
  const entries = Object.entries(container);
  if (edit.op === "remove") return Object.fromEntries(entries.filter(([key]) => key !== segment));
  if (edit.op !== "rename" || !has) return misfit(edit);
  const kept = entries.filter(([key]) => key === segment || key !== edit.to);
  return Object.fromEntries(kept.map(([key, item]) => [key === segment ? edit.to : key, item]));
}

function misfit({ op, path }: Edit): never {
  throw new TypeError(`The edit "${op}" at ${JSON.stringify(path)} does not suit this value.`);
}
