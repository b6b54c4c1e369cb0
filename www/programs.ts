// The programs and commands among the examples.

export const ROLLOUTS = `import argparse
import ray

parser = argparse.ArgumentParser()
parser.add_argument("--workers", type=int, default=8)
args = parser.parse_args()

@ray.remote(num_cpus=4, num_gpus=1)
class Learner:
    def update(self, batches): ...

@ray.remote(num_cpus=4, num_gpus=1)
class Worker:
    def sample(self): ...

learner = Learner.remote()
workers = [Worker.remote() for _ in range(args.workers)]
batches = ray.get([worker.sample.remote() for worker in workers])
ray.get(learner.update.remote(batches))
`;

export const TRIALS = `import os
from ray import tune

GPUS_PER_TRIAL = 2

def train(config): ...

tuner = tune.Tuner(
    tune.with_resources(train, {"cpu": 8, "gpu": GPUS_PER_TRIAL}),
    param_space={"lr": tune.loguniform(1e-5, 1e-2)},
    tune_config=tune.TuneConfig(num_samples=int(os.environ.get("TRIALS", "20"))),
)
tuner.fit()
`;

export const DEPLOYMENTS = `from ray import serve

REPLICAS = 3

@serve.deployment(num_replicas=REPLICAS, ray_actor_options={"num_cpus": 8, "num_gpus": 2})
class Model:
    def __call__(self, request): ...

@serve.deployment(num_replicas=2, ray_actor_options={"num_cpus": 2})
class Router:
    def __init__(self, model):
        self.model = model

serve.run(Router.bind(Model.bind()))
`;

export const SPARK_SUBMIT = `spark-submit \\
  --master yarn \\
  --deploy-mode cluster \\
  --driver-memory 16g \\
  --num-executors 29 \\
  --executor-memory 16g \\
  --executor-cores 5 \\
  --conf spark.executor.memoryOverhead=2g \\
  nightly.jar
`;

export const PYSPARK = `from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("yarn")
    .config("spark.executor.instances", 8)
    .config("spark.executor.memory", "50g")
    .config("spark.executor.cores", 8)
    .getOrCreate()
)
`;

export const HADOOP_JAR = `hadoop jar etl.jar com.example.Aggregate \\
  -D mapreduce.map.memory.mb=6000 \\
  -D mapreduce.reduce.memory.mb=12288 \\
  /data/events /data/daily
`;
