// Programs that use Serve, Train, Tune and Data. Each just fits the room or, if `over`, asks for a little too much.
import { withCpu } from "./room.mjs";
import { indent, keywords, literal, optionsOf } from "./script.mjs";

const SHAPES = [{ CPU: 2 }, { CPU: 3 }, { GPU: 1 }, { GPU: 0.5 }, { CPU: 2, GPU: 0.5 }, { CPU: 0, GPU: 0.6 }];
const BUNDLES = [{ CPU: 2 }, { CPU: 3 }, { GPU: 1 }, { GPU: 0.5 }, { CPU: 2, GPU: 1 }];
const LARGE = [{ CPU: 4 }, { CPU: 1, GPU: 2 }];

/** Defines a deployment with options on its decorator, and gives its name. */
function deployment(script, name, options, body) {
  const decorator = `@${script.use("ray.serve", "deployment")}${options.length ? `(${options.join(", ")})` : ""}`;
  script.define(decorator, `class ${name}:`, ...indent(body));
  return name;
}

const ECHO = ["def __call__(self, text):", "    return text"];
const actorOptions = (shape) => `ray_actor_options=${literal(optionsOf(shape))}`;
const serveRun = (script, application) =>
  script.write(`handle = ${script.use("ray.serve", "run")}(${application})`, 'print(handle.remote("hello").result())');

const SERVE = [
  function replicas(script, room, over) {
    const { shape, count } = room.edge(SHAPES, over, withCpu);
    const model = deployment(script, "Model", [actorOptions(shape)], ECHO);
    const size = script.setting("replicas", count);
    const scale = script.random.pick([
      `num_replicas=${size}`,
      `autoscaling_config={"min_replicas": ${size}, "max_replicas": 10}`,
    ]);
    serveRun(script, `${model}.options(${scale}).bind()`);
  },
  function composed(script, room, over) {
    room.take({ CPU: 1 });
    const model = deployment(script, "Model", [actorOptions(room.one(SHAPES, over, withCpu))], ECHO);
    deployment(script, "Unused", [actorOptions({ GPU: 4 })], ECHO);
    const forwards = [
      "def __init__(self, model):",
      "    self.model = model",
      "",
      "async def __call__(self, text):",
      "    return await self.model.remote(text)",
    ];
    serveRun(script, `${deployment(script, "Ingress", [], forwards)}.bind(${model}.bind())`);
  },
  function bundled(script, room, over) {
    room.take({ CPU: 1 });
    const { shape, count } = room.edge(BUNDLES, over);
    const bundles = `[{"CPU": 1}] + [${literal(shape)}] * ${script.setting("shards", count)}`;
    serveRun(script, `${deployment(script, "Model", [], ECHO)}.options(placement_group_bundles=${bundles}).bind()`);
  },
  function onePerNode(script, room, over) {
    const model = deployment(script, "Model", ["max_replicas_per_node=1", actorOptions({ CPU: 0.5 })], ECHO);
    serveRun(
      script,
      `${model}.options(num_replicas=${script.setting("replicas", room.free.length + Number(over))}).bind()`,
    );
  },
];

function trainer(script, shape, count, ...more) {
  const scaling = [
    `num_workers=${script.setting("num_workers", count)}`,
    ...(shape.GPU ? ["use_gpu=True"] : []),
    ...(literal(shape) === literal({ GPU: 1 }) ? [] : [`resources_per_worker=${literal(shape)}`]),
  ];
  const trainer = script.use("ray.train.v2.api.data_parallel_trainer", "DataParallelTrainer");
  script.write(
    `scaling = ${script.use("ray.train", "ScalingConfig")}(${scaling.join(", ")})`,
    `${trainer}(${["train_loop", "scaling_config=scaling", ...more].join(", ")}).fit()`,
  );
}

const TRAIN = [
  function workers(script, room, over) {
    const { shape, count } = room.edge(BUNDLES, over);
    script.define("def train_loop():", '    print("training")');
    trainer(script, shape, count);
  },
  function besideAnActor(script, room, over) {
    const held = room.one(SHAPES, false, withCpu);
    const store = script.remote("Store", ["class Store:", "def ping(self):", "    return True"], held);
    script.write(`store = ${store()}.remote()`, `${script.ray}.get(store.ping.remote())`);
    room.take(withCpu(held));
    script.define("def train_loop():", '    print("training")');
    trainer(script, room.one([{ CPU: 1 }, ...BUNDLES], over), 1);
  },
  function withDataset(script, room, over) {
    const cpus = room.free.map(({ CPU }) => CPU);
    const shard = `${script.use("ray.train", "get_dataset_shard")}("train")`;
    script.define("def train_loop():", `    for batch in ${shard}.iter_batches():`, "        print(len(batch))");
    const datasets = `datasets={"train": ${script.ray}.data.range(8, override_num_blocks=1)}`;
    trainer(script, { CPU: cpus[0] - Number(!over) }, cpus.length, datasets);
  },
];

function tuner(script, trainable, ...settings) {
  const config = `${script.use("ray.tune", "TuneConfig")}(${[`num_samples=${script.setting("samples", 2)}`, ...settings].join(", ")})`;
  script.write(`${script.use("ray.tune", "Tuner")}(${trainable}, tune_config=${config}).fit()`);
}

const OBJECTIVE = ["def objective(config):", '    return {"loss": 1}'];
const lowerCase = (shape) =>
  Object.fromEntries(Object.entries(shape).map(([name, amount]) => [name.toLowerCase(), amount]));

const TUNE = [
  function trials(script, room, over) {
    script.define(...OBJECTIVE);
    const resources = literal(lowerCase(room.one([...BUNDLES, ...LARGE], over)));
    tuner(script, `${script.use("ray.tune", "with_resources")}(objective, ${resources})`, "reuse_actors=True");
  },
  function factory(script, room, over) {
    room.take({ CPU: 1 });
    const { shape, count } = room.edge(BUNDLES, over);
    script.define(...OBJECTIVE);
    const bundles = `[{"CPU": 1}] + [${literal(shape)}] * ${script.setting("helpers", count)}`;
    const factory = `${script.use("ray.tune", "PlacementGroupFactory")}(${bundles})`;
    script.write(`${script.use("ray.tune", "run")}(objective, resources_per_trial=${factory})`);
  },
];

/** Writes a pipeline of a source and stages, each a call such as `map(f)`. */
function pipeline(script, source, stages) {
  const [first, end] = [`${script.ray}.data.${source}`, script.random.pick(["take_all()", "materialize()"])];
  if (script.random.chance(0.5)) script.write(`print(${[first, ...stages, end].join(".")})`);
  else script.write(`ds = ${first}`, ...stages.map((stage) => `ds = ds.${stage}`), `print(ds.${end})`);
}

function taskStage(script, shape) {
  script.define("def clean(batch):", "    return batch");
  return `map_batches(${["clean", "batch_size=4", ...keywords(optionsOf(shape))].join(", ")})`;
}

function poolStage(script, shape, count) {
  script.define("class Predict:", "    def __call__(self, batch):", "        return batch");
  const size = script.setting("pool_size", count);
  const compute = script.random.chance(0.5)
    ? `concurrency=${size}`
    : `compute=${script.use("ray.data", "ActorPoolStrategy")}(size=${size})`;
  return `map_batches(${["Predict", "batch_size=4", compute, ...keywords(optionsOf(shape))].join(", ")})`;
}

const ITEMS = 'from_items([{"id": i} for i in range(4)], override_num_blocks=1)';

const DATA = [
  function tasks(script, room, over) {
    pipeline(script, "range(4, override_num_blocks=1)", [
      taskStage(script, room.one([...SHAPES, ...LARGE], over, withCpu)),
    ]);
  },
  function pool(script, room, over) {
    pipeline(script, ITEMS, [poolStage(script, room.one([...SHAPES, ...LARGE], over, withCpu), 2)]);
  },
  function tasksThenPool(script, room, over) {
    const held = room.one(SHAPES, false, withCpu);
    room.take(withCpu(held));
    pipeline(script, ITEMS, [taskStage(script, room.one([{}, ...SHAPES], over, withCpu)), poolStage(script, held, 1)]);
  },
];

/** For each library, its forms of program. */
export const LIBRARIES = { serve: SERVE, train: TRAIN, tune: TUNE, data: DATA };
