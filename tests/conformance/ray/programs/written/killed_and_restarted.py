import time

import ray


@ray.remote(num_cpus=2)
class Large:
    def ping(self):
        return 1


@ray.remote
def work():
    return 1


ray.init()
large = Large.options(max_restarts=-1).remote()
ray.get(large.ping.remote())
ray.kill(large, no_restart=False)
time.sleep(3)
ray.get(work.remote())
