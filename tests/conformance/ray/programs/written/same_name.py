import ray


@ray.remote(num_cpus=1)
class Small:
    def ping(self):
        return 1


ray.init()
actors = [Small.options(name="store").remote() for _ in range(2)]
ray.get([actor.ping.remote() for actor in actors])
