// The time and the wasm memory of a first call, each in a process of its own.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { check, checkList } from "willitfit/slim";
import { startWatched } from "../tests/api/watched.mjs";

const self = fileURLToPath(import.meta.url);
const inNewProcess = (job) => JSON.parse(execFileSync(process.execPath, [self], { input: JSON.stringify(job) }));

export const firstCall = (kind, list, { input, context }) => inNewProcess({ kind, list, input, context });
export const refusal = (name) => inNewProcess({ name });

if (process.argv[1] === self) {
  let { name, kind, list, input, context } = await (await import("node:stream/consumers")).json(process.stdin);
  if (name) [kind, input, , context] = (await import("../tests/api/past-limits.mjs")).PAST_A_LIMIT[name];
  const memoryInUse = await startWatched();
  const [memory, start] = [memoryInUse(), performance.now()];
  (list ? checkList : check)(kind, input, context);
  console.log(JSON.stringify({ ms: performance.now() - start, MB: (memoryInUse() - memory) / 1e6 }));
}
