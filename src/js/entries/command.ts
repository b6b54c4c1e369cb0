#!/usr/bin/env node
// The command is written in Rust (src/command). This hands it Node's files and streams.
import fs from "node:fs";
import tty from "node:tty";
import v8 from "node:v8";
import { init, wasm } from "../instance.js";

// Node waits at exit for the functions that it is optimising, which took longer than most checks. So it starts later.
v8.setFlagsFromString("--wasm-tiering-budget=100000000");
await init(fs.readFileSync(new URL("willitfit.wasm", import.meta.url)));
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early, which is no failure.
  if (error.code !== "EPIPE") throw error;
});
process.on("uncaughtException", (error) => {
  console.error(`willitfit: It failed (${error.message}). This is no verdict; please report it with the input.`);
  process.exitCode = 2;
});
process.exitCode = wasm.run_command(fs, tty, process, process.argv.slice(2));
