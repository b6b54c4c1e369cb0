// Reads a result from the wasm's memory. wasm/boundary.rs lays it out.
import { TAG_BITS, Tag } from "../generated/tape.js";
import type { Problem } from "../types.js";
import { views } from "./memory.js";
import { ProblemReader } from "./problems.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

enum Part {
  Cells,
  Text,
  Ends,
  Problems,
  Order,
  Deciders,
}

export class Reply {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly strings: string[];
  private at: number;

  constructor(private readonly header: number) {
    const { words, numbers } = views();
    this.words = words;
    this.numbers = numbers;
    this.at = this.address(Part.Cells) >>> 2;
    this.strings = this.readStrings();
  }

  value<T>(): T {
    return (this.size(Part.Cells) === 0 ? undefined : this.next()) as T;
  }

  report<T extends { problems: Problem[] }>(): T {
    const parts = this.value<unknown[]>();
    const report = this.value<T>();
    const start = this.address(Part.Problems) >>> 2;
    const reader = new ProblemReader(this.words, start, this.strings, parts);
    report.problems = reader.until(start + this.size(Part.Problems));
    return report;
  }

  order(): number[] {
    const { words } = this;
    const start = this.address(Part.Order) >>> 2;
    const order = new Array<number>(this.size(Part.Order));
    for (let index = 0; index < order.length; index++) order[index] = words[start + index] as number;
    return order;
  }

  decidedBy(fields: (string | null)[]): (string | null)[] {
    const { words } = this;
    const start = this.address(Part.Deciders) >>> 2;
    const names = new Array<string | null>(this.size(Part.Deciders));
    for (let index = 0; index < names.length; index++) {
      const field = words[start + index] as number;
      names[index] = field < 0 ? null : (fields[field] as string);
    }
    return names;
  }

  private readStrings(): string[] {
    const [address, ends] = [this.address(Part.Text), this.address(Part.Ends) >>> 2];
    const text = decoder.decode(views().bytes.subarray(address, address + this.size(Part.Text)));
    const strings: string[] = [];
    for (let index = 0, start = 0; index < this.size(Part.Ends); index++) {
      const end = this.words[ends + index] as number;
      strings.push(text.slice(start, end));
      start = end;
    }
    return strings;
  }

  private address(part: Part): number {
    return (this.words[(this.header >>> 2) + 2 * part] as number) >>> 0;
  }

  private size(part: Part): number {
    return this.words[(this.header >>> 2) + 2 * part + 1] as number;
  }

  private next(): unknown {
    const { words, at } = this;
    this.at += 4;
    switch ((words[at + 3] as number) & ((1 << TAG_BITS) - 1)) {
      case Tag.Number:
        return this.numbers[at >> 1];
      case Tag.String:
        return this.strings[words[at] as number];
      case Tag.Map:
        return this.map(words[at + 1] as number);
      case Tag.List:
        return this.list(words[at + 1] as number);
      case Tag.Bool:
        return words[at] !== 0;
      default:
        return null;
    }
  }

  private list(size: number): unknown[] {
    const list = new Array<unknown>(size);
    for (let index = 0; index < size; index++) list[index] = this.next();
    return list;
  }

  private map(size: number): object {
    let map: Record<string, unknown> = {};
    for (let index = 0; index < size; index++) {
      const key = this.strings[this.words[this.at + 2] as number] as string;
      // Assigning to this one key would set the prototype.
      if (key === "__proto__") map = { ...map, [key]: this.next() };
      else map[key] = this.next();
    }
    return map;
  }
}
