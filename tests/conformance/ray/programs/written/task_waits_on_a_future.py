import ray


@ray.remote
def work():
    return 1


@ray.remote(num_cpus=2)
def parent():
    return work.remote().future().result()


ray.init()
ray.get(parent.remote())
