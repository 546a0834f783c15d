"""The games that a search has asked for, and those that it plans for."""

import numpy as np

from evo.core.arrays import Floats, Ints
from evo.tuners.auto import constants as c
from evo.tuners.base import Batch, Problem


class Budget:
    """Attributes:
    known: the games that came before this tuner, from a warm start or from this run.
    earlier: those of them that came from other runs.
    games: those and all that it has asked for.
    """

    def __init__(self, problem: Problem) -> None:
        self.known = self.games = sum(scores.seeds.size for scores in problem.known)
        self.parallel, self._seeds = problem.parallel, 0
        self.earlier = 0 if problem.batches else self.known
        self._horizon = self.earlier + (problem.horizon or c.FIRST_HORIZON)

    @property
    def horizon(self) -> int:
        """The games to plan for, with the known ones. Once they are used up, it plans for more."""
        while self._horizon <= self.games:
            self._horizon *= c.HORIZON_GROWTH
        return self._horizon

    @property
    def own(self) -> int:
        """The horizon without the games of other runs."""
        return self.horizon - self.earlier

    @property
    def progress(self) -> float:
        """The share of that which has been asked for."""
        return (self.games - self.earlier) / self.own

    def batch(self, points: Floats, groups: Ints, games: int) -> Batch:
        """Fresh seeds for these points, shared within each of the groups 0, 1, 2 and so on."""
        seeds = self._seeds + groups[:, np.newaxis] * games + np.arange(games)
        self._seeds, self.games = int(seeds.max()) + 1, self.games + seeds.size
        return Batch(points, seeds)
