import type { Range } from "../types.js";
import { inert, width } from "./terminal.js";

/** How much of a long line is shown on each side of the fault. */
const REACH = 60;

/** The line that a range starts on, and the marks to print under it. */
export function excerpt(text: string, { start, end, column }: Range): { line: string; indent: string; marks: string } {
  const lineStart = start - column + 1;
  const from = Math.max(lineStart, start - REACH);
  const [rest = ""] = text.slice(start, start + 2 * REACH + 1).split(/[\r\n]/, 1);
  const before = (from > lineStart ? "…" : "") + inert(text.slice(from, start));
  const after = rest.length > 2 * REACH ? `${rest.slice(0, -1)}…` : rest;
  const marks = "^".repeat(Math.max(1, width(inert(after.slice(0, end - start)))));
  return { line: before + inert(after), indent: " ".repeat(width(before)), marks };
}
