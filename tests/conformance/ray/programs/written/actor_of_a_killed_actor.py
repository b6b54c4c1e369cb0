import ray


@ray.remote(num_cpus=2)
class Large:
    def ping(self):
        return 1


@ray.remote
def work():
    return 1


@ray.remote
class Manager:
    def start(self):
        large = Large.remote()
        ray.get(large.ping.remote())
        return large


ray.init()
manager = Manager.remote()
large = ray.get(manager.start.remote())
ray.kill(manager)
ray.get(work.remote())
