// Hadoop's settings are a list of files, which the checker reads each by itself.

import { identify } from "../../api.js";
import { asFields, asList, asText } from "./paths.js";

export interface SettingsFile {
  /** Absent for one that was typed. */
  readonly name?: string;
  readonly text: string;
}

export const filesIn = (settings: unknown): SettingsFile[] =>
  asList(settings)
    .map(asFields)
    .map(({ name, text }) => ({ name: asText(name) || undefined, text: asText(text) }));

/** The `source` of a file's problems. A lone file is given to the checker as a text, not as a list. */
export const sourceOf = (index: number, count: number): string => (count === 1 ? "settings" : `settings.${index}`);

/**
 * Adds files. Each takes the place of the one with its name, or else of one that its keys show to be the same file
 * of Hadoop's: beside an older copy, the keys that it deleted would still count.
 */
export function withFiles(
  old: readonly SettingsFile[],
  added: readonly SettingsFile[],
): { files: SettingsFile[]; replaced: SettingsFile[] } {
  const kept = old.filter(({ text }) => text.trim() !== "");
  const [files, usualNames] = [[...kept], kept.map(({ text }) => identify(text).file)];
  const replaced: SettingsFile[] = [];
  for (const { name, text } of added) {
    const usualName = identify(text).file ?? undefined;
    const isLeft = (index: number) => files[index] === kept[index];
    const place = [
      kept.findIndex((file, index) => isLeft(index) && name !== undefined && file.name === name),
      usualNames.findIndex((other, index) => isLeft(index) && usualName !== undefined && other === usualName),
    ].find((index) => index >= 0);
    replaced.push(...files.splice(place ?? files.length, 1, { name: name ?? usualName, text }));
  }
  return { files, replaced };
}
