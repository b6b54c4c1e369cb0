#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { main } from "../command/main.js";
import { startOnDemand } from "../instance.js";

const beside = (name: string) => readFileSync(new URL(name, import.meta.url));

startOnDemand(() => beside("willitfit.wasm"));
// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
process.exitCode = main(process.argv.slice(2), JSON.parse(beside("../package.json").toString()).version);
