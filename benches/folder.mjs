// The native command on whole folders and on one script, beside Ruff.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createVirtualEnvironment, pythonTool, root, run } from "../scripts/tools.mjs";
import { installWheel } from "../scripts/wheel.mjs";
import { figure, medians } from "./measure.mjs";

const RAY = "2.61.0";
const cache = join(root, ".cache", "bench-folder");

/** Only the Python files of Ray's wheel, so that both tools are given the same. */
function raySources() {
  const folder = join(cache, `ray-${RAY}`);
  if (!existsSync(folder)) {
    const pip = createVirtualEnvironment(join(root, ".cache", "python-tools"))("pip");
    run(pip, ["install", "--quiet", "--no-deps", "--no-compile", "--target", folder, `ray==${RAY}`], { stdout: 2 });
  }
  for (const entry of readdirSync(join(folder, "ray"), { recursive: true, withFileTypes: true })) {
    if (entry.isFile() && !entry.name.endsWith(".py")) rmSync(join(entry.parentPath, entry.name));
  }
  return join(folder, "ray");
}

function write(name, text) {
  const path = join(cache, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const job = (index) => `import ray
from ray.util import placement_group

@ray.remote(num_gpus=1, num_cpus=${1 + (index % 4)})
class Worker:
    def step(self): return 1

group = placement_group([{"CPU": ${1 + (index % 8)}}] * 4, strategy="SPREAD")
ray.get(group.ready())
workers = [Worker.remote() for _ in range(${2 + (index % 16)})]
ray.get([worker.step.remote() for worker in workers])
`;

/** As ray.nodes() lists them, in fifteen sizes. */
function listedNode(_, index) {
  const address = `10.0.${index >> 8}.${index & 255}`;
  const Resources = { CPU: 16 + 8 * (index % 5), GPU: 4 * (index % 3), [`node:${address}`]: 1 };
  return { NodeID: index.toString(16).padStart(56, "0"), Alive: true, NodeManagerAddress: address, Resources };
}

const started = (program, args) => () => {
  const { status } = spawnSync(program, args, { cwd: cache, stdio: "ignore" });
  if (status !== 0 && status !== 1) throw new Error(`${program} ${args.join(" ")} could not run.`);
};

let installed;

/** The wheel as users get it, with the native command. */
export function wheel() {
  installed ??= installWheel({ release: true });
  return installed;
}

export function folders() {
  const { command } = wheel();
  const ours = (...args) => started(command, ["--no-config", ...args]);
  const besideRuff = (work, path) => {
    const ruff = started(pythonTool("ruff"), ["check", "--no-cache", "--isolated", "--no-respect-gitignore", path]);
    const times = medians({ willitfit: ours(path), Ruff: ruff });
    return { work, ...times, "times as fast": `${figure(times.Ruff / times.willitfit)}x` };
  };
  const [script] = Array.from({ length: 500 }, (_, index) => write(`jobs/job${index}.py`, job(index)));
  const onNodes = (work, nodes) => ({
    work,
    ...medians({ willitfit: ours("jobs", "--nodes", write("nodes.json", JSON.stringify(nodes))) }),
  });
  return [
    besideRuff("Ray's source files", raySources()),
    besideRuff("one script, start to exit", script),
    onNodes("500 jobs on 3,000 nodes of one group", [{ resources: { CPU: 32, GPU: 8 }, count: 3000 }]),
    onNodes("500 jobs on 3,000 listed nodes", Array.from({ length: 3000 }, listedNode)),
  ];
}
