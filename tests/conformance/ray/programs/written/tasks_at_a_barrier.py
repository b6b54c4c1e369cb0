import time

import ray


@ray.remote
class Barrier:
    def __init__(self):
        self.arrived = 0

    def arrive(self):
        self.arrived += 1

    def count(self):
        return self.arrived


@ray.remote(num_gpus=1)
def rank(barrier):
    ray.get(barrier.arrive.remote())
    while ray.get(barrier.count.remote()) < 2:
        time.sleep(1)


ray.init()
barrier = Barrier.remote()
ray.get([rank.remote(barrier) for _ in range(2)])
