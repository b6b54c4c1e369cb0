import ray


@ray.remote(num_cpus=2)
class Large:
    def ping(self):
        return 1


@ray.remote
def work():
    return 1


ray.init(namespace="shared")
large = Large.options(name="store", lifetime="detached").remote()
ray.get(large.ping.remote())
ray.shutdown()
ray.init()
ray.get(work.remote())
