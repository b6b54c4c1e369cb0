// Tolerant access to drafts, which may come from a link and so can have any shape.

export type Path = readonly (string | number)[];
export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asFields = (value: unknown): Fields => (isFields(value) ? value : {});

export const asList = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

export const asText = (value: unknown): string =>
  typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");

export const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path) {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Fields)[step];
  }
  return value;
}

/** A copy of `root` that shares all but `path`. `undefined` removes a key. */
export function withValue(root: unknown, path: Path, value: unknown): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const child = withValue(valueAt(root, [step]), rest, value);
  if (typeof step === "number") return Object.assign([...asList(root)], { [step]: child });
  const copy = { ...asFields(root), [step]: child };
  if (child === undefined) delete copy[step];
  return copy;
}

/** A name for a path that is safe in an id and in a selector. */
export const slotName = (path: Path): string =>
  path.map((step) => String(step).replace(/[^a-z0-9]/gi, (unit) => `_${unit.charCodeAt(0)}`)).join("-");
