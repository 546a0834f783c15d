"""`auto` against self-play SPSA, on simulated engines whose true Elo is known.

python -m benchmarks.engines [REPEATS]
"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from scipy.special import expit

from benchmarks.regret.__main__ import line, summary
from benchmarks.regret.runs import answer_of, study_of
from benchmarks.regret.task import vector
from evo.problem.table import Games
from evo.stats.elo import ELO_PER_LOGIT
from evo.tuners.spsa import SPSAOptions, schedule

BUDGETS = {10: 10_000, 50: 40_000, 200: 100_000}
LOSS = {10: 40, 50: 60, 200: 100}  # the Elo by which the defaults fall short
DRAW_ELO, OPENING_SD = 200, 100  # about half of the games are drawn
ADVISED = (0.05, 0.002)  # OpenBench's c_end, as a share of the range, and r_end
GRID = list(itertools.product((0.05, 0.1, 0.2, 0.3), (0.000125, 0.0005, 0.002, 0.008, 0.032)))
FIRST_TRIAL, TRIALS, WIDTH = 1000, 6, 16
HEADINGS = ["Numbers", "Games", "`auto`", "SPSA at its best", "Ratio", "SPSA as advised", "Ratio"]


class Engine:
    """Its loss is lopsided, flattens far out and couples neighbours. Some numbers do nothing."""

    objective = {"maximize": "score"}

    def __init__(self, size, repeat):
        rng = np.random.default_rng([size, repeat])
        self.start = rng.uniform(0.35, 0.65, size)
        self.parameters = vector(size, defaults=self.start)
        self._best = np.clip(self.start + rng.normal(0, 0.15, size), 0.05, 0.95)
        self._weights = rng.lognormal(0, 1, size) * (np.arange(size) % 5 > 0)
        self._skews, self._links = rng.uniform(-3, 3, size), rng.uniform(-0.4, 0.4, size)
        self._weights *= LOSS[size] / self.loss(self.start)

    def loss(self, x):
        off = (x - self._best) * (self._weights > 0)
        off = off + self._links * np.roll(off, 1, axis=-1)
        return np.log1p((np.expm1(self._skews * off) / self._skews / 0.3) ** 2) @ self._weights

    def scores(self, ours, theirs, openings, rng):
        """`openings` (..., n) are each one's Elo for our side."""
        # Draws shrink a lead. This factor undoes that, so that the loss is in logistic Elo.
        scale = 4 * expit(DRAW_ELO / ELO_PER_LOGIT) * expit(-DRAW_ELO / ELO_PER_LOGIT)
        lead, luck = (
            (self.loss(theirs) - self.loss(ours)) / scale + openings,
            rng.random(openings.shape),
        )
        wins, holds = (expit((lead + side * DRAW_ELO) / ELO_PER_LOGIT) for side in (-1, 1))
        return ((luck < wins) * 1.0 + (luck < holds)) / 2


def auto(size, repeat):
    engine, rng = Engine(size, repeat), np.random.default_rng(repeat)
    opponent = {"x": engine.start.tolist()}
    study = study_of(engine, "auto", BUDGETS[size], repeat, opponent=opponent)
    while not study.done:
        while chunk := study.ask(BUDGETS[size]):
            played = Games(request := chunk.block.request.take(chunk.positions))
            openings = rng.normal(0, OPENING_SD, len(played) // 2).repeat(2)
            openings *= 1 - 2 * request.seats.ravel()
            sides = (np.asarray(seat["x"], float) for seat in (request.values, request.second))
            played.enter(np.arange(len(played)), {"score": engine.scores(*sides, openings, rng)})
            study.tell(chunk, played)
        study.advance()
    return float(engine.loss(np.asarray(answer_of(study)["x"][0], float)))


def spsa(size, setting, repeat):
    """As OpenBench and fishtest run it: the result is wins less losses, and the answer is θ."""
    engine, rng, (c_end, r_end) = Engine(size, repeat), np.random.default_rng(repeat), setting
    theta, pairs, options = engine.start, BUDGETS[size] // 2, SPSAOptions()
    for done in range(0, pairs, WIDTH):
        c, rate = schedule(options, done + 1, pairs)
        steps = c * c_end * rng.choice([-1, 1], (WIDTH, size))
        sides, openings = (
            np.clip([theta + steps, theta - steps], 0, 1),
            rng.normal(0, OPENING_SD, WIDTH),
        )
        results = 2 * engine.scores(*sides, np.array([openings, -openings]), rng).sum(axis=0) - 2
        theta = np.clip(theta + rate * r_end * results @ steps, 0, 1)
    return float(engine.loss(theta))


def main(repeats):
    print(line(HEADINGS), line(["---"] * len(HEADINGS)), sep="\n")
    with ProcessPoolExecutor() as pool:
        for size, budget in BUDGETS.items():

            def regrets(setting, repeats, size=size):
                return list(pool.map(partial(spsa, size, setting), repeats))

            trials = range(FIRST_TRIAL, FIRST_TRIAL + TRIALS)
            best = min(GRID, key=lambda setting: np.mean(regrets(setting, trials)))
            ours, cells = list(pool.map(partial(auto, size), repeats)), []
            for setting in (best, ADVISED):
                theirs = regrets(setting, repeats)
                cells += [summary(theirs), f"{np.mean(ours) / np.mean(theirs):.2f}"]
            cells[0] += f", with {best[0]} and {best[1]}"
            print(line([size, f"{budget:,}", summary(ours), *cells]), flush=True)


if __name__ == "__main__":
    main(range(int(sys.argv[1]) if sys.argv[1:] else 20))
