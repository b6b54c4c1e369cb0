import time

import ray


@ray.remote(num_gpus=1)
class Model:
    def ping(self):
        return 1


@ray.remote
def load(seconds):
    time.sleep(seconds)


@ray.remote(num_cpus=0, num_gpus=1)
def score(data):
    return 1


ray.init()
result = score.remote(load.remote(8))
for _ in range(5):
    ray.get(load.remote(0))
model = Model.remote()
ray.get(model.ping.remote())
ray.get(result)
