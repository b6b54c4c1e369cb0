// Writes any JavaScript value onto the tape in the wasm's memory. A cell is four words, laid out in syntax/tape.rs.
//
// This is the hottest code in the package. Each method takes the index of the next free cell and returns the new one,
// so that it stays in a register.
import { Limit, MAX_DEPTH, MAX_ITEMS, MAX_VALUES, NO_PARENT, TAG_BITS, Tag } from "../generated/tape.js";
import { started, wasm } from "../instance.js";
import { views } from "./memory.js";
import { PastLimit, Strings } from "./strings.js";

const FIRST_ROOM = 1024;

// Rows repeat, so the key that was last at this depth and place is the guess at the next one.
const GUESSES = 64;
const guessedNames: string[] = new Array(GUESSES).fill("");
const guessedIds = new Int32Array(GUESSES);

class Writer {
  /** Views of the cells alone. They are empty once the memory has grown. */
  words: Int32Array = new Int32Array(0);
  numbers: Float64Array = new Float64Array(0);
  room = 0;
  items = 0;
  strings = new Strings();

  begin(): void {
    if (this.words.buffer !== views().words.buffer) this.reserve(Math.max(this.room, FIRST_ROOM));
    this.items = 0;
    guessedNames.fill("");
    guessedIds.fill(this.strings.key(""));
  }

  reserve(room: number): void {
    const address = wasm.reserve_cells(room);
    const { buffer } = views().words;
    this.words = new Int32Array(buffer, address, 4 * room);
    this.numbers = new Float64Array(buffer, address, 2 * room);
    this.room = room;
  }

  grow(): void {
    if (this.room >= MAX_VALUES) throw new PastLimit(Limit.Values);
    this.reserve(Math.min(this.room * 2, MAX_VALUES));
  }

  cell(tag: Tag, payload: number, key: number, parent: number, at: number): number {
    if (at === this.room) this.grow();
    const { words } = this;
    words[4 * at] = payload;
    words[4 * at + 2] = key;
    words[4 * at + 3] = (parent << TAG_BITS) | tag;
    return at + 1;
  }

  number(value: number, key: number, parent: number, at: number): number {
    if (at === this.room) this.grow();
    const { words } = this;
    this.numbers[2 * at] = value;
    words[4 * at + 2] = key;
    words[4 * at + 3] = (parent << TAG_BITS) | Tag.Number;
    return at + 1;
  }

  value(value: unknown, key: number, parent: number, depth: number, at: number): number {
    if (typeof value !== "object" || value === null) return this.scalar(value, key, parent, at);
    if (depth === MAX_DEPTH) throw new PastLimit(Limit.Depth);
    try {
      return Array.isArray(value) ? this.list(value, key, parent, depth, at) : this.map(value, key, parent, depth, at);
    } catch (error) {
      if (error instanceof PastLimit) throw error;
      return this.foreign("an object that throws when it is read", key, parent, at);
    }
  }

  scalar(value: unknown, key: number, parent: number, at: number): number {
    if (typeof value === "string") return this.cell(Tag.String, this.strings.add(value), key, parent, at);
    if (typeof value === "number" || typeof value === "bigint") return this.number(Number(value), key, parent, at);
    if (typeof value === "boolean") return this.cell(Tag.Bool, Number(value), key, parent, at);
    if (value === null || value === undefined) return this.cell(Tag.Null, 0, key, parent, at);
    return this.foreign(`a ${typeof value}`, key, parent, at);
  }

  foreign(description: string, key: number, parent: number, at: number): number {
    return this.cell(Tag.Foreign, this.strings.add(description), key, parent, at);
  }

  list(list: unknown[], key: number, parent: number, depth: number, self: number): number {
    const size = list.length >>> 0;
    this.items += size;
    if (this.items > MAX_ITEMS) throw new PastLimit(Limit.Items);
    let at = this.cell(Tag.List, 0, key, parent, self);
    for (let index = 0; index < size; index++) at = this.value(list[index], index, self, depth + 1, at);
    this.words[4 * self] = at;
    this.words[4 * self + 1] = size;
    return at;
  }

  map(map: object, key: number, parent: number, depth: number, self: number): number {
    if (ArrayBuffer.isView(map)) return this.keyless(map, key, parent, self);
    if (self === this.room) this.grow();
    const link = (self << TAG_BITS) | Tag.Number;
    let { words, numbers, room } = this;
    let at = self + 1;
    let size = 0;
    for (const name in map) {
      const value = (map as Record<string, unknown>)[name];
      const guess = (8 * depth + size) & (GUESSES - 1);
      if (guessedNames[guess] !== name) {
        guessedIds[guess] = this.strings.key(name);
        guessedNames[guess] = name;
      }
      const id = guessedIds[guess] as number;
      if (typeof value === "number" && at < room) {
        numbers[2 * at] = value;
        words[4 * at + 2] = id;
        words[4 * at++ + 3] = link;
      } else if (value === undefined) {
        continue;
      } else {
        at = this.value(value, id, self, depth + 1, at);
        ({ words, numbers, room } = this);
      }
      size++;
    }
    if (size === 0) return this.keyless(map, key, parent, self);
    words[4 * self] = at;
    words[4 * self + 1] = size;
    words[4 * self + 2] = key;
    words[4 * self + 3] = (parent << TAG_BITS) | Tag.Map;
    return at;
  }

  /** A Date, Map or Promise has no keys to read either, and must not pass for an empty object. */
  keyless(value: object, key: number, parent: number, at: number): number {
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (type === "Date") return this.number(Number(value), key, parent, at);
    if (type !== "Object") return this.foreign(`a JavaScript ${type}`, key, parent, at);
    const next = this.cell(Tag.Map, at + 1, key, parent, at);
    this.words[4 * at + 1] = 0;
    return next;
  }
}

const writer = new Writer();
let writing = false;

/** Puts the arguments of the next call on the tape. It never throws for what they hold. */
export function write(input: unknown, context: unknown): void {
  if (writing) throw new TypeError("willitfit cannot be called from a getter of the value that it is reading.");
  started();
  writing = true;
  try {
    writer.begin();
    writer.value(context, 0, NO_PARENT, 0, writer.value(input, 0, NO_PARENT, 0, 0));
    writer.strings.send();
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    writer.cell(Tag.Null, 0, 0, NO_PARENT, writer.cell(Tag.PastLimit, error.limit, 0, NO_PARENT, 0));
    new Strings().send();
  } finally {
    writer.strings = new Strings();
    writing = false;
  }
}
