import ray
from ray.util import ActorPool


@ray.remote(num_cpus=1)
class Small:
    def ping(self):
        return 1


ray.init()
actors = [Small.remote() for _ in range(2)]
ray.get([actor.ping.remote() for actor in actors])
pool = ActorPool([Small.remote(), *actors])
print(list(pool.map(lambda actor, _: actor.ping.remote(), [1, 2])))
