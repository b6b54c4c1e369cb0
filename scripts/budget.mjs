// The build fails if what users download outgrows its budget.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const gzippedKilobytes = (paths) => paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0) / 1000;

export function enforceBudget(name, paths, kilobytes) {
  const size = gzippedKilobytes(paths);
  console.error(`${name}: ${size.toFixed(1)} kB gzipped, of a budget of ${kilobytes}`);
  if (size > kilobytes) throw new Error(`${name} is over its budget.`);
}
