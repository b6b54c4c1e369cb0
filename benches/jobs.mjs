// Whole jobs, each at a usual size and at ten times that.
import { timingInput } from "../tests/conformance/yarn/queues/layouts.mjs";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const gpuNodes = (count) => [{ resources: { CPU: 32, GPU: 8 }, count }];

/** Ten lines for each stage, all of which are run. */
function pipeline(lines) {
  const stage = (index) => `
@ray.remote(num_cpus=${1 + (index % 4)})
def step_${index}(batch, scale=${index}):
    return [value * scale for value in batch]

def stage_${index}(settings):
    batches = [list(range(settings["size"])) for _ in range(2)]
    results = ray.get([step_${index}.remote(batch) for batch in batches])
    print(f"stage ${index}: {len(results)}")
`;
  const stages = Math.floor(lines / 10);
  const calls = times(stages, (index) => `stage_${index}({"size": 3})\n`);
  return { input: `import ray\n${times(stages, stage).join("")}${calls.join("")}`, context: { nodes: gpuNodes(4) } };
}

function actors(count, nodes) {
  const input = `import ray
@ray.remote(num_gpus=1)
class Worker:
    def step(self): return 1
workers = [Worker.remote() for _ in range(${count})]
ray.get([worker.step.remote() for worker in workers])
`;
  return { input, context: { nodes: gpuNodes(nodes) } };
}

/** The nodes are listed one by one, and few are alike. */
const mixedNodes = (count) =>
  times(count, (index) => ({
    resources: { CPU: 8 * (1 + (index % 8)), GPU: [0, 0, 1, 4, 8][index % 5], memory: 2 ** 30 * (32 + (index % 97)) },
  }));

/** No two tasks ask for the same. The last one has `lastGpus`. */
function tasks(count, lastGpus) {
  const gpus = (index) => (index === count - 1 ? lastGpus : index % 3);
  const task = (index) => `
@ray.remote(num_cpus=${1 + (index % 16)}, num_gpus=${gpus(index)}, memory=${2 ** 20 * (100 + index)})
def step_${index}(): return ${index}
`;
  const calls = times(count, (index) => `step_${index}.remote()`);
  const input = `import ray\n${times(count, task).join("")}ray.get([${calls.join(", ")}])\n`;
  return { input, context: { nodes: mixedNodes(6 * count) } };
}

function deployments(count, cpus = 1, nodes = 500) {
  const deployment = (index) => `
@serve.deployment(num_replicas=REPLICAS, ray_actor_options={"num_cpus": ${cpus + (index % 3)}})
class Model${index}: pass
serve.run(Model${index}.bind(), name="app${index}", route_prefix="/${index}")
`;
  const input = `from ray import serve\nREPLICAS = 50\n${times(count, deployment).join("")}`;
  return { input, context: { nodes: gpuNodes(nodes) } };
}

/** The nodes are listed one by one, in twenty sizes. */
function sparkJob(nodes) {
  const input = "spark-submit --master yarn --queue root.q1.q2.q3 --num-executors 400 --executor-memory 6g job.jar";
  const cluster = times(nodes, (index) => ({ memory: 32768 + 4096 * (index % 20), vCores: 32 }));
  return { input, context: { cluster, settings: timingInput(1000) } };
}

export const jobs = () => [
  { name: "a script of 200 lines", kind: "ray-job", sizes: [pipeline(200), pipeline(2000)] },
  { name: "80 actors that fit 10 nodes", kind: "ray-job", sizes: [actors(80, 10), actors(800, 100)] },
  { name: "90 actors, stuck on 10 nodes", kind: "ray-job", sizes: [actors(90, 10), actors(900, 100)] },
  { name: "3 deployments of 50 replicas on 500 nodes", kind: "ray-job", sizes: [deployments(3), deployments(30)] },
  { name: "the same, stuck on 50 nodes", kind: "ray-job", sizes: [deployments(3, 10, 50), deployments(30, 10)] },
  { name: "50 unlike tasks on 300 mixed nodes", kind: "ray-job", sizes: [tasks(50, 1), tasks(500, 1)] },
  { name: "the same, with one that has no room", kind: "ray-job", sizes: [tasks(50, 16), tasks(500, 16)] },
  { name: "a Spark job on 500 nodes and 1,000 queues", kind: "application", sizes: [sparkJob(500), sparkJob(5000)] },
];
