import time

import ray


@ray.remote(num_cpus=1)
class Small:
    def ping(self):
        return 1


ray.init()
small = Small.remote()
ray.get(small.ping.remote())
ray.kill(small)
time.sleep(1)
ray.get(small.ping.remote())
