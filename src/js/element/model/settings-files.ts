// Hadoop's settings are spread over several files, which the checker reads as one text.

import { print } from "../../api.js";

function syntaxOf(text: string): "xml" | "json" | "properties" {
  if (/^\s*</.test(text)) return "xml";
  return /^\s*[[{/]/.test(text) ? "json" : "properties";
}

/**
 * The files after `written`, which stays as it is. One text has one syntax, so a file in another is rewritten.
 * Gives `undefined` if that would lose part of it.
 */
export function joinSettings(written: string, files: readonly string[]): string | undefined {
  const isBlank = written.trim() === "";
  if (isBlank && files.length === 1) return files[0];
  const allAreLines = files.every((file) => syntaxOf(file) === "properties");
  const syntax = isBlank ? (allAreLines ? "properties" : "xml") : syntaxOf(written);
  if (syntax === "json") return undefined;
  const parts = isBlank ? [] : [written];
  for (const file of files) {
    const part = syntaxOf(file) === syntax ? file : rewritten(file, syntax);
    if (part === undefined) return undefined;
    parts.push(part);
  }
  return parts.map((part) => (part.endsWith("\n") ? part : `${part}\n`)).join("\n");
}

function rewritten(file: string, syntax: "xml" | "properties"): string | undefined {
  // Only XML can say these.
  if (/<final>\s*true|<(\w+:)?include\b/.test(file)) return undefined;
  try {
    return print("capacity-scheduler", file, syntax);
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}
