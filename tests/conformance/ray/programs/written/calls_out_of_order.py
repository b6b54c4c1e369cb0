import time

import ray


@ray.remote(num_gpus=1)
class Model:
    def ping(self):
        return 1


@ray.remote(num_cpus=0)
class Setting:
    def __init__(self):
        self.models = 1

    def write(self, models):
        self.models = models

    def read(self):
        return self.models


@ray.remote
def tune(setting, models, seconds):
    time.sleep(seconds)
    ray.get(setting.write.remote(models))


ray.init()
setting = Setting.remote()
ray.get([tune.remote(setting, 2, 5), tune.remote(setting, 1, 0)])
models = [Model.remote() for _ in range(ray.get(setting.read.remote()))]
ray.get([model.ping.remote() for model in models])
