import itertools
import os
import random

count = itertools.count()


def play(params, seed):
    if next(count) == int(os.environ.get("STOP_AT", -1)):
        raise ValueError("stop here")
    return round(random.gauss(-abs(params["x"] - 0.3) - abs(params["n"] - 6) / 9, 0.2), 3)
