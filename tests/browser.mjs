import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** `CHROME_BIN`, or the first Chrome on the PATH. */
export function chromePath() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROME_BIN || candidates.find(existsSync);
}

export function launch() {
  const executablePath = chromePath();
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: ["--disable-quic"],
  });
}
