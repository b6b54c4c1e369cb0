// Programs that ask `willitfit.ray.require` about an object, and then hand that object to Ray all the same.
import { seeded } from "../../random.mjs";
import { CLUSTERS, share } from "../programs/generate.mjs";
import { Room } from "../programs/room.mjs";
import { literal } from "../programs/script.mjs";

const PRELUDE = `import json, pathlib
import ray, willitfit
from ray.util import placement_group

def ask(wanted, **options):
    try:
        report, raised = willitfit.ray.require(wanted, **options), False
    except willitfit.WillNotFit as error:
        report, raised = error.report, True
    pathlib.Path("note").write_text(json.dumps({"status": report.status, "raised": raised, "text": str(report)}))
    return wanted

@ray.remote
class Holder:
    def ping(self):
        return True

ray.init()
`;

/** `says` is what the explanation of its hang must hold, and `waits` that it is not too large for its cluster. */
const program = (id, body, more) => ({ id, text: PRELUDE + body, args: [], env: {}, ...more });

const SHAPES = [{ CPU: 1 }, { CPU: 2 }, { CPU: 3 }, { GPU: 1 }, { GPU: 0.6 }, { CPU: 2, GPU: 0.5 }];
const GPU = [{ GPU: 1 }];
const HOLD_GPU = "holder = Holder.options(num_gpus=1, num_cpus=0).remote()\nray.get(holder.ping.remote())\n";

function group(bundles, strategy = "PACK") {
  const options = `strategy="${strategy}"`;
  return `ray.get(placement_group(ask(${literal(bundles)}, ${options}), ${options}).ready())`;
}

/** Groups that just fit the nodes, or ask for one bundle more. */
function randomGroups(seed, nodes) {
  const random = seeded(seed);
  return Array.from({ length: 40 }, (_, index) => {
    const { shape, count } = new Room(random, nodes).edge(SHAPES, index % 2 === 1);
    const strategy = random.pick(["PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"]);
    return program(`group-${seed}-${index}`, group(Array(count).fill(shape), strategy));
  });
}

const CORE = [
  program("group-beside-an-actor", HOLD_GPU + group(GPU), { waits: true, says: "1 GPU" }),
  program("actor-too-large", "ray.get(Holder.options(num_gpus=2).remote().ping.remote())", { says: "2 GPU" }),
  program("actor-with-a-selector", 'ray.get(Holder.options(label_selector={"zone": "a"}).remote().ping.remote())', {
    says: "zone",
  }),
  program(
    "group-with-a-selector",
    'ray.get(placement_group([{"CPU": 1}], name="zoned", bundle_label_selector=[{"zone": "a"}]).ready())',
    { says: "zone" },
  ),
  program(
    "group-with-a-topology",
    'ray.get(placement_group([{"CPU": 1}], topology_strategy={"rack": "STRICT_PACK"}).ready())',
    { says: "rack" },
  ),
  program(
    "actors-in-one-bundle",
    `within = ray.util.scheduling_strategies.PlacementGroupSchedulingStrategy(placement_group([{"CPU": 1}]))
holders = [Holder.options(num_cpus=1, scheduling_strategy=within).remote() for _ in range(2)]
ray.get([holder.ping.remote() for holder in holders])`,
    { waits: true, says: "in a bundle" },
  ),
];

const serving = (application) => `from ray import serve

@serve.deployment(ray_actor_options={"num_cpus": 0, "num_gpus": 0.5})
class Model:
    pass

@serve.deployment
class Ingress:
    def __init__(self, models):
        self.models = models

model = Model.bind()
serve.run(ask(${application}))`;

const training = (options) => `from ray.train import ScalingConfig
from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

DataParallelTrainer(lambda: None, scaling_config=ask(ScalingConfig(${options}))).fit()`;

const tuning = (bundles) => `from ray import tune

def objective(config):
    return {"loss": 1}

tune.Tuner(tune.with_resources(objective, ask(tune.PlacementGroupFactory(${literal(bundles)})))).fit()`;

/** In pairs, of which the first fits and the second does not. */
const LIBRARIES = {
  serve: [
    program("serve-one-bind-thrice", serving("Ingress.bind([model, model, model])")),
    program("serve-three-binds", serving('Ingress.bind({"all": [Model.bind() for _ in range(3)]})')),
    program("serve-autoscaling", serving('Model.options(autoscaling_config={"max_replicas": 9}).bind()')),
    program("serve-one-per-node", serving("Model.options(num_replicas=2, max_replicas_per_node=1).bind()")),
    program("serve-bundles", serving('Ingress.options(placement_group_bundles=[{"CPU": 1}] * 3).bind(model)')),
    program("serve-four-bundles", serving('Ingress.options(placement_group_bundles=[{"CPU": 1}] * 4).bind(model)')),
  ],
  train: [
    program("train-elastic", training("num_workers=(1, 4), use_gpu=True")),
    program("train-two-gpus", training("num_workers=2, use_gpu=True")),
  ],
  tune: [
    program("tune-empty-head", tuning([{}, { CPU: 3 }])),
    program("tune-four-cpus", tuning([{ CPU: 1 }, { CPU: 3 }])),
  ],
};

const onAutoscaler = (version) => [
  program(`autoscaler-${version}-adds-a-node`, group(GPU), { grows: true }),
  program(`autoscaler-${version}-has-no-such-node`, group([{ GPU: 2 }]), { waits: true, says: "autoscaler" }),
];

export function livePlans(seed, count) {
  const plan = (nodes, programs, more) => ({ nodes, programs, imports: [], idleSeconds: 3, explains: true, ...more });
  const autoscaling = { workers: { resources: { CPU: 1, GPU: 1 }, count: 1 }, idleSeconds: 6 };
  const second = { variables: { RAY_enable_autoscaler_v2: "1" } };
  const head = CLUSTERS.mixed.slice(0, 1);
  return [
    plan(CLUSTERS.mixed, [...share(randomGroups(seed, CLUSTERS.mixed), seed, count), ...CORE]),
    plan(head, onAutoscaler(1), autoscaling),
    plan(head, onAutoscaler(2), { ...autoscaling, ...second }),
    plan(head, [program("autoscaler-2-only-watches", group(GPU))], second),
    ...Object.entries(LIBRARIES).map(([library, programs]) =>
      plan(CLUSTERS.library, share(programs, seed, count), { imports: [`ray.${library}`], idleSeconds: 8 }),
    ),
  ];
}
