// Writes any JavaScript value onto the tape in the wasm's memory. A cell is four words, laid out in syntax/tape.rs.
import {
  Limit,
  MAX_DEPTH,
  MAX_ITEMS,
  MAX_TEXT_BYTES,
  MAX_VALUES,
  NO_PARENT,
  TAG_BITS,
  Tag,
} from "../generated/tape.js";
import { started, wasm } from "../instance.js";
import { views } from "./memory.js";

const FIRST_ROOM = 1024;
const encoder = new TextEncoder();

class PastLimit {
  constructor(readonly limit: Limit) {}
}

class Writer {
  words!: Int32Array;
  numbers!: Float64Array;
  /** The index in `words` of the first cell. */
  base = 0;
  room = 0;
  count = 0;
  items = 0;
  strings: string[] = [];
  length = 0;
  ids = new Map<string, number>();
  /** For each key, the key that last came after it. Rows repeat, so this guess saves most look-ups. */
  successors: number[] = [];
  previous = 0;

  grow(): void {
    if (this.room >= MAX_VALUES) throw new PastLimit(Limit.Values);
    this.room = Math.min(Math.max(this.room * 4, FIRST_ROOM), MAX_VALUES);
    this.base = wasm.reserve_cells(this.room) >>> 2;
    ({ words: this.words, numbers: this.numbers } = views());
  }

  /** Adds a cell and gives the index of its first word. */
  cell(tag: Tag, key: number, parent: number): number {
    if (this.count === this.room) this.grow();
    const at = this.base + 4 * this.count++;
    this.words[at + 2] = key;
    this.words[at + 3] = (parent << TAG_BITS) | tag;
    return at;
  }

  small(tag: Tag, payload: number, key: number, parent: number): void {
    const at = this.cell(tag, key, parent);
    this.words[at] = payload;
  }

  number(value: number, key: number, parent: number): void {
    const at = this.cell(Tag.Number, key, parent);
    this.numbers[at >> 1] = value;
  }

  string(text: string): number {
    // The input and each part of the context may be a text at the limit.
    if (text.length > MAX_TEXT_BYTES || this.length + text.length > 4 * MAX_TEXT_BYTES) throw new PastLimit(Limit.Text);
    this.length += text.length + 1;
    this.successors.push(0);
    return this.strings.push(text) - 1;
  }

  key(name: string): number {
    let id = this.successors[this.previous] as number;
    if (this.strings[id] !== name) {
      id = this.ids.get(name) ?? this.newKey(name);
      this.successors[this.previous] = id;
    }
    this.previous = id;
    return id;
  }

  newKey(name: string): number {
    const id = this.string(name);
    this.ids.set(name, id);
    return id;
  }

  value(value: unknown, key: number, parent: number, depth: number): void {
    if (typeof value === "object" && value !== null) this.container(value, key, parent, depth);
    else if (typeof value === "number") this.number(value, key, parent);
    else if (typeof value === "string") this.small(Tag.String, this.string(value), key, parent);
    else if (typeof value === "boolean") this.small(Tag.Bool, Number(value), key, parent);
    else if (typeof value === "bigint") this.number(Number(value), key, parent);
    else if (value === null || value === undefined) this.cell(Tag.Null, key, parent);
    else this.foreign(`a ${typeof value}`, key, parent);
  }

  foreign(description: string, key: number, parent: number): void {
    this.small(Tag.Foreign, this.string(description), key, parent);
  }

  container(value: object, key: number, parent: number, depth: number): void {
    if (depth === MAX_DEPTH) throw new PastLimit(Limit.Depth);
    const self = this.count;
    try {
      const isList = Array.isArray(value);
      this.cell(isList ? Tag.List : Tag.Map, key, parent);
      const size = isList ? this.list(value, self, depth + 1) : this.entries(value, self, depth + 1);
      const at = this.base + 4 * self;
      this.words[at] = this.count;
      this.words[at + 1] = size;
      if (size === 0 && !isList) this.unlessPlain(value, self, key, parent);
    } catch (error) {
      if (error instanceof PastLimit) throw error;
      this.count = self;
      this.foreign("an object that throws when it is read", key, parent);
    }
  }

  list(list: unknown[], self: number, depth: number): number {
    const size = list.length >>> 0;
    this.items += size;
    if (this.items > MAX_ITEMS) throw new PastLimit(Limit.Items);
    for (let index = 0; index < size; index++) this.value(list[index], index, self, depth);
    return size;
  }

  entries(map: object, self: number, depth: number): number {
    if (ArrayBuffer.isView(map)) return 0;
    let size = 0;
    for (const name in map) {
      const value = (map as Record<string, unknown>)[name];
      if (typeof value === "number") this.number(value, this.key(name), self);
      else if (value === undefined) continue;
      else this.value(value, this.key(name), self, depth);
      size++;
    }
    return size;
  }

  /** A Date, Map or Promise has no keys to read, and must not pass for an empty object. */
  unlessPlain(value: object, self: number, key: number, parent: number): void {
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (type === "Object") return;
    this.count = self;
    if (type === "Date") this.number(Number(value), key, parent);
    else this.foreign(`a JavaScript ${type}`, key, parent);
  }

  /** Strings cross as one text, with a separator so that no two halves of a surrogate pair meet. */
  sendStrings(): void {
    const text = `${this.strings.join(" ")} `;
    let address = wasm.reserve_text(text.length);
    const { read, written } = encoder.encodeInto(text, views().bytes.subarray(address, address + text.length));
    if (read < text.length) {
      const room = 3 * (text.length - read);
      address = wasm.reserve_text(written + room) + written;
      const rest = encoder.encodeInto(text.slice(read), views().bytes.subarray(address, address + room));
      wasm.reserve_text(written + rest.written);
    }
    let at = wasm.reserve_ends(this.strings.length) >>> 2;
    let end = -1;
    const { words } = views();
    for (const string of this.strings) {
      end += string.length + 1;
      words[at++] = end;
    }
  }
}

let writing = false;

/** Puts the arguments of the next call on the tape. It never throws for what they hold. */
export function write(input: unknown, context: unknown): void {
  if (writing) throw new TypeError("willitfit cannot be called from a getter of the value that it is reading.");
  started();
  writing = true;
  let writer = fresh();
  try {
    writer.value(input, 0, NO_PARENT, 0);
    writer.value(context, 0, NO_PARENT, 0);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    writer = fresh();
    writer.small(Tag.PastLimit, error.limit, 0, NO_PARENT);
    writer.cell(Tag.Null, 0, NO_PARENT);
  } finally {
    writing = false;
  }
  writer.sendStrings();
}

/** The first guess at a key is string 0, which therefore has to be a key. */
function fresh(): Writer {
  const writer = new Writer();
  writer.newKey("");
  return writer;
}
