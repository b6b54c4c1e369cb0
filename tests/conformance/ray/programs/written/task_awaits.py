import asyncio

import ray


@ray.remote
def work():
    return 1


async def child():
    return await work.remote()


@ray.remote(num_cpus=2)
def parent():
    return asyncio.run(child())


ray.init()
ray.get(parent.remote())
