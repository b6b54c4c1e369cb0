import time

import ray


@ray.remote(num_gpus=1)
class Model:
    def ping(self):
        return 1


@ray.remote(num_cpus=0, num_gpus=1)
def score():
    return 1


@ray.remote
def evaluate():
    time.sleep(8)
    return ray.get(score.remote())


@ray.remote
def prepare():
    return 1


ray.init()
result = evaluate.remote()
for _ in range(5):
    ray.get(prepare.remote())
model = Model.remote()
ray.get(model.ping.remote())
ray.get(result)
