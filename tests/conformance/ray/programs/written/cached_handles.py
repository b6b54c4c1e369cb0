import functools

import ray


@ray.remote(num_cpus=1)
class Small:
    def ping(self):
        return 1


@functools.lru_cache
def shard(index):
    return Small.remote()


ray.init()
for index in range(3):
    ray.get(shard(index).ping.remote())
