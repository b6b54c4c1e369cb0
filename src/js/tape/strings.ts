// The strings of one call. Keys are interned, and all cross as one text.
import { Limit, MAX_COPIED_BYTES, MAX_TEXT_BYTES } from "../generated/tape.js";
import { wasm } from "../instance.js";
import { views } from "./memory.js";

/** A string this long is encoded where it is, rather than copied to join the others. */
const LONG = 4096;
const encoder = new TextEncoder();

export class PastLimit {
  constructor(readonly limit: Limit) {}
}

/** A key of a map. Rows repeat, so the keys that last came near it are the guesses at the next ones. */
export class Key {
  next: Key = this;
  /** Of the map under it. */
  first: Key = this;

  constructor(
    readonly name: string,
    readonly id: number,
  ) {}
}

export class Strings {
  private readonly all: string[] = [];
  private length = 0;
  private readonly keys = new Map<string, Key>();
  readonly root = this.key("");

  add(text: string): number {
    this.length += text.length + 1;
    // The input and each part of the context may be a text at the limit.
    if (text.length > MAX_TEXT_BYTES || this.length > MAX_COPIED_BYTES) throw new PastLimit(Limit.Text);
    return this.all.push(text) - 1;
  }

  key(name: string): Key {
    let key = this.keys.get(name);
    if (key === undefined) {
      key = new Key(name, this.add(name));
      this.keys.set(name, key);
    }
    return key;
  }

  /** A separator follows each string, so that no two halves of a surrogate pair meet. */
  send(): void {
    let at = wasm.reserve_ends(this.all.length) >>> 2;
    const { words } = views();
    const pieces: string[] = [];
    let [short, end] = ["", -1];
    for (const string of this.all) {
      end += string.length + 1;
      words[at++] = end;
      if (string.length < LONG) short += `${string} `;
      else {
        pieces.push(short, string);
        short = " ";
      }
    }
    pieces.push(short);
    encode(pieces, this.length);
  }
}

/** Makes room for ASCII at first, and for the worst case only once there is something else. */
function encode(pieces: string[], length: number): void {
  let [room, used, left] = [length, 0, length];
  let address = wasm.reserve_text(room);
  for (let piece of pieces) {
    for (;;) {
      const { read, written } = encoder.encodeInto(piece, views().bytes.subarray(address + used, address + room));
      used += written;
      left -= read;
      if (read === piece.length) break;
      piece = piece.slice(read);
      room = used + 3 * left;
      address = wasm.reserve_text(room);
    }
  }
  if (used !== room) wasm.reserve_text(used);
}
