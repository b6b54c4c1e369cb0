// Writes any JavaScript value onto the tape in the wasm's memory.
//
// Each method takes the first free place and returns the new one, so that it stays in a register.
import { Limit, MAX_DEPTH, MAX_ITEMS, MAX_VALUES, NO_PARENT, TAG_BITS, Tag } from "../generated/tape.js";
import { started, wasm } from "../instance.js";
import { inside, type Place, putCell, putNumber, type RowWriter } from "./cells.js";
import { views } from "./memory.js";
import { type Key, PastLimit, Strings } from "./strings.js";

const FIRST_CELLS = 1024;
const TOP = NO_PARENT << TAG_BITS;

class Writer {
  /** Views of the cells alone. They are empty once the memory has grown. */
  words: Int32Array = new Int32Array(0);
  numbers: Float64Array = new Float64Array(0);
  /** In words. */
  room = 0;
  items = 0;
  depth = 0;
  strings = new Strings();
  /** For the items of the outermost list. */
  rows: RowWriter | undefined;

  arguments(input: unknown, context: unknown, rows?: RowWriter): void {
    if (this.words.buffer !== views().words.buffer) this.reserve(Math.max(this.room / 4, FIRST_CELLS));
    this.items = this.depth = 0;
    const { root } = this.strings;
    for (const name of rows?.keys ?? []) this.strings.key(name);
    this.rows = rows;
    const end = this.value(input, root, 0, TOP, 0);
    this.rows = undefined;
    this.value(context, root, 0, TOP, end);
  }

  reserve(cells: number): void {
    const address = wasm.reserve_cells(cells);
    const { buffer } = views().words;
    this.words = new Int32Array(buffer, address, 4 * cells);
    this.numbers = new Float64Array(buffer, address, 2 * cells);
    this.room = 4 * cells;
  }

  grow(): void {
    if (this.room >= 4 * MAX_VALUES) throw new PastLimit(Limit.Values);
    this.reserve(Math.min(this.room / 2, MAX_VALUES));
  }

  /** `link` is the parent's index above the tag. */
  cell(payload: number, size: number, key: number, link: number, at: number): number {
    if (at === this.room) this.grow();
    return putCell(this.words, at, payload, size, key, link);
  }

  number(value: number, key: number, link: number, at: number): number {
    if (at === this.room) this.grow();
    return putNumber(this.words, this.numbers, at, value, key, link);
  }

  /** `under` is the nearest key above the value. */
  value(value: unknown, under: Key, key: number, link: number, at: number): number {
    if (typeof value !== "object" || value === null) return this.scalar(value, key, link, at);
    const { depth } = this;
    if (depth === MAX_DEPTH) throw new PastLimit(Limit.Depth);
    this.depth = (depth + 1) | 0;
    let next: number;
    try {
      next = Array.isArray(value) ? this.list(value, under, key, link, at) : this.map(value, under, key, link, at);
    } catch (error) {
      if (error instanceof PastLimit) throw error;
      next = this.foreign("an object that throws when it is read", key, link, at);
    }
    this.depth = depth;
    return next;
  }

  scalar(value: unknown, key: number, link: number, at: number): number {
    if (typeof value === "string") return this.cell(this.strings.add(value), 0, key, link | Tag.String, at);
    if (typeof value === "number" || typeof value === "bigint") return this.number(Number(value), key, link, at);
    if (typeof value === "boolean") return this.cell(Number(value), 0, key, link | Tag.Bool, at);
    if (value === null || value === undefined) return this.cell(0, 0, key, link | Tag.Null, at);
    return this.foreign(`a ${typeof value}`, key, link, at);
  }

  foreign(description: string, key: number, link: number, at: number): number {
    return this.cell(this.strings.add(description), 0, key, link | Tag.Foreign, at);
  }

  list(list: unknown[], under: Key, key: number, link: number, self: number): number {
    const size = list.length >>> 0;
    this.items += size;
    if (this.items > MAX_ITEMS) throw new PastLimit(Limit.Items);
    let at = this.cell(0, size, key, link | Tag.List, self);
    const rows = self === 0 ? this.rows : undefined;
    for (let index = 0; index < size; index++) {
      if (rows) ({ index, at } = this.plainRows(rows, list, size, { index, at }));
      if (index < size) at = this.value(list[index], under, index, inside(self), at);
    }
    this.words[self] = at >> 2;
    return at;
  }

  plainRows(rows: RowWriter, list: unknown[], size: number, place: Place): Place {
    try {
      rows.write(list, size, this.words, this.numbers, place);
    } catch {
      // The general writer comes to the same getter, and reports it.
    }
    return place;
  }

  map(map: object, under: Key, key: number, link: number, self: number): number {
    if (ArrayBuffer.isView(map)) return this.keyless(map, key, link, self);
    if (self === this.room) this.grow();
    let at = (self + 4) | 0;
    let size = 0;
    let previous: Key | undefined;
    for (const name in map) {
      const value = (map as Record<string, unknown>)[name];
      let own = previous ? previous.next : under.first;
      if (own.name !== name) {
        own = this.strings.key(name);
        if (previous) previous.next = own;
        else under.first = own;
      }
      previous = own;
      if (typeof value === "number") at = this.number(value, own.id, inside(self), at);
      else if (value === undefined) continue;
      else at = this.value(value, own, own.id, inside(self), at);
      size = (size + 1) | 0;
    }
    if (size === 0) return this.keyless(map, key, link, self);
    putCell(this.words, self, at >> 2, size, key, link | Tag.Map);
    return at;
  }

  /** A Date, Map or Promise has no keys to read either, and must not pass for an empty object. */
  keyless(value: object, key: number, link: number, at: number): number {
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (type === "Date") return this.number(Number(value), key, link, at);
    if (type !== "Object") return this.foreign(`a JavaScript ${type}`, key, link, at);
    return this.cell((at >> 2) + 1, 0, key, link | Tag.Map, at);
  }
}

const writer = new Writer();
let writing = false;

/** Puts the arguments of the next call on the tape. It never throws for what they hold. */
export function write(input: unknown, context: unknown, rows?: RowWriter): void {
  if (writing) throw new TypeError("willitfit cannot be called from a getter of the value that it is reading.");
  started();
  writing = true;
  try {
    writer.arguments(input, context, rows);
    writer.strings.send();
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    writer.scalar(null, 0, TOP, writer.cell(error.limit, 0, 0, TOP | Tag.PastLimit, 0));
    new Strings().send();
  } finally {
    writer.strings = new Strings();
    writing = false;
  }
}
