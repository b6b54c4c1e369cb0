import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { MAX_TEXT_BYTES } from "../generated/tape.js";

export const STANDARD_INPUT = "-";

// Refusing other encodings, and keeping a byte-order mark, is what lets --fix write back every byte that it read.
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function readText(name: string): string {
  if (name !== STANDARD_INPUT && statSync(name).size > MAX_TEXT_BYTES) {
    throw new Error(`${name} is larger than the limit of 16 MiB.`);
  }
  const bytes = readFileSync(name === STANDARD_INPUT ? 0 : name);
  try {
    return decoder.decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** Writes beside the file and renames, so that a failure at any point leaves the old text whole. */
export function replaceText(name: string, before: string, after: string): void {
  const path = realpathSync(name);
  const temporary = `${path}.${process.pid}.willitfit`;
  accessSync(path, constants.W_OK);
  const { mode, uid, gid } = statSync(path);
  try {
    writeFileSync(temporary, after, { flag: "wx", mode, flush: true });
    if (process.getuid?.() === 0) chownSync(temporary, uid, gid);
    chmodSync(temporary, mode);
    if (readText(path) !== before) throw new Error(`${name} changed while it was being fixed, so it was left alone.`);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
