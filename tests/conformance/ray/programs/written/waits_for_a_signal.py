import asyncio

import ray


@ray.remote
class Signal:
    def __init__(self):
        self.event = asyncio.Event()

    def send(self):
        self.event.set()

    async def wait(self):
        await self.event.wait()


@ray.remote(num_gpus=2)
def train(signal):
    ray.get(signal.send.remote())


ray.init()
signal = Signal.remote()
result = train.remote(signal)
ray.get(signal.wait.remote())
