"""How often the Elo interval holds the truth, and how often the SPRT errs, in simulated matches.

    python -m benchmarks.elo [TESTS]

Each error rate is from TESTS tests, and each coverage from twice as many matches.
The default of 1,000 takes about a minute.
"""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy.optimize import brentq

from evo.stats.elo import elo, score_of
from evo.stats.sprt import Sprt

SCORES = np.linspace(0, 1, 5)
PAIRS = (50, 200, 2000, 20_000)
MATCHES = (  # Elo, share of draws, and the Elo that the opening gives to the first seat
    (0, 0.0, 0),
    (0, 0.5, 0),
    (0, 0.9, 0),
    (0, 0.3, 200),
    (20, 0.9, 0),
    (100, 0.0, 200),
    (100, 0.6, 0),
    (400, 0.0, 0),
    (400, 0.1, 200),
)
TESTS = (  # elo1 and the share of draws; 90% draws allow only 35 Elo, and 50% only 191
    (5, 0.0),
    (5, 0.5),
    (5, 0.9),
    (20, 0.9),
    (50, 0.0),
    (50, 0.5),
    (50, 0.8),
    (200, 0.0),
    (200, 0.4),
)


def pair_chances(lead, draws, bias=0):
    """(5,): the chance of each of `SCORES`, with exactly this Elo and this share of draws."""
    wins = (score_of(lead) - draws / 2) / (1 - draws)  # of the decisive games
    edge = brentq(lambda x: (score_of(x + bias) + score_of(x - bias)) / 2 - wins, -3000, 3000)
    seats = score_of(edge + bias), score_of(edge - bias)
    return np.convolve(*([(1 - draws) * (1 - win), draws, (1 - draws) * win] for win in seats))


def holds(found, truth):
    low, high = found["low"], found["high"]
    return (low is None or low <= truth) and (high is None or truth <= high)


def coverage(matches, pairs, lead, draws, bias=0):
    rng = np.random.default_rng([pairs, lead, round(100 * draws), bias])
    played = rng.multinomial(pairs, pair_chances(lead, draws, bias), matches)
    results, times = np.unique(played, axis=0, return_counts=True)
    held = [holds(elo(SCORES.repeat(counts)), lead) for counts in results]
    return np.average(held, weights=times)


def decisions(tests, sprt, lead, draws):
    """The share of tests that accept elo1, and their mean number of games."""
    rng = np.random.default_rng([round(sprt.elo1), lead, round(100 * draws)])
    chances, found = pair_chances(lead, draws), []
    batch = math.ceil(2e6 / (sprt.elo1 - sprt.elo0) ** 2)  # enough for most tests
    for _ in range(tests):
        pairs = rng.choice(SCORES, batch, p=chances)
        while not (decision := sprt.first_decision(pairs)):
            pairs = np.append(pairs, rng.choice(SCORES, batch, p=chances))
        found.append(decision)
    pairs, accepted = np.mean(found, axis=0)
    return accepted, 2 * pairs


def coverage_row(matches, match):
    lead, draws, bias = match
    return [lead, f"{draws:.0%}", bias, *(f"{coverage(matches, n, *match):.1%}" for n in PAIRS)]


def sprt_row(tests, test):
    elo1, draws = test
    passed0, games0 = decisions(tests, Sprt(0, elo1), 0, draws)
    passed1, games1 = decisions(tests, Sprt(0, elo1), elo1, draws)
    errors = f"{passed0:.1%}", f"{1 - passed1:.1%}"
    return [f"0, {elo1}", f"{draws:.0%}", *errors, f"{games0:,.0f}", f"{games1:,.0f}"]


def show(title, header, rows):
    print(f"{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def main(tests):
    with ProcessPoolExecutor() as pool:
        show(
            f"Coverage of the 95% interval, in {2 * tests:,} matches each.",
            ["Elo", "Draws", "Opening bias", *(f"{n:,} pairs" for n in PAIRS)],
            pool.map(partial(coverage_row, 2 * tests), MATCHES),
        )
        show(
            f"The SPRT with alpha = beta = 5%, in {tests:,} tests at each bound.",
            ["Bounds", "Draws", "False passes", "False fails", "Games at elo0", "Games at elo1"],
            pool.map(partial(sprt_row, tests), TESTS),
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
