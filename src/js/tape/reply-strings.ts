// The strings of a result, which wasm/boundary.rs numbers.
import { views } from "./memory.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const decode = (address: number, size: number) =>
  size === 0 ? "" : decoder.decode(views().bytes.subarray(address, address + size));

/** The wasm's own constants, which are the same in every result. */
const constants = new Map<number, string>();

export class ReplyStrings {
  private readonly own: string[] = [];

  /** `ends` is the place, in words, of a list of `count` offsets into the text. */
  constructor(address: number, size: number, ends: number, count: number) {
    const [text, { words }] = [decode(address, size), views()];
    for (let index = 0, start = 0; index < count; index++) {
      const end = words[ends + index] as number;
      this.own.push(text.slice(start, end));
      start = end;
    }
  }

  get(id: number): string {
    return id >= 0 ? (this.own[id] as string) : (constants.get(id) ?? learn(id));
  }
}

function learn(id: number): string {
  const constant = decode(~id >> 9, ~id & 511);
  constants.set(id, constant);
  return constant;
}
