import time

import ray


@ray.remote
def work():
    return 1


@ray.remote
def monitor():
    while True:
        time.sleep(1)


ray.init()
monitors = [monitor.remote() for _ in range(2)]
time.sleep(3)
ray.get(work.remote())
