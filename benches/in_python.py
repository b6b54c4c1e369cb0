"""Times `check_all` on the cases that `interfaces.mjs` pipes in, and prints each one's median milliseconds."""

import json
import statistics
import sys
import timeit
from functools import partial

import willitfit

for text, context in json.load(sys.stdin):
    seconds = timeit.repeat(partial(willitfit.check_all, text, **context), number=1, repeat=9)
    print(statistics.median(seconds) * 1000)
