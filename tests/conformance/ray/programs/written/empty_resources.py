import ray


@ray.remote(resources={})
class Plain:
    def ping(self):
        return 1


ray.init()
actors = [Plain.remote() for _ in range(3)]
ray.get([actor.ping.remote() for actor in actors])
