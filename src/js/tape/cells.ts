// A cell is four words, laid out in tape/cells.rs. Places are counted in words, and each function gives the next one.
// `| 0` spares each sum a check for overflow.
import { TAG_BITS, Tag } from "../generated/tape.js";

/** The link of a cell whose parent is at this place, before its tag is added. */
export const inside = (parent: number): number => parent << (TAG_BITS - 2);

export function putCell(
  words: Int32Array,
  at: number,
  payload: number,
  size: number,
  key: number,
  link: number,
): number {
  words[at] = payload;
  words[(at + 1) | 0] = size;
  words[(at + 2) | 0] = key;
  words[(at + 3) | 0] = link;
  return (at + 4) | 0;
}

export function putNumber(
  words: Int32Array,
  numbers: Float64Array,
  at: number,
  value: number,
  key: number,
  link: number,
): number {
  numbers[at >> 1] = value;
  words[(at + 2) | 0] = key;
  words[(at + 3) | 0] = link | Tag.Number;
  return (at + 4) | 0;
}

/** The next item of a list, and where it goes. */
export interface Place {
  index: number;
  at: number;
}

/** Writes rows that have only their kind's own fields, all numbers, as the general writer would but twice as fast. */
export interface RowWriter {
  /** Their ids are their places here, counted from 1. */
  keys: readonly string[];
  /** Moves `place` on through the outermost list, until there is some other row or no room. */
  write(rows: unknown[], size: number, words: Int32Array, numbers: Float64Array, place: Place): void;
}

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
