"""The search, a row to each batch: what `history.csv` holds and the fitness curve shows."""

from typing import NamedTuple

import numpy as np

from evo.core.arrays import Floats
from evo.problem.objective import Objective

SUMMED_UP_AT = 256  # batches; numpy costs about as much for this many as for one


class Step(NamedTuple):
    """A batch's settings, in the units of the first goal's label. `best` is partly luck."""

    batch: int
    games: int
    best: float
    mean: float
    sd: float


class History:
    """Builds the steps from a search's games. A batch may come in several parts."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._games = 0
        self._summed_up: list[Step] = []
        self._recent: dict[int, tuple[int, Floats]] = {}  # by batch: games so far, and its means

    def add(self, batch: int, games: Floats) -> None:
        """Enter games (n, games, metrics) of batch number `batch`."""
        self._games += games.shape[0] * games.shape[1]
        means = games.sum(axis=1) / games.shape[1]
        if batch in self._recent:
            means = np.concatenate([self._recent[batch][1], means])
        elif len(self._recent) >= SUMMED_UP_AT:
            self._summed_up += self._recent_steps()
            self._recent = {}
        self._recent[batch] = (self._games, means)

    @property
    def steps(self) -> list[Step]:
        return self._summed_up + self._recent_steps()

    def _recent_steps(self) -> list[Step]:
        if not self._recent:
            return []
        games, means = zip(*self._recent.values(), strict=True)
        sizes = np.array([len(each) for each in means])
        starts = np.cumsum(sizes) - sizes
        fitness = self._objective.fitness(np.concatenate(means))
        mean = np.add.reduceat(fitness, starts) / sizes
        sd = np.sqrt(np.add.reduceat((fitness - np.repeat(mean, sizes)) ** 2, starts) / sizes)
        sign = self._objective.goals[0].sign
        best = sign * np.maximum.reduceat(fitness, starts)
        return list(
            map(Step, self._recent, games, best.tolist(), (sign * mean).tolist(), sd.tolist())
        )
