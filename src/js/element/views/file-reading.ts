// Reads the files that are dropped or opened.

import type { View } from "./view.js";

/** The checker's own limit. A larger file is refused before it is read into memory. */
const MOST_BYTES = 16 * 1024 * 1024;

export interface Brought {
  /** Absent for a paste. */
  readonly name?: string;
  readonly text: string;
}

/** Unlike `File.text`, this follows a byte-order mark, as PowerShell's UTF-16 needs. */
function textOf(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve((reader.result as string | null) ?? undefined);
    reader.readAsText(file);
  });
}

/** Gives `undefined` after saying why they cannot be read. */
export async function readFiles(view: View, files: readonly File[]): Promise<Brought[] | undefined> {
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    const subject = files.length > 1 ? "Together these files are" : `${files[0]?.name} is`;
    return void view.say(`${subject} larger than 16 MiB, the most that can be checked.`);
  }
  const items: Brought[] = [];
  for (const file of files) {
    const text = await textOf(file);
    if (text === undefined) return void view.say(`${file.name} could not be read. If it is a folder, drop its files.`);
    items.push({ name: file.name, text });
  }
  return items;
}
