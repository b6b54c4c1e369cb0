import ray


@ray.remote
def work():
    return 1


@ray.remote
class Manager:
    def reserve(self):
        self.group = ray.util.placement_group([{"CPU": 2}])
        ray.get(self.group.ready())


ray.init()
manager = Manager.remote()
ray.get(manager.reserve.remote())
ray.kill(manager)
ray.get(work.remote())
