"""How often `evo.compare` finds a difference between a tuner and itself. It should be 5%.

    python -m benchmarks.self_comparison [COMPARISONS]

Each comparison has a seed of its own, and gives two labels 20 runs each of a small GA on ambush.
The default of 100 takes about a minute.
"""

import sys
import tempfile

import numpy as np

import evo
from evo.stats.intervals import estimate
from evo.study.text import interval

GA = {"name": "ga", "population": 10, "games": 4}
SMALL = {"tuners": {"one": GA, "two": GA}, "repeats": 20, "budget": 160, "test_games": 500}


def differs(seed):
    with tempfile.TemporaryDirectory() as folder:
        result = evo.compare_config("compare", SMALL | {"seed": seed}, out=folder, workers=1)
        return result.pairs[0]["verdict"] != "tie"


def main():
    comparisons = int(sys.argv[1]) if sys.argv[1:] else 100
    found = np.array([differs(seed) for seed in range(comparisons)], dtype=float)
    print(f"{found.sum():.0f} of {comparisons} were not called ties: {interval(estimate(found))}")


if __name__ == "__main__":
    main()
