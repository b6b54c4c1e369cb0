import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

const MOST_ROWS = 40;

export function painter(stream: NodeJS.WriteStream): Paint {
  const { FORCE_COLOR } = process.env;
  const coloured = FORCE_COLOR === undefined ? stream.isTTY && stream.hasColors() : FORCE_COLOR !== "0";
  return (style, text) => (coloured ? styleText(style, text, { validateStream: false }) : text);
}

/** The user's text with nothing in it that a terminal or a CI log would act on. */
export function inert(text: string): string {
  return text
    .replaceAll("\t", "    ")
    .replaceAll("\ufeff", "")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

/** How many columns a text takes. Loading the library is a quarter of the start-up, so ASCII does without. */
export function width(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : (require("string-width") as typeof import("string-width")).default(text);
}

export function table(header: string[], rows: (string | number)[][]): string[] {
  if (rows.length === 0) return [];
  const shown = [header, ...rows.slice(0, MOST_ROWS)].map((row) => row.map((cell) => inert(String(cell))));
  const widths = header.map((_, column) => Math.max(...shown.map((row) => width(row[column] ?? ""))));
  const padded = (cell: string, column: number) => cell + " ".repeat((widths[column] ?? 0) - width(cell));
  const more = rows.length > MOST_ROWS ? [`… and ${rows.length - MOST_ROWS} more; --format json has them all`] : [];
  return [...shown.map((row) => row.map(padded).join("  ").trimEnd()), ...more];
}
