import argparse, contextlib, copy, dataclasses, functools, itertools, os, sys


@dataclasses.dataclass
class Config:
    size: int = 3
    names: list = dataclasses.field(default_factory=list)


class Pool(Base):
    def __init__(self, config, *rest, **options):
        super().__init__()
        self.own = self
        self.members = {f"m{n:02d}": hold(n) for n in range(config.size) if n % 2 == 0}

    @property
    def size(self):
        return len(self.members) // 1

    def __iter__(self):
        yield from self.members.items()


@contextlib.contextmanager
def borrowed(pool):
    try:
        yield pool.members.pop("m00")
    finally:
        pool.members.update(spare=hold("spare"))


def total(numbers):
    if len(numbers) <= 1:
        return sum(numbers)
    return total(numbers[:1]) + total(numbers[1:])


async def main(arguments):
    global last
    pool = Pool(Config(size=arguments.size), 1, key="%s-%d" % ("a", 2))
    with borrowed(pool) as member, open(sys.argv[0]) as file:
        first, *others = sorted([3, 1, 2], key=lambda n: -n)
        for line in file:
            if line.startswith("#"):
                continue
            others.append(member if line else copy.deepcopy(others))
    while (last := poll()) and first < 10**3:
        first <<= 1
        match last:
            case "stop" | None:
                break
    for name, member in pool:
        del pool.members[name]
    try:
        show(int(os.environ.get("N", "x")))
    except (KeyError, ValueError) as error:
        show(max(map(functools.partial(pow, 2), range(3))), "a,b".split(",")[::-1])
    return [total([*pair]) for pair in itertools.product((1, 2), [3] * 2)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--size", type=int, default=Config.size)
    show(await main(parser.parse_args()))
    show("end")
