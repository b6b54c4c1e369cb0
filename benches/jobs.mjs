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

function deployments(count) {
  const deployment = (index) => `
@serve.deployment(num_replicas=50, ray_actor_options={"num_cpus": ${1 + (index % 3)}})
class Model${index}: pass
serve.run(Model${index}.bind(), name="app${index}", route_prefix="/${index}")
`;
  return { input: `from ray import serve\n${times(count, deployment).join("")}`, context: { nodes: gpuNodes(500) } };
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
  { name: "a Spark job on 500 nodes and 1,000 queues", kind: "application", sizes: [sparkJob(500), sparkJob(5000)] },
];
