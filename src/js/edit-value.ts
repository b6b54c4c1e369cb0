// Edits of values stay in JavaScript, so that untouched parts keep their identity and whatever JSON cannot hold.
import type { Edit, Segment } from "./types.js";

type Entries = Record<Segment, unknown>;

/** The containers that one call has made. Its later edits change them in place, so each is copied only once. */
type Copies = Set<unknown>;

export function editValue(value: unknown, edits: readonly Edit[]): unknown {
  const copies: Copies = new Set();
  return edits.reduce((before, edit) => edited(before, edit, 0, copies), value);
}

function edited(value: unknown, edit: Edit, depth: number, copies: Copies): unknown {
  const segment = edit.path[depth];
  if (segment === undefined) return edit.op === "set" ? edit.value : misfit(edit);
  const container = value ?? (typeof segment === "number" ? [] : {});
  const setsChild = depth < edit.path.length - 1 || edit.op === "set";
  if (Array.isArray(container) && typeof segment === "number" && segment >= 0 && segment <= container.length) {
    const items = copies.has(container) ? container : [...container];
    copies.add(items);
    if (setsChild) items[segment] = edited(items[segment], edit, depth + 1, copies);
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
  const entries = (copies.has(container) ? container : { ...container }) as Entries;
  copies.add(entries);
  if (setsChild) {
    const child = edited(has ? entries[segment] : undefined, edit, depth + 1, copies);
    // Assigning to `__proto__` would set the prototype.
    Object.defineProperty(entries, segment, { value: child, enumerable: true, writable: true, configurable: true });
  } else if (edit.op === "remove") delete entries[segment];
  else return edit.op === "rename" && has ? renamed(entries, segment, edit.to) : misfit(edit);
  return entries;
}

/** The key keeps its place. */
function renamed(entries: Entries, from: string, to: string): Entries {
  const kept = Object.entries(entries).filter(([key]) => key === from || key !== to);
  return Object.fromEntries(kept.map(([key, item]) => [key === from ? to : key, item]));
}

function misfit({ op, path }: Edit): never {
  throw new TypeError(`The edit "${op}" at ${JSON.stringify(path)} does not suit this value.`);
}
