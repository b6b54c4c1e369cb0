import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The first of these programs on the PATH. */
export function onPath(...names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return candidates.find(existsSync);
}

/** `CHROME_BIN`, or the first Chrome on the PATH. */
export const chromePath = () => process.env.CHROME_BIN || onPath(...NAMES);

export function launch() {
  const executablePath = chromePath();
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: ["--disable-quic"],
  });
}
