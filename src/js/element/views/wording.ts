// How numbers are shown. Reading them is the checker's job.

import type { Problem } from "../../api.js";
import { counted } from "../../counted.js";
import { runsText } from "../../runs.js";
import type { Draft } from "../model/draft.js";
import { asText } from "../model/paths.js";

export type Unit = "bytes" | "megabytes" | "duration";

const SIZES = [" B", " KiB", " MiB", " GiB", " TiB", " PiB"].map((name, power) => [name, 1024 ** power] as const);
const SCALES: Record<Unit, readonly (readonly [string, number])[]> = {
  bytes: SIZES.slice(1),
  megabytes: SIZES.slice(2).map(([name, size]) => [name, size / 1024 ** 2]),
  duration: [
    ["ms", 1],
    ["s", 1000],
    ["m", 60_000],
    ["h", 3_600_000],
  ],
};

/** A field's text: what was typed, or a number in the largest unit that holds it exactly. */
export function fieldText(value: unknown, unit?: Unit): string {
  if (typeof value !== "number" || value <= 0 || !unit) return asText(value);
  const [name, size] = SCALES[unit].findLast(([, size]) => value % size === 0) ?? ["", 1];
  return `${value / size}${name}`;
}

const decimals = new Intl.NumberFormat("en", { maximumFractionDigits: 4 });
const rounded = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export const numeral = (value: number): string => decimals.format(value);

const conjunction = new Intl.ListFormat("en-GB");

/** `a, b and c` */
export const inWords = (items: readonly string[]): string => conjunction.format(items);

const tiny = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export const percent = (fraction: number): string =>
  Number.isFinite(fraction) ? `${(Math.abs(fraction) < 0.001 ? tiny : rounded).format(fraction * 100)}%` : "undefined";

export const rayUnit = (name: unknown): Unit | undefined =>
  name === "memory" || name === "object_store_memory" ? "bytes" : undefined;

export function rayAmount(name: string, quantity: number): string {
  const scale = rayUnit(name) && SIZES.findLast(([, size]) => quantity >= size);
  return scale ? `${rounded.format(quantity / scale[1])}${scale[0]}` : numeral(quantity);
}

type Amounts = Readonly<Record<string, number | undefined>>;

export const bundleText = (bundle: Amounts): string =>
  Object.entries(bundle)
    .map(([name, quantity = 0]) => `${rayAmount(name, quantity)} ${name}`)
    .join(" · ") || "nothing";

export function yarnAmount(name: string, amount: number): string {
  if (name === "memory") return `${numeral(amount)} MB`;
  return name === "vCores" ? counted(amount, "vcore") : `${numeral(amount)} ${name}`;
}

export const resourceText = (resource: Amounts): string =>
  Object.entries(resource)
    .map(([name, amount = 0]) => yarnAmount(name, amount))
    .join(" · ");

export const bundlesText = (indexes: readonly number[]): string =>
  `${indexes.length === 1 ? "Bundle" : "Bundles"} ${runsText(indexes)}`;

export const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const zoneOf = ({ inUtc }: Draft): string => (inUtc ? "UTC" : LOCAL_ZONE);

/** Past a limit of the checker's own, nothing is known of what Ray or YARN would do. */
export const isOurLimit = ({ rule }: Problem): boolean => rule === "input/limit";

export const CONTEXT_NAMES: Readonly<Record<string, string>> = {
  nodes: "the cluster’s nodes",
  cluster: "the cluster’s size",
  partitions: "the partitions’ sizes",
  settings: "Hadoop’s settings",
  existing: "existing reservations",
  previous: "the running configuration",
};
