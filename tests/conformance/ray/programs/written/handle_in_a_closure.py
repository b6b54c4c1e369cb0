import ray


@ray.remote(num_cpus=2)
class Large:
    def ping(self):
        return 1


@ray.remote
def work():
    return 1


def ask(handle):
    @ray.remote(num_cpus=0)
    def forward():
        return ray.get(handle.ping.remote())

    ray.get(forward.remote())


ray.init()
large = Large.remote()
ask(large)
del large
ray.get(work.remote())
