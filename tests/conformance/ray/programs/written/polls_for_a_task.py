import time

import ray


@ray.remote
class Progress:
    def __init__(self):
        self.done = 0

    def advance(self):
        self.done += 1

    def count(self):
        return self.done


@ray.remote(num_gpus=2)
def train(progress):
    ray.get(progress.advance.remote())


ray.init()
progress = Progress.remote()
result = train.remote(progress)
while ray.get(progress.count.remote()) < 1:
    time.sleep(1)
